import { contentOf, groupKind, type KubeObject, type Reference, referenceTo } from '../kubernetes/manifest';
import { equal, type Fields, mergePatch } from '../kubernetes/values';
import { InputError } from '../manifests/input-error';
import type { FieldProblem } from '../schema/field';
import { admitObject } from './admission';
import { hasGeneration, initialStatus } from './built-in-kinds';
import { keepDefaults, type Ownership, sum, takeOwnership } from './field-ownership';
import { uidOf } from './identity';
import type { Journal } from './journal';
import { Kinds } from './kinds';
import { ObjectIndex } from './object-index';
import { ReconcileError } from './reconcile-error';

const maxObjects = 200_000;
const foregroundFinalizer = 'foregroundDeletion';

/** Whether an object goes at once and what it owns follows, or it waits for what it owns. */
export type Cascade = 'background' | 'foreground';

/** The managers that only say what is there already. What they create may lack required fields, then and later. */
const fixtureManagers = ['test', 'stand-in', 'helm'];

interface Entry {
  readonly ownership: Ownership;
  /** The sum of the managers' fields, and the same after admission. */
  readonly written: KubeObject;
  readonly content: KubeObject;
}

/** What the API servers of one simulation share. */
export interface Surroundings {
  readonly journal: Journal;
  readonly now: string;
  /** Whether to let a problem with a built-in object pass. */
  readonly overlooks?: (message: string) => boolean;
}

/** One cluster's API server. Its methods throw a ReconcileError where the real one would answer with an error. */
export class ApiServer {
  readonly kinds = new Kinds();
  readonly index = new ObjectIndex();
  reachable = true;
  /** Stands in for admission webhooks on deletion. */
  beforeDelete?: (object: KubeObject, cascade: Cascade) => void;

  private readonly entries = new Map<string, Entry>();
  private readonly incarnations = new Map<string, number>();
  /** The finalizers of the controllers that are modelled. Any other is taken to be done at once. */
  private readonly holds = new Map<string, Set<string>>();
  /** The uids of the objects that no longer keep what they own: those gone, and those deleted in the foreground. */
  private readonly goneOwners = new Set<string | undefined>();
  /** The objects that wait for what they own to go. */
  private readonly waiting = new Set<string>();
  private garbage = new Map<string, Cascade>();
  private version = 0;

  constructor(
    private readonly surroundings: Surroundings,
    /** The name of the provider config that reaches it. The control plane has none. */
    readonly target?: string,
  ) {}

  idOf(reference: Reference): string {
    const namespace = this.kinds.isNamespaced(reference) === false ? '' : (reference.namespace ?? '');
    return `${groupKind(reference)}/${namespace}/${reference.name}`;
  }

  get(reference: Reference): KubeObject | undefined {
    return this.index.objects.get(this.idOf(reference));
  }

  /** Whether there was such an object, and is none now. */
  isGone(reference: Reference): boolean {
    return this.incarnations.has(this.idOf(reference)) && !this.get(reference);
  }

  /** Whether the garbage collector still keeps what an object owns. */
  keepsDependents({ metadata }: KubeObject): boolean {
    return !this.goneOwners.has(metadata.uid);
  }

  /** The fields that a manager last wrote, less those that another has taken since. */
  fieldsOf(reference: Reference, manager: string): Fields | undefined {
    return this.entries.get(this.idOf(reference))?.ownership.get(manager);
  }

  /** A forced server-side apply. `seed` gives a new object its uid and generation. */
  apply(manager: string, fields: KubeObject, seed?: Pick<KubeObject['metadata'], 'uid' | 'generation'>): KubeObject {
    const id = this.idOf(referenceTo(fields));
    const ownership = this.entries.get(id)?.ownership;
    const stored = this.index.objects.get(id);
    if (stored && equal(ownership?.get(manager), fields)) return stored;
    return this.write(id, takeOwnership(ownership, manager, fields), false, seed);
  }

  /** A JSON merge patch. It is `quiet` when it is a controller's bookkeeping. */
  patch(object: KubeObject, manager: string, patch: Fields, quiet = true): KubeObject {
    const id = this.idOf(referenceTo(object));
    const ownership = this.entries.get(id)?.ownership;
    if (!ownership) throw notFound(referenceTo(object));
    return this.write(id, takeOwnership(ownership, manager, mergePatch(ownership.get(manager), patch), patch), quiet);
  }

  setStatus(object: KubeObject, status: Fields): KubeObject {
    const id = this.idOf(referenceTo(object));
    const stored = this.index.objects.get(id);
    if (!stored) throw notFound(referenceTo(object));
    return equal(stored.status, status) ? stored : this.store(id, { ...stored, status }, true);
  }

  /** Changes how a stored object reads. It is no write: nothing is validated, and the generation stays. */
  reread(object: KubeObject, convert: (fields: Fields) => Fields, fill: (object: KubeObject) => KubeObject): void {
    const id = this.idOf(referenceTo(object));
    const owned = this.entries.get(id)?.ownership ?? [];
    const ownership = new Map(Array.from(owned, ([manager, fields]) => [manager, convert(fields)]));
    const read = fill(convert(object) as KubeObject);
    this.entries.set(id, { ownership, written: this.scoped(sum(ownership)), content: contentOf(read) });
    if (!equal(read, object)) this.store(id, read, true);
  }

  addFinalizer(object: KubeObject, finalizer: string): KubeObject {
    const id = this.idOf(referenceTo(object));
    const holds = this.holds.get(id) ?? new Set();
    if (holds.has(finalizer)) return object;
    this.holds.set(id, holds.add(finalizer));
    return this.patch(object, finalizer, { metadata: { finalizers: [finalizer] } });
  }

  removeFinalizer(object: KubeObject, finalizer: string): void {
    const id = this.idOf(referenceTo(object));
    const holds = this.holds.get(id);
    if (!holds?.delete(finalizer)) return;
    if (holds.size === 0 && object.metadata.deletionTimestamp) this.remove(id, object);
    else this.patch(object, finalizer, { metadata: { finalizers: [] } });
  }

  delete(reference: Reference, cascade: Cascade = 'background'): void {
    const id = this.idOf(reference);
    const found = this.index.objects.get(id);
    if (!found || found.metadata.deletionTimestamp) return;
    this.beforeDelete?.(found, cascade);
    if (cascade === 'foreground') {
      this.addFinalizer(found, foregroundFinalizer);
      this.waiting.add(id);
      this.abandonDependents(found, cascade);
    }
    const object = this.index.objects.get(id) ?? found;
    if (!this.holds.get(id)?.size) {
      this.remove(id, object);
      return;
    }
    const { generation } = object.metadata;
    const marks = { deletionTimestamp: this.surroundings.now, ...(generation && { generation: generation + 1 }) };
    this.store(id, { ...object, metadata: { ...object.metadata, ...marks } }, true);
  }

  /** Deletes what has lost all its owners, or its namespace. What a webhook protects is tried again the next time. */
  collectGarbage(onRefused: (object: KubeObject, error: ReconcileError) => void): void {
    const refused = new Map<string, Cascade>();
    for (const [id, cascade] of this.garbage) {
      const object = this.index.objects.get(id);
      try {
        if (object) this.delete(referenceTo(object), cascade);
      } catch (error) {
        if (!(error instanceof ReconcileError) || !object) throw error;
        refused.set(id, cascade);
        onRefused(object, error);
      }
    }
    this.garbage = refused;

    for (const id of [...this.waiting].reverse()) {
      const owner = this.index.objects.get(id);
      if (owner && this.abandonedBy(owner).some((dependent) => blocks(dependent, owner))) continue;
      this.waiting.delete(id);
      if (owner) this.removeFinalizer(owner, foregroundFinalizer);
    }
  }

  private write(id: string, ownership: Ownership, quiet: boolean, seed?: { uid?: string; generation?: number }) {
    const [entry, stored] = [this.entries.get(id), this.index.objects.get(id)];
    const written = this.scoped(sum(ownership));
    const whole = entry ? (keepDefaults(written, entry.content, entry.written) as KubeObject) : written;
    const isFixture = fixtureManagers.some((manager) => ownership.has(manager));
    const isOverlooked = ({ incomplete, message }: FieldProblem) =>
      (isFixture && incomplete === true) || this.surroundings.overlooks?.(message) === true;
    const { object, unchecked } = admitObject(this.kinds, whole, entry?.content, isOverlooked);
    for (const check of unchecked) this.surroundings.journal.warn(object, 'Simulator', `Not checked: ${check}`);
    const content = contentOf(object);
    this.entries.set(id, { ownership, written, content });
    if (!entry || !stored) return this.create(id, content, seed);
    if (equal(content, entry.content)) return stored;

    const { uid, creationTimestamp, deletionTimestamp, generation } = stored.metadata;
    const metadata = {
      ...content.metadata,
      uid,
      creationTimestamp,
      ...(deletionTimestamp && { deletionTimestamp }),
      ...(generation && { generation: generation + (equal(counted(content), counted(entry.content)) ? 0 : 1) }),
    };
    return this.store(id, { ...content, metadata, ...(stored.status && { status: stored.status }) }, quiet);
  }

  private scoped(object: KubeObject): KubeObject {
    const { namespace, ...metadata } = object.metadata;
    return namespace !== undefined && this.kinds.isNamespaced(object) === false ? { ...object, metadata } : object;
  }

  private create(id: string, content: KubeObject, seed: { uid?: string; generation?: number } = {}): KubeObject {
    if (this.index.objects.size >= maxObjects) {
      throw new InputError(
        `A simulated cluster holds at most ${maxObjects} objects, and ${id} is one too many. ` +
          'Look for a composition that composes without end, or simulate fewer XRs at once.',
      );
    }
    const incarnation = this.incarnations.get(id) ?? 0;
    this.incarnations.set(id, incarnation + 1);
    const metadata = {
      ...content.metadata,
      uid: seed.uid ?? uidOf(referenceTo(content), `${this.target ?? ''}${incarnation || ''}`),
      creationTimestamp: this.surroundings.now,
      ...(hasGeneration(content) && { generation: seed.generation ?? 1 }),
    };
    const status = initialStatus(content);
    return this.store(id, { ...content, metadata, ...(status && { status }) }, false);
  }

  private store(id: string, object: KubeObject, quiet: boolean): KubeObject {
    const after = { ...object, metadata: { ...object.metadata, resourceVersion: String(++this.version) } };
    this.surroundings.journal.writes.push({ target: this.target, before: this.index.objects.get(id), after, quiet });
    this.index.set(id, after);
    return after;
  }

  private remove(id: string, object: KubeObject): void {
    this.surroundings.journal.writes.push({ target: this.target, before: object, after: undefined, quiet: false });
    this.index.set(id, undefined);
    this.entries.delete(id);
    this.holds.delete(id);
    this.garbage.delete(id);
    this.abandonDependents(object, 'background');
    const contents = groupKind(object) === 'Namespace' ? this.index.inNamespace(object.metadata.name) : [];
    for (const content of contents) this.garbage.set(this.idOf(referenceTo(content)), 'background');
  }

  private abandonDependents(owner: KubeObject, cascade: Cascade): void {
    this.goneOwners.add(owner.metadata.uid);
    for (const dependent of this.abandonedBy(owner)) this.garbage.set(this.idOf(referenceTo(dependent)), cascade);
  }

  /** What an object owns and no other owner keeps. */
  private abandonedBy(owner: KubeObject): KubeObject[] {
    return this.index
      .ownedBy(owner.metadata.uid)
      .filter(({ metadata }) => metadata.ownerReferences?.every(({ uid }) => this.goneOwners.has(uid)));
  }
}

function blocks({ metadata }: KubeObject, owner: KubeObject): boolean {
  return metadata.ownerReferences?.some((one) => one.uid === owner.metadata.uid && one.blockOwnerDeletion) ?? false;
}

/** The part of an object whose change makes a new generation. A Deployment counts its annotations too. */
function counted({ metadata, ...object }: KubeObject): unknown {
  return [object, groupKind(object) === 'Deployment.apps' ? metadata.annotations : undefined];
}

export function missingNamespace(): ReconcileError {
  return new ReconcileError('an empty namespace may not be set when a resource name is provided');
}

export function notFound(reference: Reference): ReconcileError {
  return new ReconcileError(`${groupKind(reference)} "${reference.name}" not found`);
}
