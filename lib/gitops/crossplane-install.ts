import { ApiObject, type ApiObjectProps, Lazy } from 'cdk8s';
import { Construct } from 'constructs';

import {
  HelmRelease,
  HelmReleaseSpecChartSpecSourceRefKind,
  HelmReleaseSpecValuesFromKind,
} from '../../imports/helm-release-helm.toolkit.fluxcd.io';
import { dnsLabel } from '../crossplane/dns-label';
import { Needs } from '../crossplane/needs';
import { INSTALL } from '../crossplane/requirements-report';
import { CROSSPLANE_CHART } from '../crossplane/versions';
import { chartValues, secretPaths, type Values } from './chart-values';
import { at } from './fields';
import { inactiveKinds } from './inactive-kinds';
import { application, ARGO_CD_KEEP } from './tools/argo-cd';
import { FLUX_KEEP } from './tools/flux';

interface CommonInstallProps {
  /**
   * An exact version of the chart.
   *
   * @default - the version that this library is tested with
   */
  readonly version?: string;

  /**
   * A mirror of the chart: an `https://` repository, or an `oci://` one.
   *
   * @default 'https://charts.crossplane.io/stable'
   */
  readonly repository?: string;

  /**
   * Chart values, merged over ours. `args` add to the derived ones. They are written to Git, so a secret is refused.
   *
   * @default - none
   */
  readonly values?: Values;

  /**
   * The namespace of the HelmRelease or Application. Crossplane's own is in `CrossplaneSettings`.
   *
   * @default - `flux-system` or `argocd`
   */
  readonly toolNamespace?: string;
}

interface FluxInstallProps extends CommonInstallProps {
  readonly tool: 'flux';

  /**
   * A Secret in `toolNamespace` whose `values.yaml` key holds further values. Where both set one, `values` wins.
   *
   * @default - none
   */
  readonly valuesSecret?: string;
}

interface ArgoCdInstallProps extends CommonInstallProps {
  readonly tool: 'argo-cd';
  /** @default 'default' */
  readonly project?: string;
  /** Argo CD cannot read values from a Secret. */
  readonly valuesSecret?: never;
}

export type CrossplaneInstallProps = FluxInstallProps | ArgoCdInstallProps;

const name = 'crossplane';

/**
 * Installs Crossplane's Helm chart through Flux or Argo CD, with the arguments that the rest of the app needs. It is
 * never pruned, so removing it from the app deletes nothing.
 */
export class CrossplaneInstall extends Construct {
  constructor(scope: Construct, id: string, props: CrossplaneInstallProps) {
    super(scope, id);
    const { version = CROSSPLANE_CHART.version, repository = CROSSPLANE_CHART.repository, values = {} } = props;
    this.check(props, version, repository);
    const needs = Needs.of(this);
    needs.plane.claim(INSTALL, this, 'Remove one.');
    needs.activateFrom(this);
    needs.plane.checks.push((objects) => {
      const activations = at(chartValues(needs, values), 'provider', 'defaultActivations');
      return Array.isArray(activations) && activations.length === 0 ? inactiveKinds(objects) : [];
    });
    const conflict = 'CrossplaneSettings says that core is managed elsewhere. Remove that, or this construct.';
    this.node.addValidation({ validate: () => (needs.isManagedElsewhere('core') ? [conflict] : []) });

    const namespace = Lazy.any({ produce: () => needs.namespace }) as string;
    const oci = repository.startsWith('oci://');
    if (props.tool === 'argo-cd') {
      const metadata = { name, namespace: props.toolNamespace ?? 'argocd', annotations: ARGO_CD_KEEP };
      const source = {
        repoURL: repository.replace('oci://', ''),
        chart: name,
        targetRevision: version,
        helm: { releaseName: name },
      };
      const manifest = application(metadata, {
        project: props.project,
        source,
        namespace,
        syncOptions: ['CreateNamespace=true'],
      });
      new Release(this, manifest, ['spec', 'source', 'helm'], () => ({ valuesObject: chartValues(needs, values) }));
      return;
    }

    const metadata = { name, namespace: props.toolNamespace ?? 'flux-system', annotations: FLUX_KEEP };
    new ApiObject(this, 'repository', {
      apiVersion: 'source.toolkit.fluxcd.io/v1',
      kind: 'HelmRepository',
      metadata,
      spec: { url: repository, type: oci ? 'oci' : undefined, interval: '1h' },
    });
    const release = HelmRelease.manifest({
      metadata,
      spec: {
        chart: {
          spec: {
            chart: name,
            version,
            sourceRef: { kind: HelmReleaseSpecChartSpecSourceRefKind.HELM_REPOSITORY, name },
          },
        },
        releaseName: name,
        targetNamespace: namespace,
        storageNamespace: namespace,
        interval: '10m',
        install: { createNamespace: true, remediation: { retries: 3 } },
        valuesFrom:
          props.valuesSecret === undefined
            ? undefined
            : [{ kind: HelmReleaseSpecValuesFromKind.SECRET, name: props.valuesSecret }],
      },
    }) as ApiObjectProps;
    new Release(this, release, ['spec'], () => ({ values: chartValues(needs, values) }));
  }

  private check(props: Omit<FluxInstallProps, 'tool'> & { tool: string }, version: string, repository: string): void {
    const problem = (text: string) => new Error(`${this.node.path}: ${text}`);
    if (!['flux', 'argo-cd'].includes(props.tool)) throw problem(`tool is "${props.tool}". Choose flux or argo-cd.`);
    if (props.toolNamespace !== undefined) dnsLabel(this, 'toolNamespace', props.toolNamespace);
    if (!/^([2-9]|[1-9]\d+)\.\d+\.\d+(-[\w.-]+)?$/.test(version)) {
      throw problem(`version is "${version}". Pin one release of Crossplane 2, as in "${CROSSPLANE_CHART.version}".`);
    }
    if (!/^(https?|oci):\/\/[^@\s]+$/.test(repository))
      throw problem('repository must be an https:// or oci:// URL, with no login in it.');
    if (props.values?.args !== undefined && !Array.isArray(props.values.args))
      throw problem('values.args must be a list.');

    const flux = props.tool === 'flux';
    const elsewhere = flux
      ? 'Put it in a Secret, and name that in valuesSecret.'
      : 'Create a Secret apart from this app, and mount it with extraVolumesCrossplane.';
    if (!flux && props.valuesSecret !== undefined)
      throw problem(`Argo CD cannot read values from a Secret. ${elsewhere}`);
    const secrets = secretPaths(props.values);
    if (secrets.length > 0)
      throw problem(`${secrets.join(', ')} looks like a secret, and would be written to Git. ${elsewhere}`);
  }
}

/** Adds the values after cdk8s has rendered the rest: it drops `null`, with which Helm unsets a chart's default. */
class Release extends ApiObject {
  constructor(
    scope: Construct,
    manifest: ApiObjectProps,
    private readonly parent: string[],
    private readonly values: () => object,
  ) {
    super(scope, 'Resource', manifest);
  }

  override toJson(): unknown {
    const json: unknown = super.toJson();
    Object.assign(at(json, ...this.parent) as object, JSON.parse(JSON.stringify(this.values())));
    return json;
  }
}
