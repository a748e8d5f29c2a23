import { isDeepStrictEqual } from 'node:util';
import { Simulator } from 'cdk8s-crossplane/testing';
import { storedState } from './stored-state';

/** A simulator that runs a release's own output. */
export class Platform {
  readonly sim: Simulator;

  constructor(
    manifests: any[],
    readonly targets: string[],
    private readonly healthy: any = true,
  ) {
    this.sim = new Simulator(manifests);
  }

  settle() {
    return this.sim.settle({ healthy: this.healthy });
  }

  get unready() {
    return this.sim.xrs
      .filter((xr) => !xr.ready)
      .map((xr) => xr.name)
      .sort();
  }

  get stored() {
    const objects = (cluster) => cluster.list().map((resource) => resource.manifest);
    const targets = this.targets.map((name) => [name, objects(this.sim.target(name))]);
    return storedState({ 'the control plane': objects(this.sim), ...Object.fromEntries(targets) });
  }

  /** Applies a new output, and lists all that it disturbs. */
  async swapIn(output): Promise<string[]> {
    const [before, unready] = [this.stored, this.unready];
    this.sim.apply(output);
    const { created, deleted, orphaned } = await this.settle();
    const after = this.stored;
    return [
      ...Object.entries({ created, deleted, orphaned }).flatMap(([what, changes]) =>
        changes.map(({ kind, key, name }) => `${what}: ${kind} ${key ?? name}`),
      ),
      ...Object.keys(before).flatMap((id) =>
        Object.keys(after[id] ?? {})
          .filter((part) => !isDeepStrictEqual(before[id][part], after[id][part]))
          .map((part) => `${part}: ${id}: ${JSON.stringify(before[id][part])} -> ${JSON.stringify(after[id][part])}`),
      ),
      ...this.sim.xrs.flatMap((xr) => (xr.error ? [`failed: ${xr.name}: ${xr.error}`] : [])),
      ...this.sim.xrs.flatMap((xr) =>
        xr.ready === unready.includes(xr.name) ? [`ready is now ${xr.ready}: ${xr.name} ${xr.waitingFor}`] : [],
      ),
    ];
  }
}
