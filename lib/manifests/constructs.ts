import type { Manifest } from '../kubernetes/manifest';
import { InputError } from './input-error';
import type { ManagedElsewhere } from './managed-elsewhere';
import { type LoadedManifest, withoutLines } from './origin';

/** A cdk8s App or Chart, or any other construct. It is known by its shape, so that the command never loads cdk8s. */
export interface ConstructTree {
  readonly node: {
    readonly path: string;
    readonly root: ConstructTree;
    findAll(): ConstructTree[];
    validate(): string[];
  };
}

const API_OBJECT = Symbol.for('cdk8s.ApiObject');
const VALIDATING = Symbol('validating');

/** The type of the construct metadata in which the App, or a `ControlPlane`, holds its control plane. */
export const PLANE_METADATA = 'cdk8s-crossplane/plane';

/** What tools may know of a control plane, beside its manifests. */
export interface PlaneFacts {
  readonly name?: string;
  managedElsewhere(): ManagedElsewhere;
}

/** The control plane that begins at a construct, if one does. */
export function planeAt({ node }: ConstructTree): PlaneFacts | undefined {
  const { metadata = [] } = node as { metadata?: readonly { type: string; data: PlaneFacts }[] };
  return metadata.find(({ type }) => type === PLANE_METADATA)?.data;
}

export function isConstructTree(input: object): input is ConstructTree {
  return typeof (input as Partial<ConstructTree>).node?.findAll === 'function';
}

/** Runs an app's validations as synth does. A validation may itself load the app. */
export function validateApp(app: ConstructTree & { [VALIDATING]?: boolean }): void {
  if (app[VALIDATING]) return;
  app[VALIDATING] = true;
  try {
    const errors = app.node.findAll().flatMap(({ node }) => node.validate().map((error) => `[${node.path}] ${error}`));
    if (errors.length > 0) {
      throw new InputError(`Validation failed with the following errors:\n  ${errors.join('\n  ')}`);
    }
  } finally {
    app[VALIDATING] = false;
  }
}

/** The manifests of every ApiObject under a construct, in the order of the tree, with no validation. Those in `seen` are left out. */
export function loadConstructs(scope: ConstructTree, seen = new Set<ConstructTree>()): LoadedManifest[] {
  return scope.node
    .findAll()
    .filter((construct): construct is ConstructTree & { toJson(): Manifest } => API_OBJECT in construct)
    .filter((object) => !seen.has(object) && seen.add(object))
    .map((object) => withoutLines(object.toJson(), { constructPath: object.node.path }));
}
