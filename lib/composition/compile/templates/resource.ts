import type { NamedTemplate } from '../../../expr/functions/description';
import { READY, RESOURCE_KEY } from '../../annotations';
import { ABSENCES, REMEMBERED, REVISION, ROUND_KEY } from '../../stored/annotations';
import { REVISION_CODE, REVISION_SUFFIX } from '../../stored/revision';
import { HOLD } from './absences';
import { KEEP } from './waiting';

export const MARKS: NamedTemplate = {
  name: 'marks',
  text: `    ${RESOURCE_KEY}: {{ toJson .key }}
    ${READY}: "{{ ternary "True" "False" .ready }}"
    ${REVISION}: "{{ .revision }}"
    {{- if hasKey . "inputs" }}
    ${REMEMBERED}: {{ toJson .inputs | toJson }}
    {{- end }}`,
};

export const MORE_MARKS: NamedTemplate = {
  name: 'moreMarks',
  uses: [MARKS],
  text: `    {{- template "marks" . }}
    {{- with .absences }}
    ${ABSENCES}: {{ toJson . | toJson }}
    {{- end }}
    {{- with .round }}
    ${ROUND_KEY}: {{ toJson . }}
    {{- end }}`,
};

/** Its key ends in its revision, which is not known yet. */
export const OBSERVE_REPLACEABLE: NamedTemplate = {
  name: 'observeReplaceable',
  text: `{{- $_ := set (set (set . "id" .key) "observed" dict) "ready" false }}
{{- range $key, $seen := .pass.observed }}
  {{- if hasPrefix (print $.id "/") $key }}{{ $_ := set (set $ "key" $key) "observed" $seen.resource }}{{ end }}
{{- end }}`,
};

/** A new revision is a new resource, unless all that has changed is that an input has vanished. */
export const REPLACE: NamedTemplate = {
  name: 'replace',
  uses: [HOLD],
  text: `{{- $it := first . }}
{{- $_ := set $it "revision" (${REVISION_CODE}) }}
{{- $suffix := trunc ${REVISION_SUFFIX} $it.revision }}
{{- $key := print $it.id "/" $suffix }}
{{- if hasKey $it "absences" }}
  {{- $manifest := print "manifest " (index . 1) }}
  {{- $_ := set $it.absences $manifest (int64 0) }}
  {{- if and (ne $key $it.key) (contains $manifest (dig "metadata" "annotations" "${ABSENCES}" "" $it.observed)) }}
    {{- template "hold" $it }}
  {{- end }}
{{- end }}
{{- if not $it.missing }}
  {{- $_ := set (set $it "key" $key) "observed" ((index $it.pass.observed $key).resource | default dict) }}
  {{- $_ := set $it "name" (print $it.name "-" $suffix) }}
{{- end }}`,
};

/** Two keys that compose one object would take it from each other in every pass. */
export const CLAIM: NamedTemplate = {
  name: 'claim',
  text: `{{- $it := first . }}
{{- $object := toJson (append (rest .) $it.name) }}
{{- with index $it.pass.owners $object }}
  {{- fail (printf "%s and %s both compose the %s %s. Give one of them another name." . $it.key $it.kind $it.name) }}
{{- end }}
{{- $_ := set $it.pass.owners $object $it.key }}`,
};

/** A resource that is kept as it was last applied still names an earlier revision of this one, so those stay too. */
export const KEEP_REVISIONS: NamedTemplate = {
  name: 'keepRevisions',
  uses: [KEEP],
  text: `{{- if not (or .off .revisionsKept) }}
  {{- $_ := set . "revisionsKept" true }}
  {{- range $key, $seen := .pass.observed }}
    {{- if and (hasPrefix (print $.id "/") $key) (ne $key $.key) }}{{ template "keep" dict "key" $key "observed" $seen.resource }}{{ end }}
  {{- end }}
{{- end }}`,
};
