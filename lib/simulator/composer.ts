import { compositeLabel, usageKinds } from '../kubernetes/crossplane-kinds';
import { groupKind, type KubeObject, referenceTo } from '../kubernetes/manifest';
import { equal, sortBy } from '../kubernetes/values';
import { type ApiServer, missingNamespace } from './api-server';
import { managerOf, observeComposed, renderComposed, toResourceRefs, type Warn } from './composed-resources';
import { connectionDetailsOf } from './connection-secrets';
import type { FunctionResource, FunctionState, Struct } from './functions/protocol';
import type { Journal } from './journal';
import { unlessEmpty } from './pipeline';
import { attempt, ReconcileError, wrapped } from './reconcile-error';
import type { Definition } from './xrd';

export const coreManager = 'crossplane';

/** What was last rendered for each observed resource, and from what. */
export type Renderings = WeakMap<KubeObject, { desired: Struct; labels: unknown; object: KubeObject }>;

/** The part of one pass that reads and writes an XR's composed resources. */
export class Composer {
  private readonly observed: ReadonlyMap<string, KubeObject>;
  /** What the pass applies, by key, in the order of the keys. */
  readonly desired = new Map<string, KubeObject>();
  /** The keys of the resources that the API server found invalid, and why. */
  readonly invalid = new Map<string, string>();

  constructor(
    private readonly server: ApiServer,
    private readonly journal: Journal,
    private readonly xr: KubeObject,
    private readonly xrd: Definition,
    private readonly warn: Warn,
    private readonly renderings: Renderings,
  ) {
    this.observed = observeComposed(server, xr, xrd);
  }

  observedState(): FunctionState {
    const entry = (resource: KubeObject): FunctionResource => ({
      resource,
      ...unlessEmpty('connectionDetails', connectionDetailsOf(this.server, resource)),
    });
    const resources = Object.fromEntries(Array.from(this.observed, ([key, object]) => [key, entry(object)]));
    return { composite: entry(this.xr), ...unlessEmpty('resources', resources) };
  }

  /** Brings the composed resources to the desired state, and returns the XR with its new references. */
  compose({ resources = {} }: FunctionState): KubeObject {
    for (const [key, { resource: desired = {} }] of sortBy(Object.entries(resources), ([key]) => key)) {
      this.desired.set(key, this.render(key, desired));
    }
    this.collectGarbage();
    const resourceRefs = toResourceRefs(this.xr, this.desired.values());
    const xr = equal(resourceRefs, this.xrd.machineryOf(this.xr).resourceRefs)
      ? this.xr
      : this.server.patch(this.xr, coreManager, this.xrd.place({ resourceRefs }));
    for (const [key, object] of this.desired) this.apply(key, object);
    return xr;
  }

  /** Most passes return what the last one did. Reusing its object lets the API server see that at a glance. */
  private render(key: string, desired: Struct): KubeObject {
    const observed = this.observed.get(key);
    const known = observed && this.renderings.get(observed);
    if (known && known.labels === this.xr.metadata.labels && equal(known.desired, desired)) return known.object;
    const warnings: Parameters<Warn>[] = [];
    const object = renderComposed(this.server, this.xr, key, { desired, observed }, (...one) => warnings.push(one));
    for (const warning of warnings) this.warn(...warning);
    if (observed && warnings.length === 0)
      this.renderings.set(observed, { desired, labels: this.xr.metadata.labels, object });
    return object;
  }

  // Crossplane goes through them in a random order and stops at a refusal, so in the end it has tried each.
  private collectGarbage(): void {
    let refusal: unknown;
    for (const [key, object] of this.observed) {
      const successor = this.desired.get(key);
      if (successor && groupKind(successor) !== groupKind(object)) this.journal.orphan(object);
      if (successor) continue;
      if (usageKinds.includes(groupKind(object))) this.disown(object);
      const error = attempt(() => this.server.delete(referenceTo(object)));
      const what = `composed resource ${JSON.stringify(key)} (a ${object.kind} named ${object.metadata.name})`;
      if (error) refusal ??= wrapped(`cannot delete ${what}`, error);
    }
    if (refusal) throw wrapped('cannot garbage collect composed resources that are no longer desired', refusal);
  }

  /** Crossplane takes its label off what a pass omits. Without it, a Usage does not wait for its user to go. */
  private disown(usage: KubeObject): void {
    this.server.patch(usage, managerOf(this.xr), { metadata: { labels: { [compositeLabel]: null } } });
  }

  private apply(key: string, object: KubeObject): void {
    const error = attempt(() => {
      if (!object.metadata.namespace && this.server.kinds.isNamespaced(object)) throw missingNamespace();
      this.server.apply(managerOf(this.xr), object);
    });
    if (!error) return;
    const message = `cannot apply composed resource ${JSON.stringify(key)}: ${error.message}`;
    if (!error.invalid) throw new ReconcileError(message);
    this.invalid.set(key, message);
    this.warn('ComposeResources', message);
  }
}
