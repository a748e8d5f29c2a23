import { posix } from 'node:path';
import type { Duration } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { Plane } from '../crossplane/plane';
import { dnsLabel } from '../kubernetes/names';
import { SOURCE_KINDS } from './tools/flux-sources';

interface CommonGitOpsProps {
  /**
   * Namespaces that the app uses and something else creates.
   *
   * @default - Kubernetes' own, Crossplane's and the tool's
   */
  readonly existingNamespaces?: readonly string[];
}

interface ControllerGitOpsProps extends CommonGitOpsProps {
  /**
   * How long an object may be unready before the tool shows a failure. The tool then tries again, so a slow resource
   * still comes up. A commit can wait this long for the one before it.
   *
   * @default Duration.minutes(1)
   */
  readonly healthTimeout?: Duration;
}

export function healthSeconds({ healthTimeout }: ControllerGitOpsProps): number {
  return Math.ceil(healthTimeout?.toSeconds({ integral: false }) ?? 60);
}

export interface FluxGitOpsProps extends ControllerGitOpsProps {
  readonly tool: 'flux';

  /**
   * Where the app's outdir is in the source.
   *
   * @default 'dist'
   */
  readonly path?: string;

  /** @default - the GitRepository `flux-system`, which `flux bootstrap` makes */
  readonly sourceRef?: {
    readonly kind: 'GitRepository' | 'OCIRepository' | 'Bucket';
    readonly name: string;
    readonly namespace?: string;
  };

  /**
   * The prefix of the name of each stage's Kustomization.
   *
   * @default 'crossplane'
   */
  readonly namePrefix?: string;

  /**
   * Where the Kustomizations go.
   *
   * @default 'flux-system'
   */
  readonly namespace?: string;
}

export interface ArgoCdGitOpsProps extends ControllerGitOpsProps {
  readonly tool: 'argo-cd';

  /** The repository that holds the app's outdir. */
  readonly repoUrl: string;

  /** @default 'HEAD' */
  readonly revision?: string;

  /**
   * Where the app's outdir is in the repository.
   *
   * @default 'dist'
   */
  readonly path?: string;

  /**
   * The Application's name.
   *
   * @default 'crossplane-platform'
   */
  readonly name?: string;

  /**
   * Where Argo CD runs.
   *
   * @default 'argocd'
   */
  readonly namespace?: string;

  /** @default 'default' */
  readonly project?: string;
}

export interface KubectlGitOpsProps extends CommonGitOpsProps {
  readonly tool: 'kubectl';
}

/** Writes the stages as a Helm chart. Use it with `cdk8s synth --format helm`. */
export interface HelmGitOpsProps extends CommonGitOpsProps {
  readonly tool: 'helm';
}

export type GitOpsProps = FluxGitOpsProps | ArgoCdGitOpsProps | KubectlGitOpsProps | HelmGitOpsProps;

const TOOLS = ['flux', 'argo-cd', 'kubectl', 'helm'];

export function checkGitOpsProps(scope: IConstruct, props: GitOpsProps): void {
  const problem = (text: string) => new Error(`${scope.node.path}: ${text}`);
  if (!TOOLS.includes(props.tool)) throw problem(`tool is "${props.tool}". Choose from ${TOOLS.join(', ')}.`);
  if (props.tool === 'helm' && Plane.of(scope).name !== undefined) {
    throw problem('a Helm chart is installed on one cluster. Give each control plane an app of its own.');
  }
  if (props.tool === 'helm' || props.tool === 'kubectl') return;

  if (healthSeconds(props) < 30) throw problem(`healthTimeout is ${healthSeconds(props)} s. Give it 30 s or more.`);
  if (props.namespace !== undefined) dnsLabel(scope, 'namespace', props.namespace);
  if (/^(\/|\.\.(\/|$))|\\/.test(posix.normalize(props.path ?? '.'))) {
    throw problem(`path is "${props.path ?? ''}". Give it from the repository's root, as in "clusters/prod/dist".`);
  }
  if (props.tool === 'flux') {
    if (props.namePrefix !== undefined) dnsLabel(scope, 'namePrefix', props.namePrefix);
    if (Object.hasOwn(SOURCE_KINDS, props.sourceRef?.kind ?? 'GitRepository')) return;
    throw problem(`sourceRef.kind must be one of ${Object.keys(SOURCE_KINDS).join(', ')}.`);
  }
  if (props.name !== undefined) dnsLabel(scope, 'name', props.name);
  if (!props.repoUrl) throw problem('Argo CD needs repoUrl, the repository that holds the output.');
  if (/^https?:\/\/[^/]*:[^/]*@/.test(props.repoUrl)) {
    throw problem(
      'repoUrl holds a password, which would be written to Git. Give it to Argo CD in a repository Secret.',
    );
  }
}
