import { leavesOf } from '../../kubernetes/field-path';
import { isBuiltInFunction } from '../../simulator/functions/built-ins';
import { doubted } from '../doubts';
import { at } from '../fields';
import type { CompositionEntry } from '../inventory';
import { listed, sameHoldsFor, type StaticRule } from '../rule';
import { childrenOf, descendantsOf, type SchemaNode, versionsOf } from '../schemas';
import { inputsAndCodeOf } from '../step-files';
import { isCompiled } from '../template-sites';

const isDemanded = ({ required, schema }: SchemaNode) => required && !('default' in schema);

/** Templates and patches read a missing field much as they read its zero value, so such a default is not missed. */
const isNotZero = (value: unknown) => !/^(null|false|0|""|\[\]|\{\})$/.test(JSON.stringify(value ?? null));

const nameOf = ({ field }: SchemaNode) => field.slice(field.lastIndexOf('.') + 1);
const isSwitch = (node: SchemaNode) => /^(enabled?|create|install)$/.test(nameOf(node)) && node.schema.default !== true;

function linesOf(composition: CompositionEntry): string[] {
  return leavesOf(inputsAndCodeOf(composition)).flatMap(([, value]) => String(value).split('\n'));
}

/** Whether a composition makes up for a default itself, with a fallback to the same value or a base that holds it. */
function repeats(lines: readonly string[], node: SchemaNode): boolean {
  if (lines.includes(String(node.schema.default))) return true;
  const reading = lines.filter((line) => line.split(/[^\w-]+/).includes(nameOf(node)));
  const value = String(node.schema.default).toLowerCase();
  return reading.some(
    (line) => /\b(default|dig|or|else|get|coalesce)\b/.test(line) && line.toLowerCase().includes(value),
  );
}

export const nestedDefaultUnreachable: StaticRule = {
  id: 'nested-default-unreachable',
  level: 'warning',
  finds: 'Defaults inside an optional object that has no default itself.',
  because:
    'The API server fills in defaults only within objects that are there. An XR that leaves the object out gets ' +
    'none of them.',
  fix: 'Give the object `default: {}`.',

  *check(scope) {
    const { inventory } = scope;
    for (const xrd of inventory.xrds) {
      // A typed composition cannot read an optional object without saying what its absence means.
      const compositions = inventory.compositionsOf(xrd.type);
      if (
        scope.isChecked(xrd.source) ||
        (compositions.length > 0 && compositions.every(({ steps }) => steps.some(isCompiled)))
      )
        continue;
      const texts = compositions.map(linesOf);
      const nodes = versionsOf(xrd).flatMap(({ root, referenceable }) => (referenceable ? descendantsOf(root) : []));
      const unreachable: (readonly [SchemaNode, SchemaNode[]])[] = [];
      for (const node of nodes.filter(({ field }) => field.startsWith('spec.'))) {
        // Crossplane's own reference type, copied from a provider's CRD, whose default is what its absence means.
        if (at(node.schema, 'properties.resolution.default') === 'Required') continue;
        // An object with a required field or a switch of its own is a feature that is off until it is written.
        if (node.required || 'default' in node.schema || childrenOf(node).some(isDemanded)) continue;
        if (childrenOf(node).some(isSwitch)) continue;
        const defaulted = childrenOf(node)
          .filter(({ schema, field }) => !field.endsWith('[*]') && isNotZero(schema.default))
          .filter((child) => texts.length === 0 || !texts.every((lines) => repeats(lines, child)));
        if (defaulted.length > 0) unreachable.push([node, defaulted]);
      }
      // An author who does not know this makes the mistake all through an XRD.
      const [first, ...others] = unreachable;
      if (!first) continue;
      const [node, defaulted] = first;
      const more = sameHoldsFor(
        others.map(([{ field }]) => field),
        10,
      );
      const message = `An XR without ${node.field} gets no default for ${listed(defaulted.map(({ field }) => field))}.${more}`;
      const isUnread = ({ steps }: CompositionEntry) => steps.some(({ runs }) => !isBuiltInFunction(runs));
      yield doubted(
        { at: { source: xrd.source, path: node.path }, message },
        compositions.length > 0 && compositions.every(isUnread) && 'Its function may have the same defaults.',
      );
    }
  },
};
