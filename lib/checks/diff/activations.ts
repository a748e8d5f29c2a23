import { activationPolicyKind, isManagedResource, resourceName } from '../../kubernetes/crossplane-kinds';
import { textsAt } from '../fields';
import type { Inventory } from '../inventory';
import { pluralsOf } from '../rights';
import { describePlaced } from '../trials/placed';
import { breaking } from './edits/edit';
import { matches } from './pattern';
import type { Draft } from './result';
import type { Need } from './rights';
import type { Sides } from './sides';

function activationsOf(side: Inventory) {
  return side
    .ofKind(activationPolicyKind)
    .flatMap((source) => textsAt(source.manifest, 'spec.activate').map((pattern) => ({ pattern, source })));
}

/**
 * The kinds of managed resource that the old side activates, that the new side does not, and that are still in use.
 *
 * @param unrun - The text of the pipelines that could not be run, which use a kind if they mention its group.
 */
export function* withdrawnActivations(
  { before, after }: Sides,
  needs: readonly Need[],
  unrun: string,
): Generator<Draft> {
  const active = activationsOf(after);
  const isActive = (name: string) => active.some(({ pattern }) => matches(pattern, name));
  const used = needs.flatMap((need) => {
    const managed =
      need.carrier ?? (need.target === undefined && isManagedResource(need.object) ? need.object : undefined);
    return managed ? [{ need, managed }] : [];
  });
  for (const { pattern, source } of activationsOf(before).filter((one) => !isActive(one.pattern))) {
    const withdrawn = (name: string, use: string): Draft => ({
      ...breaking(
        'activation-withdrawn',
        `${use}, and a new control plane would not serve the kind. Keep it in an activation policy.`,
      ),
      at: [name],
      subject: `The activation of ${name}`,
      origin: source.origin,
    });
    for (const { need, managed } of used) {
      const names = pluralsOf(before, managed).map((plural) => resourceName({ ...managed, plural }));
      const name = names.find((one) => matches(pattern, one));
      if (name !== undefined && !names.some(isActive)) yield withdrawn(name, `${describePlaced(need)} still needs it`);
    }
    const groups = unrun.match(/[\w.-]+\.(upbound|crossplane)\.io(?=\/)/g) ?? [];
    if (groups.some((group) => matches(pattern.replace(/^\w+\./, '*.'), `any.${group}`))) {
      yield withdrawn(pattern, 'A pipeline that could not be run may still need it');
    }
  }
}
