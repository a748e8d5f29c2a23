import type { IConstruct } from 'constructs';
import { checkSecretKey } from '../crossplane/secret-key-ref';
import { CROSSPLANE_CHART } from '../crossplane/versions';
import { dnsLabel } from '../kubernetes/names';
import { secretPaths } from './chart-values';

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
   * Chart values, merged over the library's. `args` are added to the arguments that the app needs. The values are
   * written to Git, so a secret is refused.
   *
   * @default - none
   */
  readonly values?: Readonly<Record<string, unknown>>;

  /**
   * The namespace of the HelmRelease or Application. Crossplane's own is in `CrossplaneSettings`.
   *
   * @default - `flux-system` or `argocd`
   */
  readonly toolNamespace?: string;
}

export interface FluxInstallProps extends CommonInstallProps {
  readonly tool: 'flux';

  /**
   * A Secret in `toolNamespace` that holds further values, by default under the key `values.yaml`. Where both set
   * one, `values` wins.
   *
   * @default - none
   */
  readonly valuesFrom?: { readonly secretName: string; readonly key?: string };
}

export interface ArgoCdInstallProps extends CommonInstallProps {
  readonly tool: 'argo-cd';
  /** @default 'default' */
  readonly project?: string;
  /** Argo CD cannot read values from a Secret. */
  readonly valuesFrom?: never;
}

export type CrossplaneInstallProps = FluxInstallProps | ArgoCdInstallProps;

export function checkInstallProps(scope: IConstruct, props: Omit<FluxInstallProps, 'tool'> & { tool: string }): void {
  const { tool, toolNamespace, version, repository, values, valuesFrom } = props;
  const problem = (text: string) => new Error(`${scope.node.path}: ${text}`);
  if (!['flux', 'argo-cd'].includes(tool)) throw problem(`tool is "${tool}". Choose flux or argo-cd.`);
  if (toolNamespace !== undefined) dnsLabel(scope, 'toolNamespace', toolNamespace);
  if (version !== undefined && !/^([2-9]|[1-9]\d+)\.\d+\.\d+(-[\w.-]+)?$/.test(version)) {
    throw problem(`version is "${version}". Pin one release of Crossplane 2, as in "${CROSSPLANE_CHART.version}".`);
  }
  if (repository !== undefined && !/^(https?|oci):\/\/[^@\s]+$/.test(repository)) {
    throw problem('repository must be an https:// or oci:// URL, with no login in it.');
  }
  if (values?.args !== undefined && !Array.isArray(values.args)) throw problem('values.args must be a list.');

  const elsewhere =
    tool === 'flux'
      ? 'Put it in a Secret, and name that in valuesFrom.'
      : 'Create a Secret apart from this app, and mount it with extraVolumesCrossplane.';
  if (valuesFrom !== undefined) {
    if (tool !== 'flux') throw problem(`Argo CD cannot read values from a Secret. ${elsewhere}`);
    checkSecretKey(scope, 'valuesFrom', valuesFrom);
  }
  const secrets = secretPaths(values);
  if (secrets.length > 0) {
    throw problem(`${secrets.join(', ')} looks like a secret, and would be written to Git. ${elsewhere}`);
  }
}
