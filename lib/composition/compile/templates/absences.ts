import type { NamedTemplate } from '../../../expr/functions/description';
import { ABSENCES } from '../../stored/annotations';
import { AWAIT } from './waiting';

export const COUNT_ABSENCE: NamedTemplate = {
  name: 'absent',
  text: `{{- $_ := set (first .) (last .) (add1 (index (first .) (last .))) }}`,
};

/** A resource that is about to be deleted waits instead, if a field has vanished since it was last rendered. */
export const HOLD: NamedTemplate = {
  name: 'hold',
  uses: [AWAIT],
  text: `{{- $last := dig "metadata" "annotations" "${ABSENCES}" "{}" .observed | fromJson }}
{{- $vanished := list }}
{{- range $name, $count := .absences }}
  {{- if gt $count (int64 (index $last $name)) }}{{ $vanished = append $vanished $name }}{{ end }}
{{- end }}
{{- $why := printf "%.500s, which has vanished (it is kept until then, or until you delete it)" (join ", " $vanished) }}
{{- template "await" list . $why (not (and .observed $vanished)) }}`,
};
