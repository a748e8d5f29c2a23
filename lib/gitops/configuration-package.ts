import { Yaml } from 'cdk8s';
import { Construct } from 'constructs';
import { Needs } from '../crossplane/needs';
import { ARGO_CD_SKIP, emptyKustomization } from '../crossplane/plane-files';
import type { Files, Synthesised } from '../crossplane/plane-output';
import { requirementLines } from '../crossplane/requirements-report';
import { CROSSPLANE_CHART } from '../crossplane/versions';
import { activationPolicyKind, compositionKind, xrdKind } from '../kubernetes/crossplane-kinds';
import { at } from '../kubernetes/fields';
import { groupKind, type ObjectManifest } from '../kubernetes/manifest';
import { dnsLabel } from '../kubernetes/names';
import { dependencyName, type PackageReference, parsePackage } from '../kubernetes/package-reference';
import { fileName } from './stage-files';

export interface ConfigurationPackageProps {
  /** @default - the construct's id */
  readonly name?: string;

  /**
   * Shown by registries. Each becomes the annotation `meta.crossplane.io/<key>`.
   *
   * @default - none
   */
  readonly about?: Readonly<Partial<Record<'description' | 'maintainer' | 'source' | 'license' | 'readme', string>>>;

  /**
   * The versions of Crossplane that may install it.
   *
   * @default - the one that this library is tested with, or later
   */
  readonly crossplaneVersion?: string;
}

interface Dependency {
  readonly kind: string;
  readonly reference: PackageReference;
}

interface Step {
  readonly functionRef: { readonly name: string };
}

/**
 * Writes the control plane's XRDs and compositions as the source of a Configuration package, to `<outdir>/package/`,
 * ready for `crossplane xpkg build`. Its dependencies are the functions and providers that the app uses.
 */
export class ConfigurationPackage extends Construct {
  private readonly name: string;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: ConfigurationPackageProps = {},
  ) {
    super(scope, id);
    this.name = dnsLabel(this, 'the name (props.name, or else the id)', props.name ?? id);
    const needs = Needs.of(this);
    needs.plane.claim('a ConfigurationPackage', this, 'Remove one: a package holds all of the XRDs and compositions.');
    needs.plane.sideFiles.add(this, (objects) => this.files(needs, objects));
  }

  private files(needs: Needs, objects: readonly Synthesised[]): Files {
    const installed = this.installed(needs, objects);
    const used = new Set([...installed.values()].filter(({ kind }) => kind === 'Provider'));
    const contents = objects
      .filter(({ manifest }) => [xrdKind, compositionKind, activationPolicyKind].includes(groupKind(manifest)))
      .map(({ path, manifest }): ObjectManifest => {
        // Two packages on one cluster cannot own the same policy.
        if (groupKind(manifest) === activationPolicyKind) {
          return { ...manifest, metadata: { ...manifest.metadata, name: `${this.name}-${manifest.metadata.name}` } };
        }
        if (groupKind(manifest) === xrdKind) return manifest;
        const pipeline = (at(manifest, 'spec.pipeline') as Step[]).map((step) => {
          const dependency = installed.get(`Function ${step.functionRef.name}`);
          if (!dependency) {
            throw new Error(
              `${this.node.path}: ${path} calls "${step.functionRef.name}", which nothing here installs, so its ` +
                'package is not known. Add a Function of that name to the app.',
            );
          }
          used.add(dependency);
          // Crossplane names a dependency after its repository.
          return { ...step, functionRef: { name: dependencyName(dependency.reference) } };
        });
        return { ...manifest, spec: { ...(manifest.spec as object), pipeline } };
      })
      .sort((a, b) => (fileName(a) < fileName(b) ? -1 : 1));
    if (contents.every((manifest) => groupKind(manifest) === activationPolicyKind)) {
      throw new Error(
        `${this.node.path}: there is no XRD or composition to package. Add one, or remove this construct.`,
      );
    }

    const rest = requirementLines(
      needs,
      (part) => part !== 'activation',
      ({ runtime }) => !runtime.isEmpty,
    );
    const title =
      '# What a control plane must provide for this package\n\nA Configuration cannot carry these, nor provider configs.';
    return {
      ...emptyKustomization('package'),
      'package/crossplane.yaml': ARGO_CD_SKIP + Yaml.stringify(this.meta([...used])),
      'package/apis.yml': ARGO_CD_SKIP + Yaml.stringify(...contents),
      'package/requirements.md': `${title}\n\n${rest.join('\n')}\n`,
    };
  }

  /** By kind and object name: those derived, even if managed elsewhere, and those written by hand. */
  private installed(needs: Needs, objects: readonly Synthesised[]): Map<string, Dependency> {
    const installed = new Map<string, Dependency>();
    for (const { kind, name, reference } of needs.packages) installed.set(`${kind} ${name}`, { kind, reference });
    for (const { construct, manifest } of objects) {
      if (!/^(Function|Provider)\.pkg\.crossplane\.io$/.test(groupKind(manifest))) continue;
      const reference = parsePackage(construct, String(at(manifest, 'spec.package')));
      installed.set(`${manifest.kind} ${manifest.metadata.name}`, { kind: manifest.kind, reference });
    }
    return installed;
  }

  private meta(dependencies: readonly Dependency[]): object {
    const dependsOn = dependencies.map(({ kind, reference: { repository, version } }) => {
      const pinned = version.slice(version.indexOf('@') + 1);
      if (!/^(sha256:|v?\d+\.\d+\.\d+)/.test(pinned)) {
        throw new Error(
          `${this.node.path}: ${repository} is at "${version}". ` +
            'A dependency needs a semantic version or a digest, so pin the package to one.',
        );
      }
      return { apiVersion: 'pkg.crossplane.io/v1', kind, package: repository, version: pinned };
    });
    const about = Object.entries<string | undefined>(this.props.about ?? {}).flatMap(([key, text]) =>
      text === undefined ? [] : [[`meta.crossplane.io/${key}`, text] as const],
    );
    return {
      apiVersion: 'meta.pkg.crossplane.io/v1',
      kind: 'Configuration',
      metadata: { name: this.name, ...(about.length > 0 && { annotations: Object.fromEntries(about) }) },
      spec: {
        crossplane: { version: this.props.crossplaneVersion ?? `>=v${CROSSPLANE_CHART.version}` },
        dependsOn: dependsOn.sort((a, b) => (a.package < b.package ? -1 : 1)),
      },
    };
  }
}
