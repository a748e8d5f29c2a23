import { loadManifests } from '../../lib/manifests/load';
import { InputError } from '../../lib/manifests/input-error';
import { Simulator } from '../../lib/testing';
import { childPath, withValueAt } from '../../lib/kubernetes/field-path';
import { ConfigMap, KubernetesObject } from './platform';
import { fixture } from './scratch';

const at = (name: string) => ({ name, namespace: 'shop' });
const source = { ...ConfigMap, ...at('source'), fieldPath: 'data.a' };
const [composition, definition, , xr] = loadManifests([fixture('store'), fixture('xr.yaml')]).map(
  (one) => one.manifest,
) as any[];
const label = { key: 'a', type: 'Value', value: 'b' };
const step = (group: string, spec: object) => ({
  ...{ step: group, functionRef: { name: group } },
  input: { apiVersion: `${group}.fn.crossplane.io/v1beta1`, kind: 'Input', spec },
});
const declaring = {
  ...step('environmentconfigs', {
    environmentConfigs: [{ type: 'Selector', selector: { mode: 'Multiple', matchLabels: [label] } }],
  }),
  requirements: { requiredResources: [{ requirementName: 'a', ...ConfigMap, matchLabels: { a: 'b' } }] },
  credentials: [{ name: 'a', source: 'None' }],
};
const extra = step('extra-resources', {
  extraResources: [{ ...ConfigMap, into: 'a', namespace: 'shop', ref: { name: 'source' } }],
});

const manifests = {
  definition,
  composition: {
    ...composition,
    spec: { ...composition.spec, pipeline: [declaring, extra, ...composition.spec.pipeline] },
  },
  xr,
  source: {
    ...ConfigMap,
    metadata: {
      ...at('source'),
      labels: { a: 'b' },
      finalizers: ['a'],
      ownerReferences: [{ ...ConfigMap, name: 'a', uid: 'a' }],
    },
    data: { a: '1' },
  },
  object: {
    ...KubernetesObject,
    metadata: at('object'),
    spec: {
      providerConfigRef: { kind: 'ClusterProviderConfig', name: 'edge' },
      managementPolicies: ['*'],
      readiness: { policy: 'DeriveFromCelQuery', celQuery: 'true' },
      references: [{ patchesFrom: source, toFieldPath: 'data.b' }],
      connectionDetails: [{ ...source, toConnectionSecretKey: 'a' }],
      writeConnectionSecretToRef: { name: 'out' },
      forProvider: { manifest: { ...ConfigMap, metadata: at('source'), data: { a: '1' } } },
    },
  },
  usage: {
    ...{ apiVersion: 'protection.crossplane.io/v1beta1', kind: 'Usage', metadata: at('usage') },
    spec: {
      of: { ...ConfigMap, resourceRef: { name: 'source' } },
      by: { ...ConfigMap, resourceSelector: { matchLabels: { a: 'b' } } },
    },
  },
};

function pathsOf(value: unknown, path = ''): string[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => {
    const child = childPath(path, Array.isArray(value) ? Number(key) : key);
    return [child, ...pathsOf(item, child)];
  });
}

async function outcome(input: object) {
  try {
    const sim = new Simulator(Object.values(input));
    await sim.step({ healthy: true });
    await sim.step();
    sim.trace();
    return 'runs';
  } catch (error) {
    return error instanceof InputError ? 'refused' : String(error);
  }
}

test('the manifests that are damaged below run as they are', async () => {
  expect(await outcome(manifests)).toBe('runs');
});

test('an empty list is no list, and a wrong type is refused by its path', async () => {
  const withReferences = (value: unknown) => withValueAt(manifests.object, 'spec.references', value) as any;
  expect(await outcome({ object: withReferences(null) })).toBe('runs');
  expect(() => new Simulator(withReferences('a'))).toThrow('spec.references: expected list, got "a"');
});

test.each(Object.entries(manifests))(
  'a wrong type anywhere in the %s is refused or runs, and never crashes',
  async (name, manifest) => {
    const crashes = [];
    for (const path of pathsOf(manifest).filter((one) => !one.startsWith('spec.versions[1]'))) {
      for (const wrong of [null, 7, {}]) {
        const result = await outcome({ ...manifests, [name]: withValueAt(manifest, path, wrong) });
        if (result !== 'runs' && result !== 'refused') crashes.push(`${path} = ${JSON.stringify(wrong)}: ${result}`);
      }
    }
    expect(crashes).toEqual([]);
  },
);
