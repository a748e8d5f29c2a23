import { type SimulatedXr, Simulator } from '../../../lib/testing';
import { eventually, label, type Resource } from '../../cluster/servers';
import { CLUSTERS, inventory, poke, type Scene } from '../rig';

const TARGET = 'workload-target';

/** Tells one story to real Crossplane and to the simulator, and holds them to the same state. */
export class Twin {
  readonly simulator: Simulator;
  private readonly xrs: SimulatedXr[] = [];

  constructor(
    readonly scene: Scene,
    platform: readonly Resource[],
  ) {
    this.simulator = new Simulator(platform);
  }

  async apply(kind: string, name: string, spec: object): Promise<SimulatedXr> {
    const { apiVersion, metadata, spec: stored } = await this.scene.apply(kind, name, spec);
    const { namespace, uid } = metadata;
    const xr = this.simulator.applyXr({ apiVersion, kind, metadata: { name, namespace, uid }, spec: stored });
    this.xrs.push(xr);
    return xr;
  }

  async edit(xr: SimulatedXr, spec: object): Promise<void> {
    await this.scene.edit(xr.manifest, spec);
    xr.patch({ spec });
  }

  async delete(xr: SimulatedXr): Promise<void> {
    await this.scene.lab.controlPlane.client.delete(xr.manifest);
    xr.delete();
  }

  /** Lets the simulator settle with healthy resources, and waits for the real clusters to arrive at the same. */
  async agree({ clusters = CLUSTERS } = {}): Promise<void> {
    await this.simulator.settle({ healthy: true });
    const { lab } = this.scene;
    const xrs = this.xrs.filter(({ exists }) => exists).map(({ manifest }) => manifest as Resource);
    const simulated = this.simulatedInventory(clusters);
    const check = async () => {
      // The simulator has no time, so it is never late to see what it looks up.
      const live = await Promise.all(xrs.map((xr) => poke(lab, xr)));
      const real = Object.entries(await inventory(this.scene, clusters)).filter(
        ([name]) => !name.includes('VolumeClaim'),
      );
      expect(real.map(([name]) => name).sort()).toEqual(Object.keys(simulated).sort());
      const pairs = [
        ...real.map(([name, resource]) => [resource, simulated[name]]),
        ...live.map((resource, index) => [resource, xrs[index]]),
      ];
      for (const [resource, modelled] of pairs) {
        expect({ [label(resource)]: exact(modelled) }).toEqual({ [label(resource)]: exact(resource) });
        // The simulator fills in only some defaults, and invents addresses.
        const { clusterIP, clusterIPs, ...spec } = unpredictableHidden(modelled.spec ?? {});
        if (!isCrossplanes(modelled)) expect(unpredictableHidden(resource.spec ?? {})).toMatchObject(spec);
        expect(typeof clusterIP).toBe(typeof resource.spec?.clusterIP);
      }
      return true;
    };
    // A last look, outside the wait, shows the difference.
    await eventually('Crossplane to reach the same state', check, { timeout: 90_000, interval: 3000 }).catch(check);
  }

  private simulatedInventory(clusters: readonly string[]): Record<string, Resource> {
    const entries = clusters.flatMap((where) =>
      (where === 'local' ? this.simulator : this.simulator.target(TARGET))
        .list()
        .filter(({ namespace, kind }) => namespace === this.scene.namespace && !this.xrs.some((xr) => xr.kind === kind))
        .map(({ kind, name, manifest }) => [`${where} ${kind} ${name}`, manifest]),
    );
    return Object.fromEntries(entries);
  }
}

const isCrossplanes = ({ apiVersion }: Resource) => /crossplane\.io|example\.org/.test(apiVersion);

/** Written by the test, or by controllers that the simulator does not run. */
const UNMODELLED = /^(deployment\.kubernetes\.io\/|crossplane\.io\/(reconcile-requested-at|external-create-))/;

/** All that must be equal. It leaves out times, uids, generated passwords, and the words of network errors. */
function exact(resource: Resource) {
  const { metadata, data, spec, status = {} } = resource;
  const { conditions = [], atProvider, observedGeneration, ...fields } = status;
  const isCurrent = (generation?: number) => generation && generation === metadata.generation;
  const said = ({ type, status, reason, message, observedGeneration }: any) => [
    type,
    {
      status,
      reason,
      current: isCurrent(observedGeneration),
      message: message?.replace(/observe failed: [^;]*connection refused/g, 'refused'),
    },
  ];
  const view = {
    labels: metadata.labels,
    annotations: Object.entries(metadata.annotations ?? {})
      .filter(([name]) => !UNMODELLED.test(name))
      .sort(),
    owners: metadata.ownerReferences?.map(({ kind, name }: any) => `${kind} ${name}`).sort(),
    finalizers: metadata.finalizers,
    data: { ...data },
    ...(isCrossplanes(resource) && {
      spec,
      fields,
      current: isCurrent(observedGeneration),
      conditions: Object.fromEntries(conditions.map(said)),
    }),
  };
  return unpredictableHidden(view);
}

const UNPREDICTABLE = ['password', 'compositionRevisionRef', 'secretVersion', 'cdk8s-crossplane/restarted-on'];

function unpredictableHidden(value: object) {
  return JSON.parse(JSON.stringify(value, (key, one: unknown) => (UNPREDICTABLE.includes(key) ? key : one)));
}
