import type { IConstruct } from 'constructs';
import { Function as CompositionFunction } from '../../imports/function-pkg.crossplane.io';
import { Provider } from '../../imports/provider-pkg.crossplane.io';
import { dependencyName, type PackageReference, parsePackage, printPackage } from '../kubernetes/package-reference';
import type { Derived } from './derived-objects';
import { KeyedRequests, Requests } from './requests';
import { Runtime, type RuntimeSettings } from './runtime';
import type { CrossplaneSettingsProps, PackageSettings } from './settings-props';
import { type DefaultPackage, PACKAGE_VERSIONS, REGISTRY } from './versions';

/** What a package needs of its control plane's `Needs`. */
interface Owner {
  readonly settings: CrossplaneSettingsProps;
  readonly namespace: string;
  isManagedElsewhere(part: string): boolean;
  changed(): void;
}

/** A function or provider that a control plane needs. Read its properties at synth: settings may come later. */
export class PackageNeed {
  readonly runtime: Runtime;
  private readonly users = new Requests<true>();
  /** The exact packages that are asked for in place of the default. */
  private readonly requested = new KeyedRequests<true>();
  private readonly served = new Requests<readonly string[]>();

  constructor(
    private readonly owner: Owner,
    readonly kind: 'Function' | 'Provider',
    /** The last part of its repository. */
    readonly key: string,
    private readonly firstUser: IConstruct,
    /** The family whose version and pod settings it shares. */
    private readonly family?: PackageNeed,
  ) {
    this.runtime = family?.runtime ?? new Runtime(key.replace('provider-family-', 'provider-').replaceAll('_', '-'));
  }

  /** Whether a construct that is still in the app needs it. */
  get isNeeded(): boolean {
    return this.users.first !== undefined && (this.family?.isNeeded ?? true);
  }

  /** The construct whose chart it goes in. */
  get neededBy(): IConstruct {
    return this.family?.neededBy ?? this.users.first?.by ?? this.firstUser;
  }

  /** The name of the Function or Provider object. */
  get name(): string {
    // Service providers depend on their family, which is installed a second time if it is not under this name.
    const byDefault = this.key.startsWith('provider-family-') ? dependencyName(this.installed) : this.key;
    return this.team.name ?? byDefault.replaceAll('_', '-');
  }

  /** What its Function or Provider names. */
  get installed(): PackageReference {
    const { named } = this;
    const base = named === undefined ? this.byDefault() : parsePackage(this.neededBy, named);
    return { ...base, version: this.team.version ?? base.version };
  }

  /** Where it is pulled from: the mirror, unless the app names the package or its family. */
  get reference(): PackageReference {
    const { installed } = this;
    const { registry } = this.owner.settings;
    if (registry === undefined || (this.named ?? this.family?.named) !== undefined) return installed;
    return { ...installed, repository: `${registry}/${this.key}` };
  }

  get managedElsewhere(): boolean {
    return this.owner.isManagedElsewhere(this.key) || (this.family?.managedElsewhere ?? false);
  }

  /** The API groups that it is said to serve. */
  get groups(): string[] {
    return this.served.values.flat();
  }

  /** The pod settings in force. */
  get pod(): ReturnType<Runtime['resolve']> {
    return this.runtime.resolve(this.neededBy, (this.family ?? this).team);
  }

  /** Adds to what the package's pod runs with. */
  configure(scope: IConstruct, settings: RuntimeSettings): void {
    if (this.runtime.add(scope, settings)) this.owner.changed();
  }

  serve(scope: IConstruct, groups: readonly string[]): void {
    this.served.add(scope, groups);
  }

  /** Records that `scope` needs it, and perhaps an exact package in place of the default. */
  use(scope: IConstruct, exact?: string): void {
    const wasNeeded = this.isNeeded;
    this.users.add(scope, true);
    const isNewReference = exact !== undefined && this.requested.add(scope, exact, true);
    if (!wasNeeded || isNewReference) this.owner.changed();
  }

  validate(): string[] {
    const { name: _name, package: chosen, ...shared } = this.team;
    if (this.family && Object.keys(shared).length > 0) {
      return [`${this.key} shares its version and pod settings with its family. Set them on "${this.family.key}".`];
    }
    if (this.requested.keys.length < 2 || chosen !== undefined || shared.version !== undefined) return [];
    const wishes = this.requested.entries.map(([reference, { by }]) => `${reference} (${by.node.path})`).sort();
    return [
      `A control plane runs one ${this.key}, but ${wishes.join(' and ')} are asked for. ` +
        'Use one of them, or choose in CrossplaneSettings.packages.',
    ];
  }

  derive(): Derived[] {
    if (this.managedElsewhere) return [];
    const { neededBy, team } = this.family ?? this;
    const runtime = this.runtime.manifests(neededBy, this.owner.namespace, team);
    const pkg = (this.kind === 'Function' ? CompositionFunction : Provider).manifest({
      metadata: { name: this.name },
      spec: {
        package: printPackage(this.installed),
        packagePullSecrets: this.owner.settings.pullSecrets?.map((name) => ({ name })),
        runtimeConfigRef: runtime.length > 0 ? { name: this.runtime.name } : undefined,
      },
    }) as Derived['manifest'];
    return [pkg, ...(this.family ? [] : runtime)].map((manifest) => ({ neededBy, manifest }));
  }

  private get team(): PackageSettings {
    return this.owner.settings.packages?.[this.key] ?? {};
  }

  private get named(): string | undefined {
    return this.team.package ?? this.requested.keys.sort()[0];
  }

  private byDefault(): PackageReference {
    if (this.family) {
      const { repository, version } = this.family.installed;
      return { repository: repository.replace(/[^/]+$/, this.key), version };
    }
    return { repository: `${REGISTRY}/${this.key}`, version: PACKAGE_VERSIONS[this.key as DefaultPackage] };
  }
}
