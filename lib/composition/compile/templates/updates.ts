import type { NamedTemplate } from '../../../expr/functions/description';
import { externalNameAnnotation } from '../../../kubernetes/crossplane-kinds';
import { ADOPTED, REVISION } from '../../stored/annotations';
import { REVISION_CODE } from '../../stored/revision';
import { CONDITION } from './readiness';
import { AWAIT } from './waiting';

/** Notes whether a resource is at the revision that it would be given, so that there is no update to hold back. */
export const COMPARE: NamedTemplate = {
  name: 'compare',
  text: `{{- $_ := set (first .) "unchanged" (eq (dig "metadata" "annotations" "${REVISION}" "" (first .).observed) (${REVISION_CODE})) }}`,
};

/** Is given a Job's state, and the Job as its cluster reports it. */
export const FINISH: NamedTemplate = {
  name: 'finish',
  uses: [AWAIT],
  text: `{{- $isOver := or (first .).unchanged (not (last .)) }}
{{- range (last . | default dict).status.conditions }}
  {{- if and (has .type (list "Complete" "Failed")) (eq .status "True") }}{{ $isOver = true }}{{ end }}
{{- end }}
{{- template "await" list (first .) "its last run to finish" $isOver }}`,
};

/**
 * A resource only observes what it is to adopt until its provider has found that, so a wrong name creates nothing.
 * One that manages something else is held, since a new external name would abandon that.
 */
export const ADOPT: NamedTemplate = {
  name: 'adopt',
  uses: [AWAIT, CONDITION],
  text: `{{- $it := first . }}
{{- with $wanted := or (last .) (dig "metadata" "annotations" "${ADOPTED}" "" $it.observed) }}
  {{- $has := dig "metadata" "annotations" "${externalNameAnnotation}" "" $it.observed }}
  {{- $onlyObserves := or (not $it.observed) (eq (toJson $it.observed.spec.managementPolicies) "[\\"Observe\\"]") }}
  {{- $isFound := and (eq $has $wanted) (or (not $onlyObserves) (not (include "condition" (list $it.observed "Synced")))) }}
  {{- $why := printf "you to delete it, since it manages %q and so cannot adopt %q" $has $wanted }}
  {{- template "await" list $it $why (or $onlyObserves $isFound) }}
  {{- if or $isFound (last $) }}{{ $_ := set (set $it "adopted" $wanted) "adopting" (not $isFound) }}{{ end }}
{{- end }}`,
};
