import { posix } from 'node:path';
import { App } from 'cdk8s';
import { Construct, type IConstruct } from 'constructs';
import { StaticResource } from '../composition/static-resource';
import { dnsLabel } from '../crossplane/dns-label';
import { Needs } from '../crossplane/needs';
import { type Files, Plane, type Synthesised } from '../crossplane/plane';
import { planeFiles } from '../crossplane/plane-files';
import { synthesise } from '../crossplane/synth-hook';
import { firstSyncFaults } from './first-sync';
import { type Stage, type StageName, STAGES, toStages } from './stages';
import { argoCdFiles, type ArgoCdOptions } from './tools/argo-cd';
import { fluxFiles, type FluxOptions, SOURCE_KINDS } from './tools/flux';
import { helmFaults, helmFiles, type HelmOptions } from './tools/helm';
import { kubectlFiles, type KubectlOptions } from './tools/kubectl';

export type GitOpsProps = (FluxOptions | ArgoCdOptions | KubectlOptions | HelmOptions) & {
  /**
   * Namespaces that the app uses and something else creates.
   *
   * @default - Kubernetes' own, Crossplane's and the tool's
   */
  readonly existingNamespaces?: readonly string[];
};

const TOOLS = ['flux', 'argo-cd', 'kubectl', 'helm'];

/**
 * Writes a control plane as `<outdir>/control-plane/<stage>/`, in an order that works on an empty cluster, with what
 * the tool needs to wait for each stage. Stages follow from each object's kind and references, never from its chart.
 */
export class GitOps extends Construct {
  private readonly placed = new Map<IConstruct, StageName>();

  constructor(scope: Construct, id: string, props: GitOpsProps) {
    super(scope, id);
    const plane = Plane.of(this);
    const needs = Needs.of(this);
    this.check(props, plane);
    plane.claim('a GitOps', this, 'One tool delivers a control plane.');

    const write = (objects: readonly Synthesised[]) =>
      toolFiles(
        toStages(objects, needs.namespace, (object) => this.placeOf(object.construct)),
        props,
        plane.folder,
      );
    // Under --format helm the outdir is the chart's templates/, all of which Helm applies.
    plane.layout = { write, aside: props.tool === 'helm' ? '..' : '.' };

    const own = 'namespace' in props && props.namespace !== undefined ? [props.namespace] : [];
    plane.checks.push((objects) =>
      firstSyncFaults(objects, [needs.namespace, ...own, ...(props.existingNamespaces ?? [])], props.tool === 'flux'),
    );
    if (props.tool === 'helm') plane.checks.push(helmFaults);
  }

  /** Puts everything under a construct in a stage, for a need that no manifest shows, such as an operator's CRDs. */
  place(construct: IConstruct, stage: Exclude<StageName, 'smoke-test'>): void {
    if (!STAGES.slice(0, -1).includes(stage)) {
      throw new Error(
        `${this.node.path}: there is no stage "${stage}". Choose from ${STAGES.slice(0, -1).join(', ')}.`,
      );
    }
    this.placed.set(construct, stage);
  }

  /** What synth writes for this control plane, by path within the outdir. Lock it with a snapshot. */
  files(): Record<string, string> {
    const app = this.node.root;
    if (!(app instanceof App)) throw new Error(`${this.node.path}: this is not in a cdk8s App. Create it in one.`);
    const plane = Plane.of(this);
    const objects = synthesise(app, (construct) => Plane.of(construct)).get(plane) ?? [];
    return planeFiles(app, plane, objects);
  }

  private placeOf(construct: IConstruct | undefined): StageName | undefined {
    if (!construct) return undefined;
    // Its provider config is in the stage before that.
    const early = construct instanceof StaticResource && construct.prerequisite ? 'compositions' : undefined;
    return this.placed.get(construct) ?? this.placeOf(construct.node.scope) ?? early;
  }

  private check(props: GitOpsProps, plane: Plane): void {
    const problem = (text: string) => new Error(`${this.node.path}: ${text}`);
    if (!TOOLS.includes(props.tool)) throw problem(`tool is "${props.tool}". Choose from ${TOOLS.join(', ')}.`);
    if (props.tool === 'helm' && plane.name !== undefined) {
      throw problem('a Helm chart is installed on one cluster. Give each control plane an app of its own.');
    }
    if (props.tool === 'helm' || props.tool === 'kubectl') return;
    if (props.name !== undefined) dnsLabel(this, 'name', props.name);
    if (props.namespace !== undefined) dnsLabel(this, 'namespace', props.namespace);
    if (/^(\/|\.\.(\/|$))|\\/.test(posix.normalize(props.path ?? '.'))) {
      throw problem(`path is "${props.path ?? ''}". Give it from the repository's root, as in "clusters/prod/dist".`);
    }
    if (props.tool === 'flux' && !Object.hasOwn(SOURCE_KINDS, props.sourceRef?.kind ?? 'GitRepository')) {
      throw problem(`sourceRef.kind must be one of ${Object.keys(SOURCE_KINDS).join(', ')}.`);
    }
    if (props.tool === 'argo-cd' && !props.repoUrl)
      throw problem('Argo CD needs repoUrl, the repository that holds the output.');
    if (props.tool === 'argo-cd' && /^https?:\/\/[^/]*:[^/]*@/.test(props.repoUrl)) {
      throw problem(
        'repoUrl holds a password, which would be written to Git. Give it to Argo CD in a repository Secret.',
      );
    }
  }
}

function toolFiles(stages: readonly Stage[], props: GitOpsProps, planeFolder: string): Files {
  switch (props.tool) {
    case 'flux':
      return fluxFiles(stages, props, planeFolder);
    case 'argo-cd':
      return argoCdFiles(stages, props, planeFolder);
    case 'kubectl':
      return kubectlFiles(stages);
    case 'helm':
      return helmFiles(stages);
  }
}
