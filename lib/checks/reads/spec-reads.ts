// The fields of its XR's spec that a composition reads, as far as its templates and patches show them.
import { type FieldPath, leavesOf, segments } from '../../kubernetes/field-path';
import { listAt, textAt } from '../fields';
import type { CompositionEntry, StepEntry } from '../inventory';
import type { Site } from '../site';
import { isCompiled, siteOfText } from '../template-sites';
import { analyse } from './analysis';
import { ANY, KEYS } from './read';
import { templateFor } from './templates';

export interface SpecRead {
  /** From the XR's root. A number stands for any item of a list, or any entry of a map. */
  readonly path: FieldPath;
  /** Where the composition names a part of that path. */
  site(name: string): Site;
}

const TO_THE_XR = ['observed', 'composite', 'resource'];

/** Any other field at the top of an XR was meant to be in its spec. */
const isMeantAsSpec = ({ path: [top] }: SpecRead) =>
  typeof top === 'string' && !/^(apiVersion|kind|metadata|status)$/.test(top);

function templateReads(composition: CompositionEntry, { input }: StepEntry): SpecRead[] {
  const template = templateFor({ input });
  const request = template && analyse(template).request;
  const xr = TO_THE_XR.reduce((read, step) => read?.children.get(step), request);
  return [...(xr?.all() ?? [])]
    .filter(({ children }) => children.size === 0)
    .map(({ path }) => ({
      path: path.slice(TO_THE_XR.length).map((step) => (step.startsWith(ANY) || step === KEYS ? 0 : step)),
      site: (name) => siteOfText(composition, new RegExp(`[."]${name.replace(/\W/g, '\\$&')}\\b`)),
    }));
}

function patchReads({ source }: CompositionEntry, { input, path: stepPath }: StepEntry): SpecRead[] {
  const used = listAt(input, 'resources').flatMap((one) =>
    listAt(one, 'patches').map((patch) => textAt(patch, 'patchSetName')),
  );
  return leavesOf(input).flatMap(([place, field]) => {
    if (place.at(-1) !== 'fromFieldPath' || typeof field !== 'string') return [];
    if (place[0] === 'patchSets' && !used.includes(textAt(input, [...place.slice(0, 2), 'name']))) return [];
    const type = textAt(input, [...place.slice(0, place.indexOf('patches') + 2), 'type']) ?? 'FromComposite';
    const readsXr = type.includes('FromComposite') || (place[0] === 'environment' && type.includes('ToEnvironment'));
    // In v1's resources mode, the input's fields stand in the spec itself.
    const inputPath = stepPath[1] === 'resources' ? ['spec'] : [...stepPath, 'input'];
    return readsXr ? [{ path: segments(field), site: () => ({ source, path: [...inputPath, ...place] }) }] : [];
  });
}

/** A typed composition's reads were checked as it was compiled, and are left out. */
export function specReadsOf(composition: CompositionEntry): SpecRead[] {
  return composition.steps
    .flatMap((step) => {
      if (step.runs === 'function-patch-and-transform') return patchReads(composition, step);
      return step.template === undefined || isCompiled(step) ? [] : templateReads(composition, step);
    })
    .filter(isMeantAsSpec);
}
