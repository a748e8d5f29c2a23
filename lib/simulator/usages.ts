import { available, withConditions } from '../kubernetes/conditions';
import { compositeLabel } from '../kubernetes/crossplane-kinds';
import { controllerOf, type KubeObject, type Reference, referenceTo, type TypeName } from '../kubernetes/manifest';
import { sortBy } from '../kubernetes/values';
import { type ApiServer, type Cascade, notFound } from './api-server';
import type { PlaneState } from './plane-state';
import { attempt, ReconcileError, wrapped } from './reconcile-error';

const finalizer = 'usage.apiextensions.crossplane.io';
const inUseLabel = 'crossplane.io/in-use';
const attemptAnnotation = 'usage.crossplane.io/deletion-attempt-with-policy';
const detailsAnnotation = 'crossplane.io/usage-details';
const manager = 'usage-controller';

interface UsageSide extends TypeName {
  readonly resourceRef?: { readonly name?: string; readonly namespace?: string };
  readonly resourceSelector?: {
    readonly matchLabels?: Readonly<Record<string, string>>;
    readonly matchControllerRef?: boolean;
    readonly namespace?: string;
  };
}

interface UsageSpec {
  readonly of?: UsageSide;
  readonly by?: UsageSide;
  readonly reason?: string;
  readonly replayDeletion?: boolean;
}

const specOf = (usage: KubeObject): UsageSpec => usage.spec ?? {};

function partyOf(usage: KubeObject, side: 'of' | 'by'): Reference | undefined {
  const party = specOf(usage)[side];
  if (!party?.resourceRef?.name) return undefined;
  const { name, namespace = usage.metadata.namespace } = party.resourceRef;
  return { apiVersion: party.apiVersion, kind: party.kind, name, namespace };
}

function details(usage: KubeObject): string {
  const { of, by, reason } = specOf(usage);
  if (reason) return reason;
  if (!of || !by) return 'undefined';
  const named = ({ kind, resourceRef }: UsageSide) => `${kind}/${resourceRef?.name ?? ''}`;
  const namespace = of.resourceRef?.namespace;
  return `${named(by)} uses ${named(of)}${namespace ? ` in namespace ${namespace}` : ''}`;
}

/** Crossplane's Usage controller, and the webhook that refuses to delete what is in use. */
export class Usages {
  private readonly server: ApiServer;
  /** The Usages of each used resource, all by id. */
  private readonly users = new Map<string, Set<string>>();

  constructor(private readonly plane: PlaneState) {
    this.server = plane.server;
  }

  guard(object: KubeObject, cascade: Cascade): void {
    const usages = this.usagesOf(object);
    const [first] = usages;
    if (!first || object.metadata.labels?.[inUseLabel] !== 'true') return;
    const policy = cascade === 'foreground' ? 'Foreground' : 'Background';
    this.server.patch(object, manager, { metadata: { annotations: { [attemptAnnotation]: policy } } });
    const { name, namespace } = first.metadata;
    const by = partyOf(first, 'by');
    const which = `*v1beta1.${first.kind} "${name}"${namespace ? ` (in namespace "${namespace}")` : ''}`;
    const why = by ? `by resource ${by.kind}/${by.name}` : `with reason: ${JSON.stringify(specOf(first).reason)}`;
    const denial = 'admission webhook "nousages.protection.crossplane.io" denied the request';
    throw new ReconcileError(
      `${denial}: This resource is in-use by ${usages.length} usage(s), including the ${which} ${why}.`,
    );
  }

  reconcile(usage: KubeObject): void {
    const error = attempt(() => (usage.metadata.deletionTimestamp ? this.release(usage) : this.protect(usage)));
    if (error) this.plane.journal.warn(usage, 'ReconcileUsage', error.message);
  }

  /** A Usage that puts a cluster-scoped resource in a namespace, as it does by default, is not found. */
  private usagesOf(used: KubeObject): KubeObject[] {
    const id = this.server.idOf(referenceTo(used));
    return [...(this.users.get(id) ?? [])].flatMap((usageId) => {
      const usage = this.server.index.objects.get(usageId);
      const of = usage && partyOf(usage, 'of');
      const isSamePlace = (of?.namespace ?? '') === (used.metadata.namespace ?? '');
      return of && isSamePlace && this.server.idOf(of) === id ? [usage] : [];
    });
  }

  private protect(given: KubeObject): void {
    let usage = this.server.addFinalizer(this.resolve(this.resolve(given, 'of'), 'by'), finalizer);
    usage = this.server.patch(usage, manager, { metadata: { annotations: { [detailsAnnotation]: details(usage) } } });
    const used = this.find(usage, 'of');
    if (!used) return;
    const id = this.server.idOf(referenceTo(used));
    this.users.set(id, (this.users.get(id) ?? new Set<string>()).add(this.server.idOf(referenceTo(usage))));
    if (used.metadata.labels?.[inUseLabel] !== 'true') {
      this.server.patch(used, manager, { metadata: { labels: { [inUseLabel]: 'true' } } });
    }
    const user = this.find(usage, 'by');
    if (user && !usage.metadata.ownerReferences?.some(({ uid }) => uid === user.metadata.uid)) {
      const owner = { apiVersion: user.apiVersion, kind: user.kind, name: user.metadata.name, uid: user.metadata.uid };
      usage = this.server.patch(usage, manager, { metadata: { ownerReferences: [owner] } });
    }
    const ready = { ...available, observedGeneration: usage.metadata.generation };
    this.server.setStatus(usage, withConditions(usage.status, this.plane.now, [ready]));
  }

  private find(usage: KubeObject, side: 'of' | 'by'): KubeObject | undefined {
    const reference = partyOf(usage, side);
    const found = reference && this.server.get(reference);
    if (reference && !found) throw wrapped(`cannot get ${side === 'of' ? 'used' : 'using'}`, notFound(reference));
    return found;
  }

  private resolve(usage: KubeObject, side: 'of' | 'by'): KubeObject {
    const party = specOf(usage)[side];
    if (!party || party.resourceRef?.name) return usage;
    const { matchLabels: labels, matchControllerRef, namespace } = party.resourceSelector ?? {};
    const matches = this.server.index
      .find(party, { labels, namespace: namespace ?? usage.metadata.namespace })
      .filter((object) => !matchControllerRef || controllerOf(object)?.uid === controllerOf(usage)?.uid);
    const [match] = sortBy(matches, ({ metadata }) => metadata.name);
    if (!match) {
      const cause = `no "${party.kind}" found matching labels: ${JSON.stringify(labels ?? {})}`;
      throw new ReconcileError(
        `cannot resolve selectors: cannot resolve selector at "spec.${side}.resourceSelector": ${cause}`,
      );
    }
    const resourceRef = { name: match.metadata.name, ...(namespace && { namespace }) };
    return this.server.patch(usage, manager, { spec: { [side]: { resourceRef } } });
  }

  /** A composed Usage outlasts its user, which is what orders the deletion of an XR's resources. */
  private release(usage: KubeObject): void {
    const [of, by] = [partyOf(usage, 'of'), partyOf(usage, 'by')];
    if (by && usage.metadata.labels?.[compositeLabel] && this.server.get(by)) return;
    this.server.removeFinalizer(usage, finalizer);
    const used = of && this.server.get(of);
    if (!used || this.usagesOf(used).length > 0) return;
    this.server.patch(used, manager, { metadata: { labels: { [inUseLabel]: null } } });
    const attempted = used.metadata.annotations?.[attemptAnnotation];
    if (!specOf(usage).replayDeletion || !attempted) return;
    this.server.delete(of, attempted === 'Foreground' ? 'foreground' : 'background');
  }
}
