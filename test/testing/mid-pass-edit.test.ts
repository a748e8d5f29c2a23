import { join } from 'node:path';
import { loadManifests } from '../../lib/manifests/load';
import { Simulator } from '../../lib/testing';

const stages = ['3-definitions', '4-compositions'].map((stage) => join(__dirname, '../../dist/control-plane', stage));

async function editDuringPass({ guarded }: { guarded: boolean }) {
  const platform = loadManifests(stages).map(({ manifest }) => structuredClone(manifest) as any);
  for (const { spec } of platform.filter(({ kind }) => kind === 'CompositeResourceDefinition')) {
    if (!guarded) delete spec.versions[0].schema.openAPIV3Schema.properties.status['x-kubernetes-validations'];
  }
  const sim = new Simulator(platform);
  const xr = sim.applyXr({
    apiVersion: 'platform.example.org/v1alpha1',
    kind: 'Workload',
    metadata: { name: 'api', namespace: 'shop' },
    spec: { image: 'app:1' },
  });
  await sim.settle({ healthy: true });
  await sim.step({ during: () => xr.patch({ spec: { image: 'app:2' } }) });
  expect(xr.resource('remote-deployment').remote.field('spec.template.spec.containers[0].image')).toBe('app:1');
  return { sim, xr };
}

test('an edit that lands during a pass gets the verdict on the old spec, as in Crossplane', async () => {
  const { xr } = await editDuringPass({ guarded: false });
  expect(xr.ready).toBe(true);
});

test("the rule on a typed XRD's status refuses that verdict, and lets the next one through", async () => {
  const { sim, xr } = await editDuringPass({ guarded: true });
  expect(xr.ready).toBe(false);
  expect(xr.error).toContain('the XR changed during this pass');
  await sim.settle({ healthy: true });
  expect(xr.ready).toBe(true);
});
