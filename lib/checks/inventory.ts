import { compositionKind, xrdKind } from '../kubernetes/crossplane-kinds';
import type { FieldPath } from '../kubernetes/field-path';
import { crdKind } from '../kubernetes/kinds';
import { groupKind, type KubeObject, type Manifest, type TypeName } from '../kubernetes/manifest';
import { isMapping } from '../kubernetes/values';
import type { LoadedManifest } from '../manifests/origin';
import type { Reader } from '../manifests/reader';
import { crdFault } from '../simulator/definition-faults';
import { builtInFor } from '../simulator/functions/built-ins';
import type { EmbeddedFunction } from '../simulator/functions/embedded';
import type { Struct } from '../simulator/functions/protocol';
import { CannotRun } from '../simulator/functions/step-files';
import { legacyPipeline } from '../simulator/legacy-composition';
import { Kinds } from '../simulator/kinds';
import { Definition } from '../simulator/xrd';
import { withClaimsAsXrs } from './claims';
import { unusableXrd } from './definitions';
import { at, groupBy, listAt, mapAt, textAt, textsAt } from './fields';
import { embeddedIn, gatheringOf } from './step-files';

/** An XRD that Crossplane would serve. */
export interface XrdEntry {
  readonly source: LoadedManifest;
  readonly name: string;
  /** The referenceable version of the kind that it defines. */
  readonly type: TypeName;
  readonly definition: Definition;
}

export interface StepEntry {
  readonly name: string;
  /** Where it is in its manifest. */
  readonly path: FieldPath;
  readonly functionName: string;
  /** The function's usual name, such as `function-go-templating`, whatever it is installed as. */
  readonly runs: string;
  readonly input: Readonly<Record<string, unknown>>;
  /** Set where its function is built from a folder of its project. */
  readonly embedded?: EmbeddedFunction;
  /** Its inline Go template. */
  readonly template?: string;
  /** For a step that may name files: its input with those written into it, or why one is not here. */
  readonly gathered?: () => Struct | CannotRun;
}

export interface CompositionEntry {
  readonly source: LoadedManifest;
  readonly name: string;
  readonly type: TypeName;
  readonly steps: readonly StepEntry[];
  /** Absent where the XRD is not among the inputs. */
  readonly xrd?: XrdEntry;
}

export interface PackageEntry {
  readonly source: LoadedManifest;
  readonly kind: string;
  readonly name: string;
  /** The OCI reference as written. */
  readonly reference: string;
  /** The reference without its tag or digest. */
  readonly repository: string;
  /** The last part of the repository, such as `provider-kubernetes`. */
  readonly shortName: string;
  readonly runtimeConfigName: string;
  /** Absent where it is not among the inputs. */
  readonly runtimeConfig?: LoadedManifest;
  /** The arguments and environment of the `package-runtime` container. A variable from elsewhere has no value. */
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string | undefined>>;
}

/** One object that is defined twice. */
export interface Clash {
  readonly source: LoadedManifest;
  readonly other: LoadedManifest;
}

/** What is known of a control plane beyond its own manifests. */
export interface Surroundings {
  /** The CRDs that are given for reference. */
  readonly crds?: readonly LoadedManifest[];
  /** What read its files. */
  readonly reader?: Reader;
  /** The paths that the user gives for the files that steps name. */
  readonly folders?: Readonly<Record<string, string>>;
  readonly clashes?: readonly Clash[];
  /** Set where it is a folder that defines an object which another folder defines too. */
  readonly folder?: string;
  /** All the folders together, where it is only a guess that they are for different control planes. */
  readonly undivided?: Inventory;
}

export const RUNTIME_CONTAINERS = ['spec', 'deploymentTemplate', 'spec', 'template', 'spec', 'containers'] as const;

/** The usual name of the function that takes inputs of an apiVersion, or else of one that is installed under some name. */
export function functionOfInput(apiVersion: string, installedAs?: string): string | undefined {
  return builtInFor(apiVersion, installedAs)?.name;
}

/** Whether a composition is in v1's resources mode, so that its steps only stand for that. */
export const isInResourcesMode = ({ steps }: CompositionEntry): boolean => steps[0]?.path[1] === 'resources';

export const nameOf = ({ manifest }: LoadedManifest): string => manifest.metadata?.name ?? '';

/** The manifests of one control plane, indexed. Building it is linear, and loads neither the simulator nor CEL. */
export class Inventory {
  /** What is applied to the control plane, with the XR of each claim in the claim's place. */
  readonly manifests: readonly LoadedManifest[];
  /** The claims as they are written. */
  readonly claims: readonly LoadedManifest[];
  /** Those that Crossplane would refuse are left out. `ofKind` has them all. */
  readonly xrds: readonly XrdEntry[];
  readonly compositions: readonly CompositionEntry[];
  /** The compositions under which a trial has found XRs that nest past a limit, each with the refusal. */
  readonly endless = new Map<CompositionEntry, Error>();
  /** Providers, Functions and Configurations. */
  readonly packages: readonly PackageEntry[];
  readonly runtimeConfigs: readonly LoadedManifest[];
  /** Those of provider-kubernetes. */
  readonly providerConfigs: readonly LoadedManifest[];
  /** The usable CRDs: those for reference, and then its own. */
  readonly crds: readonly LoadedManifest[];
  /** Tells whether a kind is namespaced. */
  readonly kinds = new Kinds();

  private readonly byKind: ReadonlyMap<string, readonly LoadedManifest[]>;
  private readonly xrdsByKind: ReadonlyMap<string, XrdEntry>;
  private readonly compositionsByKind: ReadonlyMap<string, readonly CompositionEntry[]>;
  private readonly functions: ReadonlyMap<string, PackageEntry>;

  constructor(
    given: readonly LoadedManifest[],
    /** The name of a `ControlPlane`, for what lies under `planes/<name>/`, or else its folder if it has one. */
    readonly plane?: string,
    /** The account and its rights on each target, by the name of its provider config, from `targets/<name>/`. */
    readonly targetAccounts: ReadonlyMap<string, readonly LoadedManifest[]> = new Map(),
    /** Flux's Kustomizations, from `flux/`. */
    readonly delivery: readonly LoadedManifest[] = [],
    readonly surroundings: Surroundings = {},
  ) {
    this.xrds = given.filter(({ manifest }) => groupKind(manifest) === xrdKind).flatMap(xrdOf);
    this.xrdsByKind = new Map(this.xrds.map((xrd) => [groupKind(xrd.type), xrd]));
    for (const { definition } of this.xrds) this.kinds.addXrd(definition);
    const hasClaims = this.xrds.some(({ definition }) => definition.claimKind !== undefined);
    this.manifests = hasClaims ? withClaimsAsXrs(given, this.kinds) : given;
    this.claims = this.manifests.flatMap(({ claim }) => claim ?? []);
    this.byKind = groupBy([...this.manifests, ...this.claims], ({ manifest }) => groupKind(manifest));
    this.runtimeConfigs = this.ofKind('DeploymentRuntimeConfig.pkg.crossplane.io');
    this.providerConfigs = this.ofKind(
      'ClusterProviderConfig.kubernetes.m.crossplane.io',
      'ProviderConfig.kubernetes.m.crossplane.io',
      'ProviderConfig.kubernetes.crossplane.io',
    );
    const configs = new Map(this.runtimeConfigs.map((source) => [nameOf(source), source]));
    this.packages = this.ofKind(
      ...['Provider', 'Function', 'Configuration'].map((kind) => `${kind}.pkg.crossplane.io`),
    ).map((source) => packageOf(source, configs));
    this.functions = new Map(this.packages.filter(({ kind }) => kind === 'Function').map((one) => [one.name, one]));

    const ownCrds = this.ofKind(crdKind).filter(({ manifest }) => !crdFault(manifest as KubeObject));
    // A folder of CRDs from a cluster has those that Crossplane made from the XRDs, as they were then.
    const isOfXrd = ({ manifest }: LoadedManifest) =>
      this.kinds.get({
        apiVersion: `${textAt(manifest, 'spec.group') ?? ''}/`,
        kind: textAt(manifest, 'spec.names.kind') ?? '',
      }) !== undefined;
    this.crds = [...(surroundings.crds ?? []), ...ownCrds].filter((crd) => !isOfXrd(crd));
    for (const { manifest } of this.crds) this.kinds.addCrd(manifest as KubeObject);
    this.compositions = this.ofKind(compositionKind).map((source) => {
      const [apiVersion = '', kind = ''] = ['apiVersion', 'kind'].map((field) =>
        textAt(source.manifest, ['spec', 'compositeTypeRef', field]),
      );
      const type = { apiVersion, kind };
      return { source, name: nameOf(source), type, steps: this.stepsOf(source), xrd: this.xrdOf(type) };
    });
    this.compositionsByKind = groupBy(this.compositions, ({ type }) => groupKind(type));
  }

  /** Where to look before saying that something is not defined. */
  get widest(): Inventory {
    return this.surroundings.undivided ?? this;
  }

  /** The same control plane with other manifests. */
  with(manifests: readonly LoadedManifest[]): Inventory {
    return new Inventory(manifests, this.plane, this.targetAccounts, this.delivery, this.surroundings);
  }

  /** The manifests of some kinds, each written as `Deployment.apps`, or `Secret` in the core group. */
  ofKind(...kinds: string[]): readonly LoadedManifest[] {
    return kinds.flatMap((kind) => this.byKind.get(kind) ?? []);
  }

  /** What a manifest names in a cluster. */
  identityOf(manifest: Manifest): string {
    const { name, namespace, generateName } = manifest.metadata ?? {};
    const place = this.kinds.isNamespaced(manifest) === false ? '' : (namespace ?? 'default');
    return [groupKind(manifest), place, name ?? generateName].join('/');
  }

  xrdOf(type: TypeName): XrdEntry | undefined {
    return this.xrdsByKind.get(groupKind(type));
  }

  compositionsOf(type: TypeName): readonly CompositionEntry[] {
    return this.compositionsByKind.get(groupKind(type)) ?? [];
  }

  /** The XRs of a kind that are among the inputs. */
  xrsOf(type: TypeName): readonly LoadedManifest[] {
    return this.byKind.get(groupKind(type)) ?? [];
  }

  /** The compositions that an XR may get. Crossplane draws one of several at random. */
  compositionsFor({ manifest }: LoadedManifest): readonly CompositionEntry[] {
    const definition = this.xrdOf(manifest)?.definition;
    if (!definition) return [];
    const { compositionRef, compositionSelector } = definition.machineryOf(manifest as KubeObject);
    const fallback = compositionSelector ? undefined : definition.spec.defaultCompositionRef;
    const named = definition.spec.enforcedCompositionRef ?? compositionRef ?? fallback;
    const labels = Object.entries(mapAt(compositionSelector, 'matchLabels'));
    return this.compositionsOf(manifest).filter(({ name, source }) =>
      named ? name === named.name : labels.every(([key, value]) => source.manifest.metadata?.labels?.[key] === value),
    );
  }

  private stepsOf(source: LoadedManifest): StepEntry[] {
    const { manifest } = source;
    const legacy = legacyPipeline(mapAt(manifest, 'spec'));
    if (legacy) {
      // No Function is installed for these.
      return legacy.map(({ step: name, functionRef, input = {} }) => {
        return { name, path: ['spec', 'resources'], functionName: '', runs: functionRef.name, input };
      });
    }
    return listAt(manifest, 'spec.pipeline').map((step, index) => {
      const functionName = textAt(step, 'functionRef.name') ?? '';
      const installed = this.functions.get(functionName)?.shortName || functionName;
      const isUnknown = at(step, 'input') === undefined && functionOfInput('', installed) === undefined;
      const embedded = isUnknown ? embeddedIn(this, source, functionName) : undefined;
      const written = embedded?.input ?? mapAt(step, 'input');
      const runs = functionOfInput(textAt(written, 'apiVersion') ?? '', installed) ?? installed;
      const gathered = gatheringOf(this, source, { runs, input: written, functionName });
      // Templates from a folder are then read like inline ones.
      const whole = runs === 'function-go-templating' ? gathered?.() : undefined;
      const input = whole === undefined || whole instanceof CannotRun ? written : whole;
      const inline = textAt(input, 'inline.template') || textsAt(input, 'inline.templates').join('\n---\n');
      const template = runs === 'function-go-templating' && inline !== '' ? inline : undefined;
      const path = ['spec', 'pipeline', index];
      return {
        name: textAt(step, 'step') ?? '',
        path,
        functionName,
        runs,
        input,
        template,
        gathered,
        embedded,
      };
    });
  }
}

function xrdOf(source: LoadedManifest): XrdEntry[] {
  if (unusableXrd(source.manifest).length > 0) return [];
  const definition = new Definition(source.manifest);
  const type = { apiVersion: definition.apiVersion, kind: definition.spec.names.kind };
  return [{ source, name: nameOf(source), type, definition }];
}

function packageOf(source: LoadedManifest, configs: ReadonlyMap<string, LoadedManifest>): PackageEntry {
  const reference = textAt(source.manifest, 'spec.package') ?? '';
  const repository = reference.replace(/(:[^/:@]*)?(@[^/]*)?$/, '');
  const runtimeConfigName = textAt(source.manifest, 'spec.runtimeConfigRef.name') ?? 'default';
  const runtimeConfig = configs.get(runtimeConfigName);
  const container = listAt(runtimeConfig?.manifest, RUNTIME_CONTAINERS).find(
    (one) => at(one, 'name') === 'package-runtime',
  );
  const env = listAt(container, 'env').filter(isMapping);
  return {
    source,
    kind: source.manifest.kind,
    name: nameOf(source),
    reference,
    repository,
    shortName: repository.slice(repository.lastIndexOf('/') + 1),
    runtimeConfigName,
    runtimeConfig,
    args: textsAt(container, 'args'),
    env: Object.fromEntries(env.map((one) => [String(one.name), textAt(one, 'value')])),
  };
}
