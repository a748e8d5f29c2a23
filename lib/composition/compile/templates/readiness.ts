import type { NamedTemplate } from '../../../expr/functions/description';
import { REVISION } from '../../stored/annotations';

/** One text for each stage of an edit, since every new message is two writes that count against the circuit breaker. */
const NOT_APPLIED = 'its latest change has not been applied';

/** The same from before a carrier exists until its provider first reports, for the same reason. */
export const NOT_SENT = "it has not been created (if that lasts, see the XR's events and the provider)";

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

/** Says that an object's status is about an earlier spec. The second argument is whether it must name a generation. */
export const GENERATION: NamedTemplate = {
  name: 'generation',
  text: `{{- $seen := (first .).status.observedGeneration }}{{ $now := (first .).metadata.generation }}
{{- if ternary (last .) (lt (int $seen) (int $now)) (or (eq $seen nil) (eq $now nil)) }}its controller has not seen the current spec{{ end }}`,
};

/**
 * Follows a reason that lies with a workload's pods. In a healthy rollout it never changes, and so causes no write.
 * It has no semicolon, which parts one problem from the next.
 * Only a Deployment reports that its pods are refused. The other kinds say so in their events.
 */
export const PODS: NamedTemplate = {
  name: 'pods',
  uses: [UNWANTED],
  text: `{{- if include "unwanted" (list . "Progressing" "False") }}. Its progress deadline has passed, with {{ int .status.availableReplicas }} of
  {{- printf " %d pods available and %d updated" (int .status.replicas) (int .status.updatedReplicas) }}{{ end }}
{{- with include "unwanted" (list . "ReplicaFailure" "True") }}. Kubernetes says: {{ . }}
{{- else }}. See kubectl -n {{ .metadata.namespace }} describe pods
  {{- $by := " -l " }}{{ range $key, $value := .spec.selector.matchLabels }}{{ print $by $key "=" $value }}{{ $by = "," }}{{ end }}
  {{- if ne .kind "Deployment" }}, or the {{ .kind }}'s events if it has no pods{{ end }}
{{- end }}`,
};
