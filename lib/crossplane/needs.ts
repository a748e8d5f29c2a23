import { ApiObject, Lazy } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { crossplaneHolds, resourceName } from '../kubernetes/crossplane-kinds';
import { parsePackage, shortName } from '../kubernetes/package-reference';
import type { ManagedElsewhere } from '../manifests/managed-elsewhere';
import { type Derived, DerivedObjects } from './derived-objects';
import { Grants, RBAC_GROUP, type Verb } from './grants';
import type { KindName } from './kind';
import { mirrorConfigs } from './mirror';
import { PackageNeed } from './package-need';
import { Plane } from './plane';
import { KeyedRequests, Requests } from './requests';
import { reportRequirements } from './requirements-report';
import type { CrossplaneSettingsProps } from './settings-props';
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

/** The type of the construct metadata in which a plane's scope holds its Needs. */
const METADATA = 'cdk8s-crossplane/needs';

/** What a control plane must have for its constructs to work, and the objects that give it that. */
export class Needs {
  static of(scope: IConstruct): Needs {
    const plane = Plane.of(scope);
    const known: unknown = plane.scope.node.metadata.find(({ type }) => type === METADATA)?.data;
    return known instanceof Needs ? known : new Needs(plane);
  }

  readonly grants = new Grants();

  private readonly objects = new DerivedObjects();
  private readonly byKey = new Map<string, PackageNeed>();
  private readonly adopted = new Requests<CrossplaneSettingsProps>();
  private readonly managed = new KeyedRequests<KindName>();
  private readonly listeners = new Requests<(kind: KindName, user: IConstruct) => void>();
  private readonly sources = new Requests<() => Derived[]>();
  private readonly grantees = new Requests<true>();
  private readonly activators = new Requests<true>();
  private readonly watchers = new Requests<true>();

  private constructor(readonly plane: Plane) {
    plane.scope.node.addMetadata(METADATA, this);
    plane.scope.node.addValidation({
      validate: () => {
        // Nothing says when a construct is removed, and validation is the last chance to drop what only it needed.
        this.changed();
        return this.packages.flatMap((pkg) => pkg.validate());
      },
    });
    plane.managedElsewhere = () => this.managedElsewhere;
    reportRequirements(this);
  }

  get settings(): CrossplaneSettingsProps {
    return this.adopted.first?.value ?? {};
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

  /** Installs an exact package that serves some API groups, once. */
  providerPackage(scope: IConstruct, key: string, reference: string, groups: readonly string[]): PackageNeed {
    const provider = this.install(scope, 'Provider', key, reference);
    provider.serve(scope, groups);
    return provider;
  }

  /** Installs one service's provider of a family. */
  familyMember(scope: IConstruct, family: PackageNeed, key: string): void {
    this.install(scope, 'Provider', key, undefined, family);
  }

  /** A composition creates the kind. */
  compose(scope: IConstruct, kind: KindName): void {
    this.grant(scope, kind, [...READ, 'create', 'update', 'patch', 'delete']);
    this.grants.addDelegation(scope, kind);
  }

  /** A composition reads the kind. Core reads through an informer, so `get` is not enough. */
  lookUp(scope: IConstruct, kind: KindName): void {
    this.grant(scope, kind, READ);
  }

  /** The kind must exist on the control plane. It matters for managed kinds, which start inactive. */
  use(scope: IConstruct, kind: KindName): void {
    if (kind.category !== 'managed') return;
    const isNew = this.managed.add(scope, resourceName(kind), kind);
    for (const listener of this.listeners.values) listener(kind, scope);
    this.activateFrom(scope);
    if (isNew) this.changed();
  }

  /** Some XR composes watched Objects. */
  watchedObjects(scope: IConstruct): void {
    this.watchers.add(scope, true);
  }

  /** Calls back with each use of a managed kind, now and later. */
  onManagedKind(scope: IConstruct, listener: (kind: KindName, user: IConstruct) => void): void {
    this.listeners.add(scope, listener);
    for (const { by, value } of this.managed.all) listener(value, by);
  }

  /** Adds objects whose name or namespace depends on the settings. `source` is asked again when they change. */
  derive(scope: IConstruct, source: () => Derived[]): void {
    this.sources.add(scope, source);
    this.changed();
  }

  /** Offers the chart of `scope` for the activation policy, which the settings alone may call for. */
  activateFrom(scope: IConstruct): void {
    const isFirst = this.activators.first === undefined;
    this.activators.add(scope, true);
    if (isFirst) this.changed();
  }

  adopt(scope: IConstruct, settings: CrossplaneSettingsProps): void {
    this.adopted.add(scope, settings);
    this.changed();
  }

  /** Where Crossplane runs. Read it at synth. */
  get namespace(): string {
    return this.settings.namespace ?? 'crossplane-system';
  }

  get packages(): PackageNeed[] {
    return [...this.byKey.values()].filter((pkg) => pkg.isNeeded).sort((a, b) => (a.key < b.key ? -1 : 1));
  }

  get managedKinds(): KindName[] {
    return this.managed.entries.map(([, { value }]) => value);
  }

  get activations(): string[] {
    return [...new Set([...this.managed.keys, ...(this.settings.activate ?? [])])].sort();
  }

  get coreArgs(): string[] {
    // Without its flag, an Operation is accepted and never runs.
    const operations = this.plane.scope.node
      .findAll()
      .some((c) => c instanceof ApiObject && c.apiGroup === 'ops.crossplane.io' && Plane.of(c) === this.plane);
    return [
      ...(this.watchers.first ? [`--circuit-breaker-burst=${CIRCUIT_BREAKER_BURST}`] : []),
      ...(operations ? ['--enable-operations'] : []),
    ];
  }

  /** As tools need it: a package is also listed by the name of its object. */
  get managedElsewhere(): ManagedElsewhere {
    const { managedElsewhere = false } = this.settings;
    if (typeof managedElsewhere === 'boolean') return managedElsewhere || [];
    const packages = this.packages.filter((pkg) => pkg.managedElsewhere).map(({ name }) => name);
    return [...new Set([...managedElsewhere, ...packages])].sort();
  }

  isManagedElsewhere(part: string): boolean {
    const { managedElsewhere = false } = this.settings;
    return typeof managedElsewhere === 'boolean' ? managedElsewhere : managedElsewhere.includes(part);
  }

  /** Brings the derived objects up to date. They are few, and this runs only when they may have changed. */
  changed(): void {
    const sources = [...this.packages.map((pkg) => () => pkg.derive()), ...this.sources.values];
    const mirror = mirrorConfigs(this.settings.registry, this.packages);
    this.objects.replace([...sources.flatMap((source) => source()), ...mirror, ...this.role(), ...this.policy()]);
  }

  private install(scope: IConstruct, kind: PackageNeed['kind'], key: string, exact?: string, family?: PackageNeed) {
    const pkg = this.byKey.get(key) ?? new PackageNeed(this, kind, key, scope, family);
    this.byKey.set(key, pkg);
    pkg.use(scope, exact);
    return pkg;
  }

  private grant(scope: IConstruct, kind: KindName, verbs: readonly Verb[]): void {
    this.use(scope, kind);
    if (crossplaneHolds(kind)) return;
    this.grants.add(scope, kind, verbs);
    const isFirst = this.grantees.first === undefined;
    this.grantees.add(scope, true);
    if (isFirst) this.changed();
  }

  private role(): Derived[] {
    const neededBy = this.grantees.first?.by;
    if (!neededBy || this.isManagedElsewhere('rbac')) return [];
    const manifest = {
      apiVersion: `${RBAC_GROUP}/v1`,
      kind: 'ClusterRole',
      metadata: {
        name: `${NAME}:aggregate-to-crossplane`,
        labels: { 'rbac.crossplane.io/aggregate-to-crossplane': 'true' },
      },
      rules: Lazy.any({ produce: () => this.grants.rules }) as unknown,
    };
    return [{ neededBy, manifest }];
  }

  private policy(): Derived[] {
    const neededBy = this.activators.first?.by ?? this.packages[0]?.neededBy;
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
