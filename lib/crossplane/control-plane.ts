import { Chart } from 'cdk8s';
import { Construct } from 'constructs';
import { dnsLabel } from '../kubernetes/names';
import { Plane } from './plane';

export interface ControlPlaneProps {
  /**
   * Names the output folder, `<outdir>/planes/<name>/`.
   *
   * @default - the construct's id
   */
  readonly name?: string;
}

/**
 * One of several clusters in an app that each run their own Crossplane. The charts under it have their own packages,
 * settings, targets and output folder. An app with one control plane needs none.
 */
export class ControlPlane extends Construct {
  readonly name: string;

  constructor(scope: Construct, id: string, props: ControlPlaneProps = {}) {
    super(scope, id);
    const outer = scope.node.scopes.find((parent) => Chart.isChart(parent) || parent instanceof ControlPlane);
    if (outer) {
      throw new Error(
        `${this.node.path}: a ControlPlane cannot be inside ${outer.node.path}. Put it in the App, and its charts in it.`,
      );
    }
    this.name = dnsLabel(this, 'the name', props.name ?? id);
    Plane.of(scope).claim(`a ControlPlane named "${this.name}"`, this, 'Give one of them another name.');
    new Plane(this, this.name);
  }
}
