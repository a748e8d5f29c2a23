import {
  controllerOf,
  groupKind,
  type KubeObject,
  type Metadata,
  referenceTo,
  type TypeName,
} from '../kubernetes/manifest';
import { copy } from '../kubernetes/values';
import { disk, isRepository } from '../manifests/file-tree';
import { InputError } from '../manifests/input-error';
import type { ManifestInput } from '../manifests/load';
import { ControlPlane } from '../simulator/control-plane';
import type { Changes } from '../simulator/journal';
import type { SimulatorOptions } from '../simulator/options';
import { SimulatedCluster } from './cluster';
import { neverSettles } from './flapping';
import { loadApplicable } from './input';
import { requireKind } from './kind-argument';
import type { SettleOptions, StepOptions } from './options';
import { applyRepository } from './repository';
import type { KindOf } from './resource';
import { traceOf } from './trace';
import { SimulatedXr } from './xr';

/** The metadata and the spec of an XR, as a test gives them to `applyXr()`. */
export type XrBody<TBody> = (unknown extends TBody ? { readonly spec: unknown } : TBody) & {
  readonly metadata: Pick<Metadata, 'name' | 'namespace' | 'labels' | 'annotations' | 'uid'>;
};

/** A control plane with Crossplane and provider-kubernetes, in memory. Nothing happens in it between your calls. */
export class Simulator extends SimulatedCluster {
  private running = false;

  /** @param input - XRDs, Compositions and anything else to start with: a cdk8s App or Chart, paths, or manifests. */
  constructor(input: ManifestInput, options: SimulatorOptions = {}) {
    const plane = new ControlPlane(options);
    super(plane, plane.server);
    if (typeof input === 'string' && isRepository(disk, input)) applyRepository(plane, input, options.exclude);
    else plane.apply(plane.server, loadApplicable(input, { exclude: options.exclude }));
  }

  /** The XRs that no other XR composed. */
  get xrs(): SimulatedXr[] {
    const roots = this._plane.xrs().filter((xr) => !controllerOf(xr));
    return roots.map((xr) => this.handle(xr));
  }

  /** Applies one XR, typed by its Xrd. */
  applyXr<B, S>(xrd: KindOf<B, S>, body: XrBody<NoInfer<B>>): SimulatedXr<B, S>;
  /** Applies one XR: a manifest, the path of a file, or the result of `xrd.instance()`. A claim gives its XR. */
  applyXr(input: ManifestInput): SimulatedXr;
  applyXr(first: KindOf | ManifestInput, body?: object): SimulatedXr {
    if (body) requireKind('applyXr', first);
    const { apiVersion, kind } = first as KindOf;
    const sources = loadApplicable(body ? { apiVersion, kind, ...body } : (first as ManifestInput));
    const [only] = sources;
    if (!only || sources.length > 1) {
      throw new InputError(`applyXr() takes one XR, and got ${sources.length} manifests. Use apply() for several.`);
    }
    if (!this._server.kinds.get(only.manifest)?.claimed) this.requireXrd(only.manifest);
    const [xr] = this._plane.apply(this._server, sources) as [KubeObject];
    return this.handle(this._plane.xrOf(xr));
  }

  /** An XR that has been applied or composed. */
  xr<B = unknown, S = unknown>(xrd: KindOf<B, S>, name: string, namespace?: string): SimulatedXr<B, S> {
    requireKind('xr', xrd);
    this.requireXrd(xrd);
    return new SimulatedXr(this._plane, this._server, this.get(xrd, name, namespace)._reference);
  }

  /** The cluster that a provider config reaches. Give the namespace only for a namespaced ProviderConfig. */
  target(providerConfig: string, namespace?: string): SimulatedCluster {
    return new SimulatedCluster(this._plane, this._plane.targets.chosen(providerConfig, namespace));
  }

  /** One pass: Crossplane reconciles each XR once, and then every other controller acts once. */
  step(options: StepOptions = {}): Promise<Changes> {
    return this.run(async () => {
      await this.pass(options);
      return 1;
    });
  }

  /** Runs passes until one changes nothing. If that never happens it throws, and shows what keeps changing. */
  settle(options: SettleOptions = {}): Promise<Changes> {
    const { journal } = this._plane;
    const { maxPasses = 100 } = options;
    return this.run(async () => {
      for (let passes = 1; ; passes++) {
        const start = journal.writes.length;
        await this.pass(options);
        if (journal.writes.length === start) return passes;
        if (passes >= maxPasses) throw neverSettles(journal.writes.slice(start), passes);
      }
    });
  }

  /** Every XR and all that it composes, as the tree that `crossplane resource trace` prints. */
  trace(): string {
    return traceOf(...this.xrs);
  }

  private async run(passes: () => Promise<number>): Promise<Changes> {
    if (this.running) throw new InputError('The simulator is already running. Await each step() and settle().');
    this.running = true;
    // The test's own edits are not reported back to it as changes.
    this._plane.journal.writes = [];
    try {
      return this._plane.journal.close(await passes());
    } finally {
      this.running = false;
    }
  }

  private async pass({ healthy = false, poll = true, providers = true, during }: StepOptions): Promise<void> {
    await this._plane.reconcileXrs(during);
    if (providers) this._plane.runControllers(poll);
    if (healthy) this._plane.states.healAll((object) => (healthy === true ? {} : healthy(copy(object))));
    this._plane.tick();
  }

  private handle(xr: KubeObject): SimulatedXr {
    return new SimulatedXr(this._plane, this._server, referenceTo(xr));
  }

  private requireXrd(type: TypeName): void {
    const { xrds } = this._server.kinds;
    if (xrds.has(groupKind(type))) return;
    const composite = this._server.kinds.get(type)?.claimed;
    const hint = composite
      ? `It is a claim: read it with get(). Its XR is a ${composite.spec.names.kind}, which applyXr() returns.`
      : `The XRDs given define: ${[...xrds.keys()].join(', ') || 'nothing'}.`;
    throw new InputError(`No XRD defines ${groupKind(type)}. ${hint}`);
  }
}
