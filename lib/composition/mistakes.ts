import { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { Xrd } from '../crossplane/xrd';
import { unused } from '../expr/facade';
import { describe } from '../expr/inspect';
import { shapeOf } from '../expr/shape';
import { allEntries, type Model } from './model';
import { placementOf } from './placement';
import { groupKind } from '../kubernetes/manifest';

/** A cdk8s object under a Composition would be written once, as it is, and not for each XR. */
export function strayObjects(composition: IConstruct, own: IConstruct): string[] {
  return composition.node
    .findAll()
    .filter((child) => child !== own && child instanceof ApiObject)
    .map(
      (child) =>
        `${child.node.path} is a static cdk8s object, which cannot be composed for each XR. ` +
        'Create it in the build function of a ComposedChart, or move it to a Chart.',
    );
}

/** JavaScript takes any expression for true, so one that was built and never used was most likely tested with `if`. */
export function unusedExpressions(model: Model): { errors: string[]; warnings: string[] } {
  const nodes = model.xr.ledger ? unused(model.xr.ledger) : [];
  const messages = (tests: boolean, fix: string) => [
    ...new Set(
      nodes
        .filter(
          (node) =>
            (shapeOf(node)?.type === 'boolean' || (node.kind === 'ref' && node.absence === 'optional')) === tests,
        )
        .map((node) => `${describe(node)} was built, but reaches no output. ${fix}`),
    ),
  ];
  return {
    errors: messages(
      true,
      'If it was tested with if, !, && or ?:, it counted as true. Use when(), not(), isPresent(), or the when option.',
    ),
    warnings: messages(false, 'Use it, or remove it.'),
  };
}

/** When an XR moves to a composition that has another kind under the same key, Crossplane forgets the old resource. */
export function leakingKeys(xrd: Xrd, model: Model): string[] {
  const rules = xrd._specSchema['x-kubernetes-validations'] ?? [];
  if (rules.some(({ fieldPath }) => fieldPath === '.crossplane.compositionRef')) return [];
  const kindsOf = ({ entries }: Model) =>
    new Map(
      allEntries(entries).flatMap((entry) =>
        entry.type === 'resource' ? [[entry.key, groupKind(entry.carrier?.kind ?? entry.kind)]] : [],
      ),
    );
  const all = xrd._compositions.map((one) => placementOf(one).model);
  return all.slice(0, all.indexOf(model)).flatMap((other) => {
    const theirs = kindsOf(other);
    return [...kindsOf(model)]
      .filter(([key, kind]) => (theirs.get(key) ?? kind) !== kind)
      .map(
        ([key, kind]) =>
          `the key "${key}" is a ${kind} here and a ${theirs.get(key) ?? ''} in ${other.where}, so an XR that ` +
          'switches composition would leave one behind. ' +
          'Choose another key, or set immutableComposition on the Xrd.',
      );
  });
}
