import type { IConstruct } from 'constructs';
import { Needs } from '../../crossplane/needs';
import { ABSENT, type Node, type Shape } from '../../expr/node';
import { isRemovedFrom } from '../removed';
import { missingFields } from '../status';
import { CANARY_ONLY } from './channel';
import { NOTE_VERDICT, RESTORE_VERDICT } from './verdict';

/** One item of a Composition's `spec.pipeline`. */
export interface StepManifest {
  readonly step: string;
  readonly functionRef: { readonly name: string };
  readonly input?: object;
  readonly credentials?: readonly object[];
}

export interface OtherStep {
  readonly owner: IConstruct;
  readonly name: string;
  readonly position: 'before' | 'after';
  readonly writesStatus: readonly string[];
  /** Called at synth, when the function's name is known. */
  readonly produce: () => Omit<StepManifest, 'step'>;
}

const OWN_STEPS = ['canary-only', 'note-earlier-verdict', 'render', 'note-verdict', 'restore-verdict'] as const;
const MOST_OTHER_STEPS = 99 - OWN_STEPS.length;

export function goTemplateInput(
  template: string | readonly string[],
  more: { options?: readonly string[]; delims?: object } = {},
) {
  return {
    apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
    kind: 'GoTemplate',
    source: 'Inline',
    // The function's own default can be changed where it is installed.
    options: more.options ?? ['missingkey=default'],
    delims: more.delims,
    inline: typeof template === 'string' ? { template } : { templates: template },
  };
}

/**
 * A composition's steps: the typed one, those of other functions, and those that keep the typed step's readiness from
 * being overwritten.
 */
export class Pipeline {
  private readonly added: OtherStep[] = [];

  /** @param typed - Gives the typed step's template, where there is such a step. */
  constructor(
    private readonly composition: IConstruct,
    private readonly typed: (() => readonly string[]) | undefined,
  ) {
    if (typed) Needs.of(composition).function(composition, 'go-templating');
    composition.node.addValidation({
      validate: () =>
        typed || this.others.length > 0 ? [] : ['With stepsOnly, the Composition needs a step of your own. Add one.'],
    });
  }

  add(step: OtherStep, where: string): void {
    if (OWN_STEPS.some((name) => name === step.name)) {
      throw new Error(`${where}: the library has a step named "${step.name}". Choose another id.`);
    }
    if (this.others.length === MOST_OTHER_STEPS) {
      throw new Error(`${where}: a composition has room for ${MOST_OTHER_STEPS} steps. Merge some of them.`);
    }
    this.added.push(step);
  }

  /** The parts of the Xrd's contract that no step answers for. */
  missingStatus(typed: ReadonlyMap<string, Node>, schema: Shape): string[] {
    const others = this.others.flatMap((step) => step.writesStatus.map((key) => [key, ABSENT] as const));
    const hint = this.others.length > 0 ? " If a step writes it, list it in that step's writesStatus." : '';
    return missingFields(new Map([...others, ...typed]), schema, 'status').map((fault) => fault + hint);
  }

  manifests(isCanary: boolean): StepManifest[] {
    const [before, after] = [this.at('before'), this.at('after')];
    const guard = isCanary ? [this.own('canary-only', CANARY_ONLY)] : [];
    if (!this.typed) return [...guard, ...before, ...after];

    const render = this.own('render', this.typed());
    if (this.others.length === 0) return [...guard, render];
    return [
      ...guard,
      ...before,
      ...(before.length > 0 ? [this.own('note-earlier-verdict', NOTE_VERDICT)] : []),
      render,
      ...(after.length > 0 ? [this.own('note-verdict', NOTE_VERDICT)] : []),
      ...after,
      this.own('restore-verdict', RESTORE_VERDICT),
    ];
  }

  private get others(): OtherStep[] {
    return this.added.filter(({ owner }) => !isRemovedFrom(this.composition, owner));
  }

  private at(position: OtherStep['position']): StepManifest[] {
    return this.others.filter((one) => one.position === position).map((one) => ({ step: one.name, ...one.produce() }));
  }

  private own(step: (typeof OWN_STEPS)[number], template: string | readonly string[]): StepManifest {
    const { name } = Needs.of(this.composition).function(this.composition, 'go-templating');
    return { step, functionRef: { name }, input: goTemplateInput(template) };
  }
}
