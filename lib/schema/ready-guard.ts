import type { OpenApiSchema } from './openapi';

/** The status field in which a typed composition says which generation of the XR it rendered. */
export const RENDERED_GENERATION = 'observedGeneration';

const rule = [
  // Crossplane writes the field first and the conditions after. A restored XR has the numbers of its former life.
  '!has(self.observedGeneration) || !has(self.conditions) || !has(oldSelf.observedGeneration)',
  'self.observedGeneration != oldSelf.observedGeneration',
  '(has(oldSelf.conditions) && self.conditions == oldSelf.conditions)',
  "!self.conditions.exists(c, c.type == 'Ready' && c.status == 'True' && has(c.observedGeneration) && c.observedGeneration > self.observedGeneration)",
].join(' || ');

/**
 * When an XR is edited while a pass is running, Crossplane stamps that pass's verdict with the new generation, and the XR
 * is Ready for a spec that nothing has seen. With this rule the API server refuses that write, and Crossplane tries again.
 */
export function withReadyGuard(status: OpenApiSchema): OpenApiSchema {
  const field: OpenApiSchema = { type: 'integer', description: 'The generation that the composition last rendered.' };
  return {
    ...status,
    properties: { ...status.properties, [RENDERED_GENERATION]: field },
    'x-kubernetes-validations': [
      ...(status['x-kubernetes-validations'] ?? []),
      { rule, message: 'the XR changed during this pass, so Ready waits for the next' },
    ],
  };
}
