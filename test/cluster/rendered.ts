import { join } from 'node:path';
import { Simulator, type SimulatorOptions } from 'cdk8s-crossplane/testing';
import type { Client } from './servers';

export const CONTROL_PLANE = join(__dirname, '../../dist/control-plane');

/**
 * Renders each composition of the reference platform pass by pass, with every option on, and has a real API server
 * accept each version of each resource. Gives the keys that were rendered in the first pass and at the end.
 */
export async function acceptRendered(client: Client, options: SimulatorOptions = {}) {
  const keys = {};
  for (const place of ['local', 'remote']) {
    const namespace = await client.namespace(`rendered-${place}`);
    // A warning would pass a Deployment whose pods could never start, so pods are also checked one by one.
    await client.patch(
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } },
      { metadata: { labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } } },
    );

    const sim = new Simulator(
      ['2-packages', '3-definitions', '4-compositions'].map((stage) => join(CONTROL_PLANE, stage)),
      options,
    );
    const apply = (kind, name, spec) =>
      sim.applyXr({
        apiVersion: 'platform.example.org/v1alpha1',
        kind,
        metadata: { name, namespace },
        spec: { ...spec, crossplane: { compositionRef: { name: `${kind.toLowerCase()}-${place}` } } },
      });
    const xrs = [
      apply('DataService', 'db', { version: place === 'local' ? '17' : '18' }),
      apply('Workload', 'api', {
        ...{ image: 'api:1', dataServiceRef: 'db', bindings: [{ prefix: 'AUDIT', name: 'db' }] },
        ...{ env: { MODE: 'on' }, healthPath: '/healthz', autoscaling: { maxReplicas: 3 } },
      }),
    ];

    const accepted = new Set<string>();
    for (let pass = 0; !xrs.every((xr) => xr.ready); pass++) {
      await sim.step({ healthy: true });
      for (const xr of xrs) {
        if (xr.error || pass > 30) throw new Error(`${xr} did not turn ready: ${xr.error ?? xr.waitingFor}`);
        const name = `${xr.kind.toLowerCase()}-${place}`;
        keys[name] = { first: keys[name]?.first ?? xr.keys, last: xr.keys };
        for (const desired of xr._lastPass!.desired!.values()) {
          if (!accepted.has(JSON.stringify(desired))) await accept(client, desired);
          accepted.add(JSON.stringify(desired));
        }
      }
    }
  }
  return keys;
}

async function accept(client: Client, manifest): Promise<void> {
  await client.dryRun(manifest);
  if (manifest.kind === 'Object') return accept(client, manifest.spec.forProvider.manifest);
  const { template, volumeClaimTemplates = [] } = manifest.spec ?? {};
  if (!template) return;
  const claims = volumeClaimTemplates.map(({ metadata: { name } }) => ({
    name,
    persistentVolumeClaim: { claimName: name },
  }));
  const spec = { ...template.spec, volumes: [...(template.spec.volumes ?? []), ...claims] };
  await client.dryRun({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'pod', namespace: manifest.metadata.namespace },
    spec,
  });
}

const remote = (keys) => [...keys, 'namespace'].map((key) => `remote-${key}`).sort();
const DATA_SERVICE = ['credentials', 'prober', 'server', 'service'];
const WORKLOAD = ['autoscaler', 'config', 'deployment', 'service'];

export const RENDERED_KEYS = {
  'dataservice-local': { first: ['credentials', 'service'], last: DATA_SERVICE },
  'dataservice-remote': { first: remote([]), last: remote(DATA_SERVICE) },
  'workload-local': { first: ['config', 'service'], last: WORKLOAD },
  'workload-remote': { first: remote(['config', 'service']), last: remote(WORKLOAD) },
};

/** A simulated resource without what the simulated API server gave it, which a real one gives for itself. */
export function asSent({ metadata: { name, namespace, labels, annotations }, status, ...body }: any) {
  const manifest = { ...body, metadata: { name, namespace, labels, annotations } };
  if (body.kind !== 'Service') return manifest;
  const { clusterIP, clusterIPs, ...spec } = body.spec;
  return { ...manifest, spec };
}
