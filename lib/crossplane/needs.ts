import { ApiObject, Lazy } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { type Derived, DerivedObjects } from './derived-objects';
import { crossplaneHolds, Grants, RBAC_GROUP, resourceName, type Verb } from './grants';
import type { KindName } from './kind';
import { PackageNeed } from './package-need';
import { parsePackage, shortName } from './package-reference';
import { Plane } from './plane';
import { reportRequirements } from './requirements-report';
import type { CrossplaneSettingsProps } from './settings';
import { CIRCUIT_BREAKER_BURST } from './tuning';
import type { DefaultPackage } from './versions';

export type FunctionChoice =
  | 'go-templating'
  | 'auto-ready'
  | 'environment-configs'
  | 'extra-resources'
  | 'patch-and-transform'
  | 'kcl'
  | { readonly package: string };

/** Names the ClusterRole and the activation policy. */
const NAME = 'cdk8s-crossplane';
const READ: readonly Verb[] = ['get', 'list', 'watch'];

const all = new WeakMap<Plane, Needs>();

/** What a control plane must have for its constructs to work, and the objects that give it that. */
export class Needs {
  static of(scope: IConstruct): Needs {
    const plane = Plane.of(scope);
    const needs = all.get(plane) ?? new Needs(plane);
    all.set(plane, needs);
    return needs;
  }

  settings: CrossplaneSettingsProps = {};
  readonly grants = new Grants();

  private readonly objects = new DerivedObjects();
  private readonly byKey = new Map<string, PackageNeed>();
  private readonly managed = new Map<string, KindName>();
  private readonly listeners: ((kind: KindName) => void)[] = [];
  private readonly sources: (() => Derived[])[] = [];
  private grantedBy?: IConstruct;
  private activatedBy?: IConstruct;
  private watched = false;

  private constructor(readonly plane: Plane) {
    plane.scope.node.addValidation({ validate: () => this.packages.flatMap((pkg) => pkg.validate()) });
    reportRequirements(this);
  }

  /** Installs a function, once. Read the handle's `name` at synth. */
  function(scope: IConstruct, choice: FunctionChoice): PackageNeed {
    if (typeof choice === 'string') return this.install(scope, 'Function', `function-${choice}`);
    return this.install(scope, 'Function', shortName(parsePackage(scope, choice.package)), choice.package);
  }

  /** Installs a provider, once. */
  provider(scope: IConstruct, key: Extract<DefaultPackage, `provider-${string}`>): PackageNeed {
    return this.install(scope, 'Provider', key);
  }

  /** Installs one service's provider of a family. */
  familyMember(family: PackageNeed, key: string): void {
    this.install(family.neededBy, 'Provider', key, undefined, family);
  }

  /** A composition creates the kind. */
  compose(scope: IConstruct, kind: KindName): void {
    this.grant(scope, kind, [...READ, 'create', 'update', 'patch', 'delete']);
    this.grants.addDelegation(kind);
  }

  /** A composition reads the kind. Core reads through an informer, so `get` is not enough. */
  lookUp(scope: IConstruct, kind: KindName): void {
    this.grant(scope, kind, READ);
  }

  /** The kind must exist on the control plane. It matters for managed kinds, which start inactive. */
  use(scope: IConstruct, kind: KindName): void {
    if (kind.category !== 'managed' || this.managed.has(resourceName(kind))) return;
    this.managed.set(resourceName(kind), kind);
    for (const listener of this.listeners) listener(kind);
    if (this.managed.size === 1) this.activateFrom(scope);
  }

  /** Some XR composes watched Objects. */
  watchedObjects(): void {
    this.watched = true;
  }

  /** Calls back with each managed kind in use, now and later. */
  onManagedKind(listener: (kind: KindName) => void): void {
    this.listeners.push(listener);
    for (const kind of this.managed.values()) listener(kind);
  }

  /** Adds objects whose name or namespace depends on the settings. `source` is asked again when they change. */
  derive(source: () => Derived[]): void {
    this.sources.push(source);
    this.changed();
  }

  /** Offers the chart of `scope` for the activation policy, which the settings alone may call for. */
  activateFrom(scope: IConstruct): void {
    this.activatedBy ??= scope;
    this.changed();
  }

  adopt(settings: CrossplaneSettingsProps): void {
    this.settings = settings;
    this.changed();
  }

  /** Where Crossplane runs. Read it at synth. */
  get namespace(): string {
    return this.settings.namespace ?? 'crossplane-system';
  }

  get packages(): PackageNeed[] {
    return [...this.byKey.values()].sort((a, b) => (a.key < b.key ? -1 : 1));
  }

  get managedKinds(): KindName[] {
    return [...this.managed.values()];
  }

  get activations(): string[] {
    return [...new Set([...this.managed.keys(), ...(this.settings.activate ?? [])])].sort();
  }

  get coreArgs(): string[] {
    // Without its flag, an Operation is accepted and never runs.
    const operations = this.plane.scope.node
      .findAll()
      .some((c) => c instanceof ApiObject && c.apiGroup === 'ops.crossplane.io' && Plane.of(c) === this.plane);
    return [
      ...(this.watched ? [`--circuit-breaker-burst=${CIRCUIT_BREAKER_BURST}`] : []),
      ...(operations ? ['--enable-operations'] : []),
    ];
  }

  isManagedElsewhere(part: string): boolean {
    const { managedElsewhere = false } = this.settings;
    return typeof managedElsewhere === 'boolean' ? managedElsewhere : managedElsewhere.includes(part);
  }

  /** Brings the derived objects up to date. They are few, and this runs only when their set or their names change. */
  changed(): void {
    const sources = [...this.packages.map((pkg) => () => pkg.derive()), ...this.sources];
    this.objects.replace([...sources.flatMap((source) => source()), ...this.role(), ...this.policy()]);
  }

  private install(scope: IConstruct, kind: PackageNeed['kind'], key: string, exact?: string, family?: PackageNeed) {
    const known = this.byKey.get(key);
    const pkg = known ?? new PackageNeed(this, kind, key, scope, family);
    this.byKey.set(key, pkg);
    if (exact !== undefined) pkg.request(scope, exact);
    else if (!known) this.changed();
    return pkg;
  }

  private grant(scope: IConstruct, kind: KindName, verbs: readonly Verb[]): void {
    this.use(scope, kind);
    if (crossplaneHolds(kind)) return;
    this.grants.add(kind, verbs);
    if (this.grantedBy) return;
    this.grantedBy = scope;
    this.changed();
  }

  private role(): Derived[] {
    if (!this.grantedBy || this.isManagedElsewhere('rbac')) return [];
    const manifest = {
      apiVersion: `${RBAC_GROUP}/v1`,
      kind: 'ClusterRole',
      metadata: {
        name: `${NAME}:aggregate-to-crossplane`,
        labels: { 'rbac.crossplane.io/aggregate-to-crossplane': 'true' },
      },
      rules: Lazy.any({ produce: () => this.grants.rules }) as unknown,
    };
    return [{ neededBy: this.grantedBy, manifest }];
  }

  private policy(): Derived[] {
    const neededBy = this.activatedBy ?? this.packages[0]?.neededBy;
    if (!neededBy || this.activations.length === 0 || this.isManagedElsewhere('activation')) return [];
    const manifest = {
      apiVersion: 'apiextensions.crossplane.io/v1alpha1',
      kind: 'ManagedResourceActivationPolicy',
      metadata: { name: NAME },
      spec: { activate: Lazy.any({ produce: () => this.activations }) as unknown },
    };
    return [{ neededBy, manifest }];
  }
}
