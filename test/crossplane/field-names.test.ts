import { Chart, Testing } from 'cdk8s';
import { z } from 'zod';
import { check, diff, k8s, ProviderConfigTarget, RemoteObject, StaticResource, Xrd } from '../../lib';
import { loadManifests } from '../../lib/manifests/load';
import { Simulator } from '../../lib/testing';
import { warnings } from '../gitops/platform';

warnings();
const names = [
  'constructor',
  'toJSON',
  '__proto__',
  'resolve',
  'hasOwnProperty',
  'toString',
  'valueOf',
  'then',
  'node',
];
const entries = (map) => Object.entries(map ?? {});

/** The manifests as synth writes them. */
function written(build: (chart: Chart) => void): any[] {
  const app = Testing.app();
  build(new Chart(app, 'platform', { namespace: 'default' }));
  app.synth();
  return loadManifests(app.outdir).map(({ manifest }) => manifest);
}
const ofKind = (manifests, kind) => manifests.find((manifest) => manifest.kind === kind);

function store(name, spec, field: z.ZodType = z.string()) {
  return written((chart) => {
    const schema = z.object({ [name]: field, tags: z.record(z.string(), z.string()).optional() });
    new Xrd(chart, 'store', { group: 'example.org', kind: 'Store', spec: schema }).instance(chart, 'a', { spec });
  });
}

describe.each(names)('%s', (name) => {
  const map = { [name]: 'a' };

  test('is a field of an XRD, and a key in its XR', async () => {
    const manifests = store(name, { ...map, tags: map });
    const { schema } = ofKind(manifests, 'CompositeResourceDefinition').spec.versions[0];
    expect(entries(schema.openAPIV3Schema.properties.spec.properties)).toContainEqual([name, { type: 'string' }]);
    const xr = ofKind(manifests, 'Store');
    expect(entries(xr.spec)).toContainEqual([name, 'a']);
    expect(entries(xr.spec.tags)).toEqual([[name, 'a']]);

    const stored = new Simulator(manifests).xrs[0].manifest as any;
    expect(entries(stored.spec)).toContainEqual([name, 'a']);
    expect(entries(stored.spec.tags)).toEqual([[name, 'a']]);
    expect((await check(manifests)).findings.filter(({ level }) => level !== 'warning')).toEqual([]);
  });

  test('is missed when it is required, and defaulted when it has a default', () => {
    expect(() => store(name, {})).toThrow(`spec.${name}: Required value`);
    const stored = new Simulator(store(name, {}, z.string().default('b'))).xrs[0].manifest as any;
    expect(entries(stored.spec)).toContainEqual([name, 'b']);
  });

  test('is noticed by diff when an XRD loses it', async () => {
    const optional = z.string().optional();
    const { changes } = await diff(store(name, {}, optional), store('other', {}, optional));
    expect(changes.filter(({ impact }) => impact === 'breaking').map((one) => JSON.stringify(one))).toEqual([
      expect.stringContaining(`spec.${name}`),
    ]);
  });

  test('is a key in a StaticResource and in a RemoteObject', async () => {
    const labels = name === '__proto__' ? {} : map;
    const manifests = written((chart) => {
      new StaticResource(chart, 'here', { kind: k8s.ConfigMap, manifest: { metadata: { labels }, data: map } });
      const target = new ProviderConfigTarget(chart, 'edge', { kubeconfig: { secretName: 'edge' } });
      new RemoteObject(chart, 'there', { target, manifest: { kind: 'ConfigMap', data: map } });
    });
    expect(entries(ofKind(manifests, 'ConfigMap').data)).toEqual([[name, 'a']]);
    expect(entries(ofKind(manifests, 'ConfigMap').metadata.labels)).toEqual(entries(labels));
    expect(entries(ofKind(manifests, 'Object').spec.forProvider.manifest.data)).toEqual([[name, 'a']]);

    const sim = new Simulator(manifests);
    await sim.settle();
    expect(entries(sim.target('edge').get(k8s.ConfigMap, 'there', 'default').manifest.data)).toEqual([[name, 'a']]);
  });
});
