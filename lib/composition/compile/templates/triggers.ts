import type { NamedTemplate } from '../../../expr/functions/description';
import { KEEP } from './waiting';

/** An object that does not show its trigger yet is from before the restart or the renewal, so its health does not count. */
export const AWAIT_TRIGGER: NamedTemplate = {
  name: 'awaitTrigger',
  text: `{{- if and (first .).ready (ne (first .).trigger (last .)) }}
  {{- $_ := set (set (first .) "ready" false) "why" "its latest change has not been applied" }}
{{- end }}`,
};

/** Is given a resource's state, and what to change in what was last applied. */
export const KEEP_WITH: NamedTemplate = {
  name: 'keepWith',
  uses: [KEEP],
  text: `---
{{ mergeOverwrite (include "keep" (first .) | fromYaml) (last .) | toJson }}`,
};
