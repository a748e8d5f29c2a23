// Each resource, look-up and loop has a map of its state, which these named templates are given and fill in.
import type { NamedTemplate } from '../../../expr/functions/description';
import { READY, RESOURCE_KEY } from '../../annotations';
import { REMEMBERED } from '../../stored/annotations';

export const AWAIT: NamedTemplate = {
  name: 'await',
  text: `{{- if not (last .) }}
  {{- $_ := set (first .) "missing" (append ((first .).missing | default list) (index . 1)) }}
{{- end }}`,
};

/**
 * Gives a resource an input, or else the value that it had last, or else makes it wait.
 * Given a fourth argument, the input may be absent, provided that the argument says that its source has arrived.
 */
export const NEED: NamedTemplate = {
  name: 'need',
  uses: [AWAIT],
  text: `{{- $it := first . }}
{{- $name := index . 1 }}
{{- $value := index . 2 }}
{{- if and (eq $value nil) (not (and (eq (len .) 4) (last .))) }}
  {{- $last := dig "metadata" "annotations" "${REMEMBERED}" "{}" $it.observed | fromYaml }}
  {{- $value = index $last $name }}
  {{- template "await" list $it $name (or (ne $value nil) (and (eq (len .) 4) (hasKey $last $name))) }}
  {{- $_ := set $it "held" (append ($it.held | default list) $name) }}
{{- end }}
{{- $_ := set $it.inputs $name $value }}`,
};

export const REPORT: NamedTemplate = {
  name: 'report',
  text: `{{- if or .missing .held }}
  {{- $how := ternary "keeps its last values and waits" "waits" (not .missing) }}
  {{- $_ := printf "%s %s for %.2000s" .key $how (or .missing .held | uniq | join ", ") | append .pass.waiting | set .pass "waiting" }}
{{- end }}
{{- if .why }}
  {{- $on := and .target (print " on " .target) | default "" }}
  {{- $_ := printf "%s %s%s is not ready: %.500s" .kind .name $on .why | append .pass.unready | set .pass "unready" }}
{{- end }}`,
};

/** The parts of a value that we applied, without what others have added. */
const OWNED: NamedTemplate = {
  name: 'owned',
  text: `{{- $value := first . }}
{{- $fields := omit (last .) "." }}
{{- if and $fields (kindIs "map" $value) }}{
  {{- range $key, $field := $value }}
    {{- if hasKey $fields (print "f:" $key) }}{{ toJson $key }}: {{ template "owned" list $field (get $fields (print "f:" $key)) }}, {{ end }}
  {{- end }}}
{{- else if and $fields (kindIs "slice" $value) (hasPrefix "k:" (first (keys $fields))) }}[
  {{- range $item := $value }}{{ range $id, $owned := $fields }}
    {{- if eq (toJson $item) (toJson (mergeOverwrite (deepCopy $item) (fromJson (trimPrefix "k:" $id)))) }}
      {{- template "owned" list $item $owned }}, {{ end }}
  {{- end }}{{ end }}]
{{- else }}{{ toJson $value }}{{ end }}`,
};

/** Crossplane deletes whatever a pass omits, so a resource with nothing to render from is sent as we last sent it. */
export const KEEP: NamedTemplate = {
  name: 'keep',
  uses: [OWNED],
  text: `{{- $kept := omit .observed "status" }}
{{- range .observed.metadata.managedFields }}
  {{- if hasPrefix "apiextensions.crossplane.io/composed" .manager }}{{ $kept = include "owned" (list $.observed .fieldsV1) | fromYaml }}{{ end }}
{{- end }}
{{- $marks := dict "${RESOURCE_KEY}" .key "${READY}" "False" }}
{{- $metadata := merge (dict "annotations" $marks) (pick .observed.metadata "name" "namespace")
    (pick ($kept.metadata | default dict) "labels" "annotations") }}
---
{{ set (merge (pick .observed "apiVersion" "kind") $kept) "metadata" $metadata | toJson }}`,
};

export const KEEP_STATUS: NamedTemplate = {
  name: 'keepStatus',
  uses: [REPORT],
  text: `{{- $field := trimPrefix "status." .key }}
{{- $last := index (.pass.xr.status | default dict) $field }}
{{- if ne $last nil }}
  {{ toJson $field }}: {{ toJson $last }}
{{- end }}
{{- template "report" . }}`,
};
