import { evaluateCel } from '../../lib/schema/cel';
import { healthCases } from './health-cases';
import { parse, platform } from './platform';

const checks = Object.entries(platform({ tool: 'flux' }).gitops.files())
  .filter(([path]) => path.startsWith('flux/'))
  .flatMap(([, text]) => parse(text)[0].spec.healthCheckExprs ?? []);

test.each(healthCases)('Flux reads a %s that is %s', (kind, _what, object, verdict) => {
  const result = evaluateCel(checks.find((check) => check.kind === kind).current, object);
  // CEL cannot test for a variable. Flux takes the error for "not yet", and asks again.
  const unbound = { kind: 'error', message: expect.stringContaining('status'), whileCompiling: true };
  expect(result).toEqual(object.status ? { kind: 'value', value: verdict === 'Healthy' } : unbound);
});
