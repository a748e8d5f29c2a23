import type { NamedTemplate } from '../../../expr/functions/description';
import { ROUND_KEY } from '../../stored/annotations';
import { HOLD } from './absences';
import { KEEP, REPORT } from './waiting';

/**
 * Files an item under its key. Go ranges over a map in key order, so the list's order does not matter.
 * Escaping keeps different keys different, and keeps slashes for nesting. Clusters hold the keys that this gives.
 */
export const ROUND: NamedTemplate = {
  name: 'round',
  text: `{{- $loop := first . }}
{{- $key := print $loop.outer (urlquery (index . 1)) }}
{{- if and (hasKey $loop.items $key) (ne (toJson (get $loop.items $key)) (toJson (last .))) }}
  {{- fail (printf "%s: two different items of %s have the key \\"%v\\". Give each a key of its own." $loop.key $loop.over (index . 1)) }}
{{- end }}
{{- $_ := set $loop.items $key (last .) }}`,
};

/** Files an item's position under the key that `round` gives it. Of equal items, the first counts. */
export const POSITION: NamedTemplate = {
  name: 'position',
  text: `{{- $loop := first . }}
{{- $key := print $loop.outer (urlquery (index . 1)) }}
{{- if not (hasKey $loop.indexes $key) }}{{ $_ := set $loop.indexes $key (last .) }}{{ end }}`,
};

/** What a loop has made stays while its list is unknown, or lacks an item because a field has vanished. */
export const keepRounds = (readsMarks: boolean): NamedTemplate => ({
  name: 'keepRounds',
  uses: [HOLD, KEEP, REPORT],
  text: `{{- $loop := first . }}
{{- range $member := rest . }}
  {{- $prefix := print $member "/" $loop.outer }}
  {{- range $key, $seen := $loop.pass.observed }}
    {{- $id := ${readsMarks ? `dig "metadata" "annotations" "${ROUND_KEY}" $key $seen.resource` : '$key'} }}
    {{- if and (hasPrefix $prefix $id) (not (hasKey $loop.items (trimPrefix $prefix $id | splitList "/" | first | print $loop.outer))) }}
      {{- $it := dict "pass" $loop.pass "key" $key "observed" $seen.resource "absences" $loop.absences }}
      {{- if not $loop.missing }}{{ template "hold" $it }}{{ template "report" $it }}{{ end }}
      {{- if or $loop.missing $it.missing }}{{ template "keep" $it }}{{ $_ := unset $loop "collected" }}{{ end }}
    {{- end }}
  {{- end }}
{{- end }}`,
});
