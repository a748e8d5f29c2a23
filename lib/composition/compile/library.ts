import { READY, RESOURCE_KEY } from '../annotations';
import { REMEMBERED, REVISION } from '../stored/annotations';

/** One text for each stage of an edit, since every new message is two writes that count against the circuit breaker. */
const NOT_APPLIED = 'its latest change has not been applied';

/** The named templates that compiled compositions share. Each is defined only where it is used. */
export const LIBRARY = {
  need: `{{- /* Gives a resource an input, or else the value that it had last, or else makes it wait. */}}
{{- $it := index . 0 }}
{{- $name := index . 1 }}
{{- $mayBeAbsent := eq (len .) 4 }}
{{- if or (ne (index . 2) nil) (and $mayBeAbsent (index . 3)) }}
  {{- $_ := set $it.inputs $name (index . 2) }}
{{- else }}
  {{- $last := dig "metadata" "annotations" "${REMEMBERED}" "{}" $it.observed | fromYaml }}
  {{- if or (ne (index $last $name) nil) (and $mayBeAbsent (hasKey $last $name)) }}
    {{- $_ := set $it.inputs $name (index $last $name) }}
    {{- $_ := set $it "held" (append ($it.held | default list) $name) }}
  {{- else }}
    {{- template "wait" list $it $name }}
  {{- end }}
{{- end }}`,

  wait: `{{- $it := first . }}
{{- $_ := set $it "missing" (append ($it.missing | default list) (last .)) }}`,

  current: `{{- /* Says why an object is not the revision that we want. Its health counts only once it is. */}}
{{- $object := first . }}
{{- if not $object }}it has not been created (if that lasts, the XR's events say why)
{{- else if $object.metadata.deletionTimestamp }}it is being deleted
{{- else if ne (dig "metadata" "annotations" "${REVISION}" "" $object) (last .) }}${NOT_APPLIED}
{{- end }}`,

  condition: `{{- /* Says why a condition is not True for the current generation. */}}
{{- $object := first . }}
{{- $type := last . }}
{{- $found := dict }}
{{- range $object.status.conditions }}{{ if eq .type $type }}{{ $found = . }}{{ end }}{{ end }}
{{- if ne $found.status "True" }}{{ or $found.message $found.reason (printf "it does not report %s yet" $type) }}
{{- else if and (ne $found.observedGeneration nil) (lt (int64 $found.observedGeneration) (int64 $object.metadata.generation)) }}${NOT_APPLIED}
{{- end }}`,

  alarm: `{{- /* Says what a condition says, if it has the status that it should not. */}}
{{- $type := index . 1 }}
{{- $status := index . 2 }}
{{- range (first .).status.conditions }}
  {{- if and (eq .type $type) (eq .status $status) }}{{ or .message .reason (printf "%s is %s" $type $status) }}{{ end }}
{{- end }}`,

  report: `{{- $it := first . }}
{{- $problems := last . }}
{{- if $it.missing }}
  {{- $_ := set $problems "waiting" (append $problems.waiting (printf "%s waits for %s" $it.key (join ", " (uniq $it.missing)))) }}
{{- else if $it.held }}
  {{- $_ := set $problems "waiting" (append $problems.waiting (printf "%s keeps its last values and waits for %s" $it.key (join ", " (uniq $it.held)))) }}
{{- end }}
{{- if $it.why }}
  {{- $_ := set $problems "unready" (append $problems.unready (printf "%s %s is not ready: %.500s" $it.kind (print $it.name ($it.place | default "")) $it.why)) }}
{{- end }}`,

  keep: `{{- /* Crossplane deletes whatever a pass omits, so a resource with nothing to render from is sent as we last sent it. */}}
{{- $object := last . }}
{{- $kept := omit $object "status" }}
{{- range $object.metadata.managedFields }}
  {{- if hasPrefix "apiextensions.crossplane.io/composed" .manager }}
    {{- $kept = include "owned" (list $object .fieldsV1) | fromYaml }}
  {{- end }}
{{- end }}
{{- $annotations := merge (dict "${RESOURCE_KEY}" (first .) "${READY}" "False") ($kept.metadata.annotations | default dict) }}
{{- $metadata := merge (dict "annotations" $annotations) (pick $object.metadata "name" "namespace") (pick ($kept.metadata | default dict) "labels") }}
---
{{ set (merge (pick $object "apiVersion" "kind") $kept) "metadata" $metadata | toJson }}`,

  owned: `{{- /* The parts of a value that we applied, without what the API server and others have added. */}}
{{- $value := first . }}
{{- $fields := omit (last .) "." }}
{{- if and $fields (kindIs "map" $value) }}{
  {{- range $key, $field := $value }}
    {{- if hasKey $fields (print "f:" $key) }}{{ toJson $key }}: {{ template "owned" list $field (get $fields (print "f:" $key)) }}, {{ end }}
  {{- end }}}
{{- else if and $fields (kindIs "slice" $value) (hasPrefix "k:" (first (keys $fields))) }}[
  {{- range $item := $value }}
    {{- range $id, $itemFields := $fields }}
      {{- if eq (toJson $item) (toJson (mergeOverwrite (deepCopy $item) (fromJson (trimPrefix "k:" $id)))) }}{{ template "owned" list $item $itemFields }}, {{ end }}
    {{- end }}
  {{- end }}]
{{- else }}{{ toJson $value }}
{{- end }}`,
};

export type LibraryName = keyof typeof LIBRARY;

/** What each template calls in turn. */
export const CALLS: Partial<Record<LibraryName, LibraryName>> = { need: 'wait', keep: 'owned' };
