import { Construct } from 'constructs';
import { expr } from '../expr/facade';
import { call, type Ledger, type Node, type ObjectNode, ref } from '../expr/node';
import type { Expr, Input, SecretText } from '../expr/types';
import { segments } from '../kubernetes/field-path';
import { type Dependable, entriesOf, entryOf, readyOf, register } from './dependable';
import { checkBody } from './manifest-rules';
import type { ManifestMetadata, Observed, ManifestPatch } from './manifest-types';
import { isNamedAhead, type ResourceEntry, rootFor } from './model';
import { withCreatedValue } from './own-fields';
import { applyPatch } from './patch';
import { type Placement, placementOf } from './placement';
import { claimGenerated, isSecretKind, secretPaths, storedValue } from './secrets';
import { addRenewal, addRestart } from './triggers';
import { addUsage } from './usage';

export interface DependOptions {
  /**
   * Also composes a Usage, so that the dependency is not deleted until this resource is gone.
   *
   * @default false
   */
  readonly orderDeletion?: boolean;
}

/** Something that a composition creates, in the control plane or on a target. */
export abstract class ComposedResource<TBody = unknown, TStatus = unknown> extends Construct implements Dependable {
  private recorded?: ResourceEntry;

  /** @internal */
  protected _record(
    entry: ResourceEntry,
    options: DependOptions & Partial<Record<'dependsOn' | 'updateAfter', readonly Dependable[]>>,
  ): void {
    this.recorded = entry;
    register(this, entry);
    for (const dependency of options.dependsOn ?? []) this.addDependency(dependency, options);
    for (const dependency of options.updateAfter ?? []) this.addUpdateDependency(dependency);
  }

  /** The object as it was last seen. Whatever reads a field of it waits until the field is there. */
  get observed(): Expr<Observed<TBody, TStatus>> {
    return expr(this.read([]));
  }

  /**
   * The object as it was last seen, or absent if there is none. Prefer `observed`. With `lastSeen`, nothing waits for
   * the value or remembers it, and a change in it does not run a Job again. So a resource whose `when` or loop reads it
   * is deleted as soon as the value is gone.
   */
  get lastSeen(): Expr<Observed<TBody, TStatus> | undefined> {
    const { entry, ledger } = this;
    if (entry.replaceOnChange || entry.previousKeys.length > 0) {
      throw new Error(
        `${this.node.path}: lastSeen needs a resource that has only ever had one key, so it cannot be used with ` +
          'previousKeys or replaceOnChange. Read observed instead.',
      );
    }
    const label = `${entry.key}.lastSeen`;
    const root = rootFor(
      { part: 'lastSeen', entry },
      { kind: 'state', label, isSecret: secretPaths(entry.kind), ledger },
    );
    return expr(ref(root, [], 'optional'));
  }

  /** The name that the object has or will have. */
  get name(): Expr<string> {
    const { entry } = this;
    if (!isNamedAhead(entry)) return expr(this.read(['metadata', 'name']));
    const root = rootFor({ part: 'name', entry }, { kind: 'state', label: `${entry.key}.name`, ledger: this.ledger });
    return expr(ref(root, [], 'never', { type: 'string' }));
  }

  /** Whether it is working now, for status and conditions. To make another resource wait for it, use `dependsOn`. */
  get ready(): Expr<boolean> {
    return readyOf(this.entry, this.placement.model);
  }

  /** One value of this Secret. */
  secretValue(key: string): Expr<SecretText> {
    if (isSecretKind(this.entry.kind) && (this.entry.carrier?.updates ?? true))
      return expr(storedValue(this.entry, key));
    throw new Error(
      `${this.node.path}: secretValue() reads a Secret that this composition writes. ` +
        "For a managed resource use connectionDetail(); the provider hides an observed Secret's values.",
    );
  }

  /** One of the values that this resource writes to its `writeConnectionSecretToRef`. */
  connectionDetail(key: string): Expr<SecretText> {
    const { entry } = this;
    const spec = entry.body.fields.get('spec');
    if (
      entry.carrier ||
      spec === undefined ||
      (spec.kind === 'object' && !spec.fields.has('writeConnectionSecretToRef'))
    ) {
      throw new Error(
        `${this.node.path}: Crossplane passes on connection details only from a resource in the control plane that ` +
          'has spec.writeConnectionSecretToRef. Set that to a name, such as str`${metadata.name}-connection`.',
      );
    }
    const label = `${entry.key}.connectionDetails`;
    const root = rootFor(
      { part: 'details', entry },
      { kind: 'input', label, isSecret: () => true, ledger: this.ledger },
    );
    return expr(call('fromBase64', ref(root, [key], 'waits')));
  }

  /**
   * Does not create this resource until the dependency is ready. Once created, it stays even if the dependency fails.
   */
  addDependency(dependency: Dependable, { orderDeletion = false }: DependOptions = {}): void {
    const other = entryOf(dependency, this.node.path);
    this.entry.dependsOn.push(...entriesOf(dependency, this.node.path));
    this.placement.touch();
    if (orderDeletion) addUsage(this, this.placement, this.entry, other);
  }

  /**
   * Neither creates nor changes this resource until the dependency is working. It does what the `updateAfter` option
   * does.
   */
  addUpdateDependency(dependency: Dependable): void {
    this.entry.updateAfter.push(...entriesOf(dependency, this.node.path));
    this.placement.touch();
  }

  /**
   * Restarts the pods of a Deployment, StatefulSet or DaemonSet when one of the given values changes, even while other
   * updates to it are held back. A value that is absent, or has not been observed yet, counts as unchanged.
   */
  restartOn(values: Input<Readonly<Record<string, string>>>): void {
    addRestart(this.entry, values);
    this.placement.touch();
  }

  /**
   * Generates this Secret's `generateSecret()` values again when the given value changes. An absent value counts as
   * unchanged.
   */
  renewOn(value: Input<string | undefined>): void {
    addRenewal(this.entry, value);
    this.placement.touch();
  }

  /**
   * Makes a field keep the value that the resource was created with. Use it for a field that Kubernetes refuses to
   * update.
   *
   * @param path - Such as `spec.volumeClaimTemplates[0].spec.resources.requests.storage`.
   */
  keepAsCreated(path: string): void {
    const { entry } = this;
    if (withCreatedValue(entry.body, segments(path), []) === entry.body || isSecretKind(entry.kind)) {
      throw new Error(
        `${this.node.path}: ${path} cannot be kept as created. ` +
          'Name a field that is written out in the manifest of a resource other than a Secret.',
      );
    }
    entry.keptAsCreated.push(path);
    this.placement.touch();
  }

  /**
   * Changes a part of the manifest. Objects and maps merge. An item of a list merges into the item with the same
   * `name`, or else is added. `null` removes a field, and an absent value changes nothing.
   */
  patch(changes: ManifestPatch<TBody & { metadata?: Pick<ManifestMetadata, 'labels' | 'annotations'> }>): void {
    const { entry } = this;
    const body = applyPatch(entry.body, changes) as ObjectNode;
    const metadata = body.fields.get('metadata');
    if (
      metadata?.kind !== 'object' ||
      ['name', 'namespace'].some((key) => metadata.fields.get(key)?.kind !== 'absent')
    ) {
      throw new Error(
        `${this.node.path}: a patch cannot change the name or namespace. Patch metadata.labels or metadata.annotations.`,
      );
    }
    checkBody(entry.kind, body, this.node.path);
    entry.body = body;
    claimGenerated(entry);
    this.placement.touch();
  }

  private read(path: readonly string[]): Node {
    const { entry } = this;
    const isSecret = secretPaths(entry.kind);
    return ref(
      rootFor({ part: 'observed', entry }, { kind: 'input', label: entry.key, isSecret, ledger: this.ledger }),
      path,
      'waits',
    );
  }

  private get ledger(): Ledger | undefined {
    return this.placement.model.xr.ledger;
  }

  private get placement(): Placement {
    return placementOf(this);
  }

  private get entry(): ResourceEntry {
    if (this.recorded) return this.recorded;
    throw new Error(
      `${this.node.path}: this is in a Chart, where nothing runs that could read or change it. Move it into a Composition.`,
    );
  }
}
