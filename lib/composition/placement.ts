import type { IConstruct } from 'constructs';
import type { Xrd } from '../crossplane/xrd';
import type { Node } from '../expr/node';
import type { Entry, LoopEntry, Model } from './model';
import type { Pipeline } from './steps/pipeline';

/** Where in which composition a construct is. */
export interface Placement {
  readonly composition: IConstruct;
  readonly xrd: Xrd;
  readonly model: Model;
  readonly pipeline: Pipeline;
  /** The XR, as a tree. */
  readonly xr: Node;
  readonly loop: LoopEntry | undefined;
  /** Records an entry under a key that no other has. */
  add(entry: Entry): void;
  /** Says that the model has changed since it was last compiled. */
  touch(): void;
}

/** The property under which a Composition, or a round of a loop, holds its placement. */
const PLACEMENT = Symbol('placement');

export function place(scope: IConstruct, placement: Placement): void {
  Object.defineProperty(scope, PLACEMENT, { value: placement });
}

/** The composition, or the loop, that a construct is in. */
export function findPlacement(scope: IConstruct): Placement | undefined {
  return (scope as { [PLACEMENT]?: Placement })[PLACEMENT] ?? (scope.node.scope && findPlacement(scope.node.scope));
}

export function placementOf(scope: IConstruct): Placement {
  const placement = findPlacement(scope);
  if (placement) return placement;
  throw new Error(
    `${scope.node.path}: this is not inside a Composition. Pass a Composition, or a construct in one, as the scope.`,
  );
}
