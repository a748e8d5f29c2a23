// Records what real Crossplane shows a function of a settled Workload. The simulator's objects would not do: they lack
// managedFields and the API server's defaults, which the function converts on every call.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { ref, type Resource } from '../test/cluster/servers';
import { composition } from '../test/lab/controls/platform';
import { GROUP, PLACEMENTS, referenceLab } from '../test/lab/platform/reference';
import { GOOD_IMAGE, isGreen, startLab } from '../test/lab/rig';
import { plainWorkload } from './plain-workload';
import { type SettledState, stateFile } from './settled-state';

const apiVersion = `${GROUP}/v1alpha1`;
const patience = { timeout: 600_000 };

async function main(): Promise<void> {
  const reference = referenceLab();
  const plain = PLACEMENTS.map((one) => composition('Workload', `plain-${one}`, plainWorkload(one), apiVersion));
  const lab = await startLab({ ...reference, platform: [...reference.platform, ...plain] });
  const { client } = lab.controlPlane;

  const record = async (placement: 'local' | 'remote', author: 'workload' | 'plain') => {
    const namespace = await client.namespace(`${author}-${placement}`);
    const settle = async (kind: string, name: string, prefix: string, spec: object) => {
      const crossplane = { compositionRef: { name: `${prefix}-${placement}` } };
      const xr = await client.apply({ ...ref({ apiVersion, kind }, name, namespace), spec: { ...spec, crossplane } });
      return client.waitFor(xr, isGreen, patience);
    };
    const dataService = await settle('DataService', 'orders-db', 'dataservice', { database: 'orders' });
    const spec = { image: GOOD_IMAGE, healthPath: '/', replicas: 2, dataServiceRef: 'orders-db' };
    const xr = await settle('Workload', 'orders-api', author, spec);
    const { resourceRefs } = (xr.spec as { crossplane: { resourceRefs: (Resource & { name: string })[] } }).crossplane;
    const composed = await Promise.all(resourceRefs.map((one) => client.get(ref(one, one.name, namespace))));
    const file = stateFile(`${author}-${placement}`);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `${JSON.stringify({ xr, composed, dataService } satisfies SettledState)}\n`);
  };

  try {
    await Promise.all(PLACEMENTS.flatMap((placement) => [record(placement, 'workload'), record(placement, 'plain')]));
  } finally {
    await lab.stop();
  }
}

void main();
