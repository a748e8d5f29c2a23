import { RENDERED_GENERATION } from '../../schema/ready-guard';
import { WORKING } from '../../readiness/kinds/composite';
import { META_API, READY, RESOURCE_KEY } from '../annotations';
import { REVISION } from '../stored/annotations';

const CONTEXT_KEY = 'cdk8s-crossplane/verdict';

/** Every go-templating step forgets that the XR was declared unready, and any step can call a resource ready. */
export const NOTE_VERDICT = `{{- /* Notes what is not ready so far, since the steps that follow may forget it. */}}
{{- $earlier := index (.context | default dict) "${CONTEXT_KEY}" | default dict }}
{{- $ready := dict }}
{{- range $key, $desired := .desired.resources }}
  {{- if dig "metadata" "annotations" "${REVISION}" "" $desired.resource }}
    {{- $_ := set $ready $key (eq $desired.ready "READY_TRUE") }}
  {{- end }}
{{- end }}
---
apiVersion: ${META_API}
kind: Context
data:
  ${CONTEXT_KEY}:
    held: {{ or $earlier.held (eq .desired.composite.ready "READY_FALSE") }}
    ready: {{ toJson $ready }}
`;

export const RESTORE_VERDICT = `{{- /* A step may hold the XR back, but not call ready what the typed step did not. */}}
{{- $xr := .observed.composite.resource }}
{{- $observed := .observed.resources | default dict }}
{{- $resources := .desired.resources | default dict }}
{{- $verdict := index (.context | default dict) "${CONTEXT_KEY}" | default dict }}
{{- $held := or (not $verdict) $verdict.held (eq .desired.composite.ready "READY_FALSE") }}
{{- range $key, $ready := $verdict.ready }}
  {{- $desired := index $resources $key }}
  {{- if not $desired }}
    {{- if hasKey $observed $key }}
      {{- fail (printf "a later step dropped %q, which would delete it. Switch it off with its when option instead" $key) }}
    {{- end }}
    {{- $held = true }}
  {{- else if and (ne $desired.ready "READY_FALSE") (ne $ready (eq $desired.ready "READY_TRUE")) }}
    {{- $marks := dict "${RESOURCE_KEY}" $key "${READY}" (ternary "True" "False" $ready) }}
---
{{ mergeOverwrite $desired.resource (dict "metadata" (dict "annotations" $marks)) | toJson }}
  {{- end }}
{{- end }}
---
apiVersion: {{ $xr.apiVersion }}
kind: {{ $xr.kind }}
{{- if $held }}
metadata:
  annotations:
    ${READY}: "False"
{{- end }}
{{- with $xr.metadata.generation }}
status:
  ${RENDERED_GENERATION}: {{ . }}
{{- end }}
{{- if not $verdict }}
---
apiVersion: ${META_API}
kind: ClaimConditions
conditions:
  - type: ${WORKING}
    status: "False"
    reason: Unready
    message: a step did not pass on the pipeline's context, so the typed step's verdict is lost
{{- end }}
`;
