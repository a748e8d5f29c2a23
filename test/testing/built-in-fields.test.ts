import { Simulator } from '../../lib/testing';
import { Deployment, doc, simulate } from './platform';

const deployment = (container) => ({
  ...Deployment,
  metadata: { name: 'web', namespace: 'shop', labels: { nmae: 'free' } },
  spec: { template: { spec: { containers: [{ name: 'web', ...container }] } } },
});

test.each([
  [{ readinesProbe: {} }, 'readinesProbe', 'readinessProbe'],
  [{ imgae: 'nginx' }, 'imgae', 'image'],
  [{ livenessProbe: { HTTPGET: {} } }, 'livenessProbe.HTTPGET', 'httpGet'],
])('a misspelt field of a built-in kind is refused: %j', (container, path, intended) => {
  expect(() => new Simulator([]).apply(deployment(container))).toThrow(
    `spec.template.spec.containers[0].${path}: field not declared in schema. Did you mean ${intended}?`,
  );
});

test('the keys of a map are free', () => {
  const limits = { limit: '1', requests: '2' };
  expect(() => new Simulator([]).apply(deployment({ resources: { limits } }))).not.toThrow();
});

test('a field that may be of a newer Kubernetes passes with a warning', async () => {
  const { sim, app } = simulate(doc('web', Deployment, 'spec: { template: { spec: { laterAddition: web } } }'));
  const { warnings } = await sim.step();
  expect(app.resource('web').field('spec.template.spec.laterAddition')).toBe('web');
  expect(warnings.map(({ message }) => message)).toEqual([
    'Not checked: spec.template.spec.laterAddition, which is not a field of a Deployment in Kubernetes 1.34',
  ]);
});
