import { findCondition } from '../kubernetes/conditions';
import { objectKinds, usageKinds } from '../kubernetes/crossplane-kinds';
import { crdKind } from '../kubernetes/kinds';
import { leavesExternalResource } from '../kubernetes/management-policies';
import { describe, groupKind, type KubeObject, referenceTo } from '../kubernetes/manifest';
import { InputError } from '../manifests/input-error';
import type { LoadedManifest } from '../manifests/load';
import { ApiServer } from './api-server';
import { claimOf, xrReferenceOf } from './claimed-xr';
import { Claims } from './claims';
import { CompositeReconciler } from './composite-reconciler';
import { Compositions } from './compositions';
import type { FunctionContext } from './functions/protocol';
import { FunctionRegistry } from './functions/registry';
import { applyGiven, isDefinition } from './given-manifests';
import { Journal } from './journal';
import { Nesting } from './nesting';
import type { SimulatorOptions } from './options';
import type { PlaneState } from './plane-state';
import { Provider } from './provider';
import { ProviderConfigs } from './provider-configs';
import { Releases } from './releases';
import { States } from './states';
import { Targets } from './targets';
import { Usages } from './usages';

// Crossplane's CLI prints this time in conditions.
export const startOfTime = '2024-01-01T00:00:00Z';

/** A management cluster with Crossplane, provider-kubernetes and provider-helm on it, and the clusters that they reach. */
export class ControlPlane implements PlaneState {
  readonly journal = new Journal();
  readonly server: ApiServer = new ApiServer(this);
  readonly compositions = new Compositions();
  readonly targets: Targets = new Targets(this);
  readonly states: States = new States(this);
  readonly functions: FunctionRegistry;
  readonly generated = new Set<string>();
  readonly describedNamespaces = new Set<ApiServer>();
  now = startOfTime;
  overlooks: PlaneState['overlooks'];

  private readonly claims = new Claims(this);
  private readonly provider = new Provider(this);
  private readonly releases = new Releases(this);
  private readonly configs = new ProviderConfigs(this);
  private readonly usages = new Usages(this);
  private readonly nesting = new Nesting();
  private readonly reconcilers = new Map<string | undefined, CompositeReconciler>();

  constructor(readonly options: SimulatorOptions) {
    this.functions = new FunctionRegistry(this.server, options.functions, options.folders);
    this.server.beforeDelete = (object, cascade) => {
      this.usages.guard(object, cascade);
      this.configs.hold(object);
      this.releases.hold(object);
      if (leavesExternalResource(object)) this.journal.orphan(object);
    };
  }

  /** Definitions go first, so the order of files does not matter. The result is in the order given. */
  apply(server: ApiServer, sources: readonly LoadedManifest[]): KubeObject[] {
    const definitions = new Map(sources.filter(isDefinition).map((one) => [one, applyGiven(this, server, one)]));
    return sources.map((source) => definitions.get(source) ?? applyGiven(this, server, source));
  }

  /** As `apply`, but a manifest that is refused is left out, unless it is needed. */
  applyAccepted(sources: readonly LoadedManifest[], isNeeded: (source: LoadedManifest) => boolean) {
    const applied: KubeObject[] = [];
    const refusals: string[] = [];
    for (const source of [...sources.filter(isDefinition), ...sources.filter((one) => !isDefinition(one))]) {
      try {
        applied.push(applyGiven(this, this.server, source));
      } catch (error) {
        if (!(error instanceof InputError) || isNeeded(source)) throw error;
        refusals.push(error.message);
      }
    }
    return { applied, refusals };
  }

  learn(server: ApiServer, object: KubeObject): void {
    if (groupKind(object) === crdKind && Array.isArray(object.spec?.versions)) server.kinds.addCrd(object);
  }

  xrs(): KubeObject[] {
    return this.all([...this.server.kinds.xrds.keys()]);
  }

  objects(): KubeObject[] {
    return this.all(objectKinds);
  }

  reconcilerOf(xr: KubeObject): CompositeReconciler | undefined {
    return this.reconcilers.get(xr.metadata.uid);
  }

  functionContext(random: () => number): FunctionContext {
    const { coverage } = this.options;
    return { random, now: new Date(this.now), onGenerated: (secret) => this.generated.add(secret), coverage };
  }

  tick(): void {
    this.now = new Date(Date.parse(this.now) + 1000).toISOString().replace('.000', '');
  }

  /** An XR itself, or the XR of a claim, which is bound now. */
  xrOf(given: KubeObject): KubeObject {
    const xrd = this.server.kinds.get(given)?.claimed;
    if (!xrd) return given;
    this.claims.reconcile(given, xrd);
    const claim = this.server.get(referenceTo(given)) ?? given;
    const xr = this.server.get(xrReferenceOf(claim, xrd));
    const holder = xr && claimOf(xr);
    if (holder && describe(holder) === describe(referenceTo(claim))) return xr;
    const cause = findCondition(claim.status, 'Synced')?.message ?? 'it is being deleted';
    throw new InputError(`${describe(referenceTo(claim))} gets no XR: ${cause}.`);
  }

  /** Crossplane reconciles each XR that exists now, once. It has read them all by the time that `during` runs. */
  async reconcileXrs(during?: () => void): Promise<void> {
    this.reconcileClaims();
    const read = this.xrs();
    during?.();
    for (const listed of read) {
      const xr = this.server.get(referenceTo(listed));
      const xrd = this.server.kinds.get(listed)?.xrd;
      if (!xr || !xrd || this.states.isHeld(xr)) continue;
      await (this.reconcilerOf(xr) ?? this.adopt(xr)).reconcile(during ? listed : xr, xrd);
    }
    // A change to an XR wakes its claim.
    this.reconcileClaims();
  }

  /** Every other controller acts once. Without `poll`, the provider sees only what would wake it. */
  runControllers(poll: boolean): void {
    for (const server of [this.server, ...this.targets.servers.values()]) {
      server.collectGarbage((object, error) => this.journal.warn(object, 'GarbageCollect', error.message));
    }
    for (const listed of this.all(usageKinds)) {
      const usage = this.server.get(referenceTo(listed));
      if (usage) this.usages.reconcile(usage);
    }
    this.configs.run();
    this.releases.run();
    this.provider.run(poll);
  }

  private reconcileClaims(): void {
    for (const xrd of this.server.kinds.xrds.values()) {
      if (xrd.claimKind === undefined || xrd.claimKind === xrd.spec.names.kind) continue;
      for (const claim of this.all([`${xrd.claimKind}.${xrd.spec.group}`])) {
        if (!this.states.isHeld(claim)) this.claims.reconcile(claim, xrd);
      }
    }
  }

  private all(kinds: readonly string[]): KubeObject[] {
    return kinds.flatMap((kind) => this.server.index.ofKind(kind));
  }

  private adopt(xr: KubeObject): CompositeReconciler {
    // The XR of a claim that was composed is nested in what composed the claim.
    const claim = claimOf(xr);
    const ownerReferences = claim && this.server.get(claim)?.metadata.ownerReferences;
    this.nesting.admit(ownerReferences ? { ...xr, metadata: { ...xr.metadata, ownerReferences } } : xr);
    const reconciler = new CompositeReconciler(this, xr);
    this.reconcilers.set(xr.metadata.uid, reconciler);
    return reconciler;
  }
}
