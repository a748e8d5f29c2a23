import type { NamedTemplate } from '../../../expr/functions/description';
import { WORKING } from '../../../readiness/kinds/composite';
import { META_API, READY } from '../../annotations';

const MOST_PROBLEMS = 10;

/**
 * Ends the XR's document, and starts that of its conditions. Crossplane counts only the resources that were rendered.
 * If nothing else is wrong, Crossplane is left to name the unready ones.
 */
export const VERDICT: NamedTemplate = {
  name: 'verdict',
  text: `{{- if or .waiting .lookUps }}
metadata: { annotations: { ${READY}: "False" } }
{{- end }}
{{- $problems := concat .unready .waiting }}
{{- if gt (len $problems) ${MOST_PROBLEMS} }}
  {{- $problems = append (slice $problems 0 ${MOST_PROBLEMS}) (printf "and %d more" (sub (len $problems) ${MOST_PROBLEMS})) }}
{{- end }}
---
apiVersion: ${META_API}
kind: ClaimConditions
conditions:
- type: ${WORKING}
  {{- if $problems }}
  status: "False"
  reason: {{ if .waiting }}Waiting{{ else }}Unready{{ end }}
  message: {{ join "; " $problems | toJson }}
  {{- else }}
  status: "True"
  reason: Available
  {{- end }}`,
};
