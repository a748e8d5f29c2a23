import type { NamedTemplate } from '../../../expr/functions/description';
import { REVISION } from '../../stored/annotations';

/** One text for each stage of an edit, since every new message is two writes that count against the circuit breaker. */
const NOT_APPLIED = 'its latest change has not been applied';

/** Says why an object is not the revision that we want. Its health counts only once it is. */
export const CURRENT: NamedTemplate = {
  name: 'current',
  text: `{{- $object := first . }}
{{- if not $object }}it has not been created (if that lasts, the XR's events say why)
{{- else if $object.metadata.deletionTimestamp }}it is being deleted
{{- else if ne (dig "metadata" "annotations" "${REVISION}" "" $object) (last .) }}${NOT_APPLIED}
{{- end }}`,
};

/** Says why a condition is not True for the current generation. */
export const CONDITION: NamedTemplate = {
  name: 'condition',
  text: `{{- $found := dict }}
{{- range (first .).status.conditions }}{{ if eq .type (last $) }}{{ $found = . }}{{ end }}{{ end }}
{{- if ne $found.status "True" }}{{ or $found.message $found.reason (printf "it does not report %s yet" (last .)) }}
{{- else if and (ne $found.observedGeneration nil) (lt (int64 $found.observedGeneration) (int64 (first .).metadata.generation)) -}}
  ${NOT_APPLIED}
{{- end }}`,
};

/** Says what a condition says, if it has the status that it should not. */
export const UNWANTED: NamedTemplate = {
  name: 'unwanted',
  text: `{{- range (first .).status.conditions }}
  {{- if and (eq .type (index $ 1)) (eq .status (last $)) }}{{ or .message .reason (printf "%s is %s" .type .status) }}{{ end }}
{{- end }}`,
};
