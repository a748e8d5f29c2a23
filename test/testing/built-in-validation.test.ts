import { readFileSync } from 'node:fs';
import { ApiObject, Testing } from 'cdk8s';
import { Simulator } from '../../lib/testing';
import { builtInObjects, RECORDED_VERDICTS, refusalsOf } from '../schema/built-in-objects';
import { Deployment, doc, simulate } from './platform';

const metadata = { name: 'web', namespace: 'shop', labels: { nmae: 'free' } };
const deployment = (container) => ({
  ...Deployment,
  metadata,
  spec: { template: { spec: { containers: [{ name: 'web', ...container }] } } },
});

test('each generated object gets the verdict that a real API server gave it', () => {
  const recorded = readFileSync(RECORDED_VERDICTS, 'utf8').replace(/\s/g, '');
  const objects = builtInObjects();
  const differing = objects.filter(({ object }, index) => recorded[index] !== (refusalsOf(object)[0] ? 'r' : 'a'));
  expect(differing.map(({ title }) => title)).toEqual([]);
  expect(recorded).toHaveLength(objects.length);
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

test.each([
  ['v1', 'Service', 'spec: { ports: [{ port: "80" }] }', 'spec.ports[0].port: expected integer, got "80"'],
  ['v1', 'Service', 'spec:\nports: [{ port: 80 }]', '.ports: field not declared in schema'],
  ['v1', 'Service', 'spec: {}', 'spec.ports: Required value'],
  ['v1', 'Pod', 'spec: { containers: [{ name: a }] }', 'spec.containers[0].image: Required value'],
  ['v1', 'Sevrice', '', 'no matches for kind "Sevrice" in version "v1". Did you mean Service?'],
  ['extensions/v1beta1', 'Ingress', '', 'It is served as networking.k8s.io/v1'],
])('a composed %s %s with %j is refused', async (apiVersion, kind, body, reason) => {
  const { sim, app } = simulate(doc('web', { apiVersion, kind }, body));
  await sim.step();
  expect(app.error).toContain(reason);
});

test('a kind that a CRD may define in a group of Kubernetes passes', () => {
  expect(refusalsOf({ apiVersion: 'autoscaling.k8s.io/v1', kind: 'VerticalPodAutoscaler', metadata })).toEqual([]);
});

test('a fixture may lack required fields, and what an app ships may not', () => {
  expect(() => new Simulator([]).apply(deployment({}))).not.toThrow();
  const chart = Testing.chart();
  new ApiObject(chart, 'web', deployment({}));
  expect(() => new Simulator(chart)).toThrow('spec.template.spec.containers[0].image: Required value');
});
