import { ApiObject, type ApiObjectProps, Lazy } from 'cdk8s';
import { Construct } from 'constructs';
import {
  HelmRelease,
  HelmReleaseSpecChartSpecSourceRefKind,
  HelmReleaseSpecValuesFromKind,
} from '../../imports/helm-release-helm.toolkit.fluxcd.io';
import { Needs } from '../crossplane/needs';
import { ARGO_CD_KEEP, FLUX_KEEP } from '../crossplane/pruning';
import { INSTALL } from '../crossplane/requirements-report';
import { CROSSPLANE_CHART } from '../crossplane/versions';
import { at } from '../kubernetes/fields';
import { chartValues } from './chart-values';
import { checkInstallProps, type CrossplaneInstallProps } from './crossplane-install-props';
import { inactiveKinds } from './inactive-kinds';
import { application } from './tools/argo-cd';

const name = 'crossplane';

/**
 * Installs Crossplane's Helm chart through Flux or Argo CD, with the arguments that the rest of the app needs. It is
 * never pruned, so removing it from the app deletes nothing.
 */
export class CrossplaneInstall extends Construct {
  constructor(scope: Construct, id: string, props: CrossplaneInstallProps) {
    super(scope, id);
    const { version = CROSSPLANE_CHART.version, repository = CROSSPLANE_CHART.repository, values = {} } = props;
    checkInstallProps(this, props);
    const needs = Needs.of(this);
    needs.plane.claim(INSTALL, this, 'Remove one.');
    needs.activateFrom(this);
    needs.plane.checks.add(this, (objects) => {
      const activations = at(chartValues(needs, values), 'provider.defaultActivations');
      return Array.isArray(activations) && activations.length === 0 ? inactiveKinds(objects) : [];
    });
    const conflict =
      'CrossplaneSettings says that core is managed elsewhere. Remove that setting, or remove this construct.';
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
        valuesFrom: props.valuesFrom && [
          {
            kind: HelmReleaseSpecValuesFromKind.SECRET,
            name: props.valuesFrom.secretName,
            valuesKey: props.valuesFrom.key,
          },
        ],
      },
    }) as ApiObjectProps;
    new Release(this, release, ['spec'], () => ({ values: chartValues(needs, values) }));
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
    Object.assign(at(json, this.parent) as object, JSON.parse(JSON.stringify(this.values())));
    return json;
  }
}
