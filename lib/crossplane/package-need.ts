import type { IConstruct } from 'constructs';
import { Function as CompositionFunction } from '../../imports/function-pkg.crossplane.io';
import { Provider } from '../../imports/provider-pkg.crossplane.io';
import type { Derived } from './derived-objects';
import { dependencyName, type PackageReference, parsePackage, printPackage } from './package-reference';
import { Runtime, type RuntimeSettings } from './runtime';
import type { CrossplaneSettingsProps, PackageSettings } from './settings';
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
  private readonly requested = new Map<string, IConstruct>();

  constructor(
    private readonly owner: Owner,
    readonly kind: 'Function' | 'Provider',
    /** The last part of its repository. */
    readonly key: string,
    readonly neededBy: IConstruct,
    /** The family whose version and pod settings it shares. */
    private readonly family?: PackageNeed,
  ) {
    this.runtime = family?.runtime ?? new Runtime(key.replace('provider-family-', 'provider-').replaceAll('_', '-'));
  }

  /** The name of the Function or Provider object. */
  get name(): string {
    // Service providers depend on their family, which is installed a second time if it is not under this name.
    const byDefault = this.key.startsWith('provider-family-') ? dependencyName(this.reference) : this.key;
    return this.team.name ?? byDefault.replaceAll('_', '-');
  }

  get reference(): PackageReference {
    const { package: chosen, version } = this.team;
    const [requested] = [...this.requested.keys()].sort();
    const written = chosen ?? requested;
    const base = written === undefined ? this.byDefault() : parsePackage(this.neededBy, written);
    return { ...base, version: version ?? base.version };
  }

  get managedElsewhere(): boolean {
    return this.owner.isManagedElsewhere(this.key) || (this.family?.managedElsewhere ?? false);
  }

  /** The pod settings in force. */
  get pod(): ReturnType<Runtime['resolve']> {
    return this.runtime.resolve(this.neededBy, (this.family ?? this).team);
  }

  /** Adds to what the package's pod runs with. */
  configure(scope: IConstruct, settings: RuntimeSettings): void {
    if (this.runtime.add(scope, settings)) this.owner.changed();
  }

  /** Asks for an exact package in place of the default. */
  request(scope: IConstruct, reference: string): void {
    if (this.requested.has(reference)) return;
    this.requested.set(reference, scope);
    this.owner.changed();
  }

  validate(): string[] {
    const { name: _name, package: chosen, ...shared } = this.team;
    if (this.family && Object.keys(shared).length > 0) {
      return [`${this.key} shares its version and pod settings with its family. Set them on "${this.family.key}".`];
    }
    if (this.requested.size < 2 || chosen !== undefined || shared.version !== undefined) return [];
    const wishes = [...this.requested].map(([reference, by]) => `${reference} (${by.node.path})`).sort();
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
        package: printPackage(this.reference),
        packagePullSecrets: this.owner.settings.pullSecrets?.map((name) => ({ name })),
        runtimeConfigRef: runtime.length > 0 ? { name: this.runtime.name } : undefined,
      },
    }) as Derived['manifest'];
    return [pkg, ...(this.family ? [] : runtime)].map((manifest) => ({ neededBy, manifest }));
  }

  private get team(): PackageSettings {
    return this.owner.settings.packages?.[this.key] ?? {};
  }

  private byDefault(): PackageReference {
    if (this.family) {
      const { repository, version } = this.family.reference;
      return { repository: repository.replace(/[^/]+$/, this.key), version };
    }
    const registry = this.owner.settings.registry ?? REGISTRY;
    return { repository: `${registry}/${this.key}`, version: PACKAGE_VERSIONS[this.key as DefaultPackage] };
  }
}
