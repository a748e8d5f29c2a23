import type { NamedTemplate } from '../../../expr/functions/description';
import { REVISION, ROUND_KEY } from '../../stored/annotations';
import { KEEP } from './waiting';

/**
 * Gives a resource the key under which it exists already. It is given the resource's state, its kind with its group,
 * and each key that it may have. In a loop, an object stays with the round that first took it, wherever that moves.
 */
export const PREVIOUS_KEY: NamedTemplate = {
  name: 'previousKey',
  text: `{{- $it := first . }}
{{- $found := ternary $it.key "" (hasKey $it.pass.observed $it.key) }}
{{- if and $it.round (not $found) }}
  {{- range $key, $seen := $it.pass.observed }}
    {{- if eq (dig "metadata" "annotations" "${ROUND_KEY}" "" $seen.resource) $it.round }}{{ $found = $key }}{{ end }}
  {{- end }}
{{- end }}
{{- range $key := slice . 2 }}
  {{- $object := (index $it.pass.observed $key).resource }}
  {{- if and $object (not $found) (not (dig "metadata" "annotations" "${ROUND_KEY}" "" $object)) (not (hasKey $it.pass.renamed $key)) }}
    {{- $kind := print $object.kind "." (regexReplaceAll "/?[^/]*$" $object.apiVersion "") | trimSuffix "." }}
    {{- if ne $kind (index $ 1) }}
      {{- fail (printf "%s is a %s, and its previous key %s holds a %s. Correct previousKeys." $it.key (index $ 1) $key $kind) }}
    {{- end }}
    {{- $found = $key }}
  {{- end }}
{{- end }}
{{- if $found }}{{ $_ := set $it "key" $found }}{{ $_ := set $it.pass.renamed $found true }}{{ end }}`,
};

/** The same for a resource whose keys end in a revision. Its successors go on under the key that it has. */
export const PREVIOUS_JOB_KEY: NamedTemplate = {
  name: 'previousJobKey',
  text: `{{- $it := first . }}
{{- range $previous := rest . }}
  {{- range $key, $seen := $it.pass.observed }}
    {{- if hasPrefix (print $previous "/") $key }}{{ $_ := set $it "key" $previous }}{{ end }}
  {{- end }}
{{- end }}`,
};

/**
 * While a loop's list is in doubt, no round may come to take what another composition made, so it is kept. It is
 * given the loop's state, and a pattern of such keys. A round that does take one writes over this.
 */
export const KEEP_PORTED: NamedTemplate = {
  name: 'keepPorted',
  uses: [KEEP],
  text: `{{- $loop := first . }}
{{- if or $loop.missing $loop.absences }}
  {{- range $key, $seen := $loop.pass.observed }}
    {{- if and (regexMatch (last $) $key) (not (hasKey $loop.pass.renamed $key)) (not (dig "metadata" "annotations" "${REVISION}" "" $seen.resource)) }}
      {{- template "keep" dict "key" $key "observed" $seen.resource }}
    {{- end }}
  {{- end }}
{{- end }}`,
};
