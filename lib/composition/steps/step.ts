import { createHash } from 'node:crypto';
import { Construct } from 'constructs';
import type { KindName } from '../../crossplane/kind';
import { type FunctionChoice, Needs } from '../../crossplane/needs';
import { dnsLabel } from '../../kubernetes/names';
import { placementOf } from '../placement';
import { refuseExpressions } from '../plain-values';

/** The options that every pipeline step takes. */
export interface StepOptions {
  /**
   * Whether it runs before or after the typed step, which is the one that the Composition compiles to. Steps on one
   * side run in the order in which they were created.
   *
   * @default - `before` for EnvironmentConfigsStep and ExtraResourcesStep, and otherwise `after`
   */
  readonly position?: 'before' | 'after';

  /**
   * The kinds that it composes. Crossplane is given rights to them. For a managed kind, the provider is installed and
   * the kind is activated.
   *
   * @default - none
   */
  readonly composes?: readonly KindName[];

  /**
   * The kinds that it asks Crossplane to fetch.
   *
   * @default - none
   */
  readonly looksUp?: readonly KindName[];

  /**
   * The top-level fields of the XR's status that it writes. Synth then counts them as written, when it checks that
   * every required status field is.
   *
   * @default - none
   */
  readonly writesStatus?: readonly string[];

  /**
   * Secrets that Crossplane hands to the function, by the name under which the function expects each.
   *
   * @default - none
   */
  readonly credentials?: Readonly<Record<string, { readonly secretName: string; readonly namespace?: string }>>;
}

export interface StepInput {
  readonly apiVersion: string;
  readonly kind: string;
  readonly [field: string]: unknown;
}

/**
 * One call of a function in a Composition's pipeline. Its id is the step's name. An `EnvironmentConfigsStep` or an
 * `ExtraResourcesStep` adds a hash of its input to that name.
 */
export abstract class Step extends Construct {
  protected constructor(scope: Construct, id: string, fn: FunctionChoice, options: StepOptions, input?: StepInput) {
    super(scope, id);
    const { position = 'after', composes = [], looksUp = [], writesStatus = [], credentials } = options;
    const where = this.node.path;
    const refuse = (problem: string) => new Error(`${where}: ${problem}`);
    const { pipeline, loop, xrd } = placementOf(this);
    if (loop)
      throw refuse('a step runs once for each XR, so it cannot be in a loop. Give it the Composition as scope.');
    if (!['before', 'after'].includes(position)) throw refuse(`position is "${position}". Choose before or after.`);
    if (input && !(input.apiVersion && input.kind)) throw refuse("a step's input needs apiVersion and kind. Add them.");
    refuseExpressions(input, where, "a step's input cannot hold. Give the step plain values.");

    const declared = Object.keys(xrd._statusSchema.properties ?? {});
    const undeclared = writesStatus.find((field) => !declared.includes(field));
    if (undeclared !== undefined) {
      throw refuse(`status.${undeclared} is not declared in the XRD. Add it to the Xrd's status, or remove it here.`);
    }
    const outOfReach = composes.find((kind) => kind.scope === 'Cluster' && xrd.scope === 'Namespaced');
    if (outOfReach) {
      throw refuse(
        `a namespaced XR cannot compose a ${outOfReach.kind}, which is cluster-scoped. Use an Xrd with scope: 'Cluster'.`,
      );
    }

    const needs = Needs.of(this);
    const installed = needs.function(this, fn);
    for (const kind of composes) needs.compose(this, kind);
    for (const kind of looksUp) needs.lookUp(this, kind);
    const produce = () => ({
      functionRef: { name: installed.name },
      input,
      credentials:
        credentials &&
        Object.entries(credentials).map(([name, { secretName, namespace = needs.namespace }]) => ({
          name,
          source: 'Secret',
          secretRef: { namespace, name: secretName },
        })),
    });
    const name = stepName(dnsLabel(this, "a step's id", id), fn, input);
    pipeline.add({ owner: this, name, position, writesStatus, produce }, where);
  }
}

/**
 * Crossplane after 2.3 starts a step with what it fetched in its last good pass, which it finds by the step's name.
 * These functions take that for the answer to their new request, and fail the pass before they can ask, for ever.
 */
function stepName(id: string, fn: FunctionChoice, input: StepInput | undefined): string {
  if (fn !== 'extra-resources' && fn !== 'environment-configs') return id;
  return `${id.slice(0, 54)}-${createHash('sha256')
    .update(JSON.stringify([id, input]))
    .digest('hex')
    .slice(0, 8)}`;
}

export interface FunctionStepProps extends StepOptions {
  /** The function's package, with its tag or digest. It is installed once, however many steps use it. */
  readonly package: string;

  /** @default - none */
  readonly input?: StepInput;
}

/** A pipeline step that runs any composition function, given its package and its input. */
export class FunctionStep extends Step {
  constructor(scope: Construct, id: string, props: FunctionStepProps) {
    super(scope, id, { package: props.package }, props, props.input);
  }
}

/**
 * Marks other steps' resources ready by function-auto-ready's rules. It does not affect the resources that you compose
 * in TypeScript.
 */
export class AutoReadyStep extends Step {
  constructor(scope: Construct, id: string, props: Pick<StepOptions, 'position'> = {}) {
    super(scope, id, 'auto-ready', props);
  }
}
