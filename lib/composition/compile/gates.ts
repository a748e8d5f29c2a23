// What a resource waits for besides its inputs: to be created, to be updated, or to adopt something.
import { field } from '../../expr/field';
import { freeRefs, isSecretRef } from '../../expr/inspect';
import { fallback } from '../../expr/absence';
import { toNode } from '../../expr/facade';
import type { ObjectNode, Ref } from '../../expr/node';
import { apply, type Argument, type Code, select } from '../../go-template/tree';
import { externalNameAnnotation } from '../../kubernetes/crossplane-kinds';
import { type Dependency, labelOf, own, type ResourceEntry } from '../model';
import { withField } from '../patch';
import { ADOPTED } from '../stored/annotations';
import type { Context } from './context';
import { COMPARE, FINISH } from './templates/updates';
import { AWAIT } from './templates/waiting';

/** Makes a resource wait for each dependency, unless it has a reason not to. */
function awaitAll(context: Context, entry: ResourceEntry, dependencies: readonly Dependency[], unless: Code): void {
  for (const dependency of dependencies) {
    const other = context.state(dependency);
    const canBeOff = dependency.type === 'lookUp' || (dependency.type === 'resource' && dependency.when);
    const isMet = apply('or', unless, select(other, 'ready'), ...(canBeOff ? [select(other, 'off')] : []));
    context.call(AWAIT, context.state(entry), `${labelOf(dependency)} to be ready`, isMet);
  }
}

export function writeCreationGates(context: Context, entry: ResourceEntry): void {
  awaitAll(context, entry, entry.dependsOn, select(context.state(entry), 'observed'));
}

export const hasUpdateGates = (entry: ResourceEntry) => entry.updateAfter.length > 0 || entry.finishFirst;

/** A resource with nothing to update is rendered as ever, so that its drift is still undone. */
export function writeUpdateGates(context: Context, entry: ResourceEntry, revision: readonly Argument[]): void {
  const state = context.state(entry);
  // A revision leaves secrets out, so it cannot show that they are the same.
  if (!freeRefs(entry.body).some(isSecretRef)) context.call(COMPARE, state, ...revision);
  awaitAll(context, entry, entry.updateAfter, select(state, 'unchanged'));
  if (entry.finishFirst) context.call(FINISH, state, select(state, 'observed', ...(entry.carrier?.reportedAt ?? [])));
}

/** A manifest with the external name and the policies that the `adopt` template has settled on. */
export function withAdoption(manifest: ObjectNode): ObjectNode {
  const optionalOwn = (name: string): Ref => ({ ...own(name), absence: 'optional' });
  const adopted = optionalOwn('adopted');
  const given = field(field(field(manifest, 'metadata'), 'annotations'), externalNameAnnotation);
  const named = withField(manifest, ['metadata', 'annotations', externalNameAnnotation], fallback(adopted, given));
  return withField(withField(named, ['metadata', 'annotations', ADOPTED], adopted), ['spec', 'managementPolicies'], {
    kind: 'when',
    test: fallback({ ...optionalOwn('adopting'), shape: { type: 'boolean' } }, toNode(false)),
    then: toNode(['Observe']),
    otherwise: field(field(manifest, 'spec'), 'managementPolicies'),
  });
}
