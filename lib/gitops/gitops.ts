import { App } from 'cdk8s';
import { Construct, type IConstruct } from 'constructs';
import { StaticResource } from '../composition/static-resource';
import { Needs } from '../crossplane/needs';
import { Plane } from '../crossplane/plane';
import { planeFiles } from '../crossplane/plane-files';
import type { Files, Synthesised } from '../crossplane/plane-output';
import { synthesise } from '../crossplane/synth-hook';
import { firstSyncFaults } from './first-sync';
import { checkGitOpsProps, type GitOpsProps } from './gitops-props';
import { type Stage, type StageName, STAGES, toStages } from './stages';
import { ARGO_CD_REQUIREMENTS, argoCdFiles } from './tools/argo-cd';
import { FLUX_REQUIREMENTS, fluxFiles } from './tools/flux';
import { helmFaults, helmFiles } from './tools/helm';
import { kubectlFiles } from './tools/kubectl';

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
    checkGitOpsProps(this, props);
    plane.claim('a GitOps', this, 'Remove one: a control plane is delivered by one tool.');

    const write = (objects: readonly Synthesised[]) =>
      toolFiles(
        toStages(objects, needs.namespace, (object) => this.placeOf(object.construct)),
        props,
        plane.folder,
      );
    // Under --format helm the outdir is the chart's templates/, all of which Helm applies.
    plane.layouts.add(this, { write, sideFolder: props.tool === 'helm' ? '..' : '.' });

    if (props.tool === 'flux') plane.requirements.add(this, FLUX_REQUIREMENTS);
    if (props.tool === 'argo-cd') plane.requirements.add(this, ARGO_CD_REQUIREMENTS);

    const own = 'namespace' in props && props.namespace !== undefined ? [props.namespace] : [];
    plane.checks.add(this, (objects) =>
      firstSyncFaults(objects, [needs.namespace, ...own, ...(props.existingNamespaces ?? [])], props.tool === 'flux'),
    );
    if (props.tool === 'helm') plane.checks.add(this, helmFaults);
  }

  /**
   * Puts everything under a construct in the given stage. Use it for a dependency that no manifest shows, such as on an
   * operator's CRDs.
   */
  place(construct: IConstruct, stage: Exclude<StageName, 'smoke-test'>): void {
    if (!STAGES.slice(0, -1).includes(stage)) {
      throw new Error(
        `${this.node.path}: there is no stage "${stage}". Choose from ${STAGES.slice(0, -1).join(', ')}.`,
      );
    }
    this.placed.set(construct, stage);
  }

  /** What synth writes for this control plane, by path within the outdir. Use it in a snapshot test. */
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
