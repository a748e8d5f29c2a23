// Each story runs on real Crossplane and on the simulator, and must end in the same resources, conditions and messages.
import { setTimeout as sleep } from 'node:timers/promises';
import { Simulator } from '../../lib/testing';
import { crdFiles } from '../../scripts/crd-sources';
import { eventually, type Resource } from '../cluster/servers';
import {
  App,
  composition,
  ConfigMap,
  Deployment,
  doc,
  KubernetesObject,
  lookUp,
  Secret,
  statusDoc,
  templateStep,
  xrd,
} from '../testing/platform';
import { usualApis, usualPackages, usualTargetAccess } from './controls/platform';
import { type Lab, startLab } from './rig';

const Usage = { apiVersion: 'protection.crossplane.io/v1beta1', kind: 'Usage' };
const providerConfigRef = { kind: 'ClusterProviderConfig', name: 'usual-target' };
const ready = (text: string) =>
  text.replace('annotations: {', 'annotations: { gotemplating.fn.crossplane.io/ready: "True",');
const named = (suffix: string) => `name: "{{ $xr.metadata.name }}-${suffix}"`;
const object = (manifest: object, spec = {}) =>
  doc('a', KubernetesObject, `spec: ${JSON.stringify({ providerConfigRef, forProvider: { manifest }, ...spec })}`);
const secret = { ...Secret, metadata: { name: '{{ $xr.metadata.name }}', namespace: 'default' }, data: { a: 'YQ==' } };
const cel = (celQuery: string) => ({ readiness: { policy: 'DeriveFromCelQuery', celQuery } });
const working = `
---
apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: ClaimConditions
conditions: [{ type: Working, status: "False", reason: Waiting, message: "a waits for b" }]`;
const workload = (selector: string) => {
  const labels = `{ v: ${selector} }`;
  const template = `{ metadata: { labels: ${labels} }, spec: { containers: [{ name: a, image: a }] } }`;
  return doc('a', Deployment, `spec: { replicas: 0, selector: { matchLabels: ${labels} }, template: ${template} }`);
};
const party = (suffix: string) => `{ apiVersion: v1, kind: ConfigMap, resourceRef: { ${named(suffix)} } }`;

// `$spec.edited` turns true once the first round has matched.
const stories: Record<string, string> = {
  nothing: '',
  unready: ['a', 'b', 'c', 'd'].map((key) => doc(key, ConfigMap)).join('') + working,
  ready: ready(doc('a', Secret, 'stringData: { a: b }', 'namespace: elsewhere')) + statusDoc('{ url: here }'),
  dropped: `${ready(doc('a', ConfigMap))}{{ if not $spec.edited }}${doc('b', ConfigMap)}${statusDoc('{ url: here }')}{{ end }}`,
  fatal: `{{ if $spec.edited }}{{ fail "no good" }}{{ end }}${ready(doc('a', ConfigMap))}${working}`,
  undeclared: doc('a', ConfigMap) + statusDoc('{ typo: 1 }'),
  'cluster-scoped': doc('a', { apiVersion: 'v1', kind: 'Namespace' }),
  'bad-name': doc('a', ConfigMap, '', 'name: Bad_Name'),
  'bad-label': doc('a', ConfigMap, '', 'labels: { team: shop, version: 2 }'),
  'long-label': ready(doc('a', ConfigMap, '', `labels: { a: ${'a'.repeat(64)} }`)),
  'unknown-field': object(secret, { wacth: true }),
  immutable: ready(workload('{{ if $spec.edited }}b{{ else }}a{{ end }}')),
  'look-up':
    lookUp('{ it: { apiVersion: v1, kind: ConfigMap, matchName: absent, namespace: default } }') +
    doc('a', ConfigMap, 'data: { seen: {{ toJson .requiredResources | quote }} }'),
  object: object(secret),
  'object-query': object(secret, cel('has(object.data.a)')),
  'object-missing-field': object(secret, cel('object.status.ready == true')),
  'object-not-bool': object(secret, cel('object.immutable')),
  'object-observed': object(secret, { managementPolicies: ['Observe'] }),
  'object-bad-policies': object(secret, { managementPolicies: ['Create'] }),
  'object-no-config': object(secret, { providerConfigRef: { ...providerConfigRef, name: 'absent' } }),
  'object-no-namespace': object({ ...secret, metadata: { name: 'a' } }),
  'object-string-data': object({ ...secret, data: undefined, stringData: { a: 'b' } }),
  usage:
    doc('a', ConfigMap, '', named('a')) +
    doc('b', ConfigMap, '', named('b')) +
    doc('c', Usage, `spec: { of: ${party('a')}, by: ${party('b')} }`),
};

const platform = [
  ...usualPackages,
  ...usualApis.filter(({ kind }) => kind === 'ClusterProviderConfig'),
  xrd({ status: { url: { type: 'string' } } }),
  ...Object.entries(stories).map(([name, template]) => composition([templateStep(template)], { name })),
] as Resource[];

let lab: Lab;
beforeAll(async () => {
  lab = await startLab({ platform, targetAccess: usualTargetAccess, coreArgs: ['--circuit-breaker-burst=1000'] });
});
afterAll(() => lab?.stop());

/** What the simulator claims to get right: not times, uids, hashes, or the defaults and status of a workload. */
function comparable(resource: any) {
  if (!resource) return undefined;
  const { kind, metadata, status = {}, data } = resource;
  const conditions = (kind === 'Deployment' ? [] : (status.conditions ?? [])).map(
    ({ type, status, reason, message, observedGeneration }: any) => {
      const current = observedGeneration && observedGeneration === metadata.generation;
      return [type, { status, reason, message, current }];
    },
  );
  return {
    ...{ kind, name: metadata.name, labels: metadata.labels, finalizers: metadata.finalizers, data, url: status.url },
    hasGeneration: metadata.generation !== undefined,
    owners: metadata.ownerReferences?.map(({ name }: any) => name).sort(),
    remoteData: status.atProvider?.manifest?.data,
    conditions: Object.fromEntries(conditions),
  };
}

test.concurrent.each(Object.keys(stories))('%s', async (name) => {
  const { client } = lab.controlPlane;
  // Only its CRD tells the simulator which fields an Object has.
  const crds = name === 'unknown-field' ? await crdFiles('provider-kubernetes') : [];
  const sim = new Simulator([platform, crds]);
  for (const edited of stories[name].includes('edited') ? [false, true] : [false]) {
    const xr = {
      ...App,
      metadata: { name, namespace: 'default' },
      spec: { edited, crossplane: { compositionRef: { name } } },
    };
    // A pass that is under way when an edit lands marks its own result with the new generation.
    if (edited) await sleep(5000);
    const { uid } = (await client.apply(xr)).metadata;
    const app = sim.applyXr({ ...xr, metadata: { ...xr.metadata, uid } });
    await sim.settle();

    const simulated = [app, ...app.keys.map((key) => app.resource(key))].map(({ manifest }) => manifest);
    const read = async () => {
      const live = await Promise.all(simulated.map((one) => client.find(one)));
      return { refs: live[0]?.spec.crossplane.resourceRefs, resources: live.map(comparable) };
    };
    const expected = { refs: app.field('spec.crossplane.resourceRefs'), resources: simulated.map(comparable) };
    const matches = async () => {
      expect(await read()).toEqual(expected);
      return true;
    };
    // A last look, outside the wait, shows the difference.
    await eventually('Crossplane to reach the same state', matches, { interval: 1000 }).catch(matches);
  }
});
