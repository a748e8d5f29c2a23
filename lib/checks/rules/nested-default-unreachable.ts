import { leavesOf } from '../../kubernetes/field-path';
import { isBuiltInFunction } from '../../simulator/functions/built-ins';
import { doubted } from '../doubts';
import { at } from '../fields';
import type { CompositionEntry, XrdEntry } from '../inventory';
import { listed, type Problem, type Rule, sameHoldsFor, type Scope, type StaticRule } from '../rule';
import { childrenOf, nameOfField, type SchemaNode, specFieldsOf } from '../schemas';
import { inputsAndCodeOf } from '../step-files';
import { isCompiled } from '../template-sites';
import { effectOfOmitting } from '../trials/omitted-objects';
import { isWholeRepository } from '../variants';

const isDemanded = ({ required, schema }: SchemaNode) => required && !('default' in schema);

/** Templates and patches read a missing field much as they read its zero value, so such a default is not missed. */
const isNotZero = (value: unknown) => !/^(null|false|0|""|\[\]|\{\})$/.test(JSON.stringify(value ?? null));

const isSwitch = (node: SchemaNode) =>
  /^(enabled?|create|install)$/.test(nameOfField(node.field)) && node.schema.default !== true;

function linesOf(composition: CompositionEntry): string[] {
  return leavesOf(inputsAndCodeOf(composition)).flatMap(([, value]) => String(value).split('\n'));
}

/** Whether a composition makes up for a default itself, with a fallback to the same value or a base that holds it. */
function repeats(lines: readonly string[], node: SchemaNode): boolean {
  if (lines.includes(String(node.schema.default))) return true;
  const reading = lines.filter((line) => line.split(/[^\w-]+/).includes(nameOfField(node.field)));
  const value = String(node.schema.default).toLowerCase();
  return reading.some(
    (line) => /\b(default|dig|or|else|get|coalesce)\b/.test(line) && line.toLowerCase().includes(value),
  );
}

/** An optional object, and its fields whose defaults an XR without it does not get. */
interface Unreachable {
  readonly object: SchemaNode;
  readonly defaulted: readonly SchemaNode[];
}

function unreachableIn(scope: Scope, xrd: XrdEntry): Unreachable[] {
  // A typed composition cannot read an optional object without saying what its absence means.
  const compositions = scope.inventory.compositionsOf(xrd.type);
  const isTyped = compositions.length > 0 && compositions.every(({ steps }) => steps.some(isCompiled));
  if (isTyped || scope.isChecked(xrd.source)) return [];
  return specFieldsOf(xrd).flatMap((object) => {
    if (object.required || 'default' in object.schema) return [];
    // Crossplane's own reference type, copied from a provider's CRD, whose default is what its absence means.
    if (at(object.schema, 'properties.resolution.default') === 'Required') return [];
    const children = childrenOf(object);
    // An object with a required field or a switch of its own is a feature that is off until it is written.
    if (children.some((child) => isDemanded(child) || isSwitch(child))) return [];
    const defaulted = children.filter(({ schema, field }) => !field.endsWith('[*]') && isNotZero(schema.default));
    return defaulted.length > 0 ? { object, defaulted } : [];
  });
}

/** Leaves out the defaults that every composition seems, by its text, to make up for. */
function notRepeated(compositions: readonly CompositionEntry[], all: readonly Unreachable[]): Unreachable[] {
  const texts = all.length > 0 ? compositions.map(linesOf) : [];
  const isMissed = (child: SchemaNode) => texts.length === 0 || !texts.every((lines) => repeats(lines, child));
  return all
    .map(({ object, defaulted }) => ({ object, defaulted: defaulted.filter(isMissed) }))
    .filter(({ defaulted }) => defaulted.length > 0);
}

/** One problem for all, since an author who does not know this makes the mistake all through an XRD. */
function problemOf(xrd: XrdEntry, [first, ...others]: readonly Unreachable[], doubt: string | false): Problem[] {
  if (!first) return [];
  const { object, defaulted } = first;
  const more = sameHoldsFor(
    others.map((one) => one.object.field),
    10,
  );
  const message = `An XR without ${object.field} gets no default for ${listed(defaulted.map(({ field }) => field))}.${more}`;
  return [doubted({ at: { source: xrd.source, path: object.path }, message }, doubt)];
}

function doubtAboutFunctions(compositions: readonly CompositionEntry[]): string | false {
  const isUnread = ({ steps }: CompositionEntry) => steps.some(({ runs }) => !isBuiltInFunction(runs));
  return compositions.length > 0 && compositions.every(isUnread) && 'Its function may have the same defaults.';
}

export const nestedDefaultUnreachable: StaticRule = {
  id: 'nested-default-unreachable',
  level: 'warning',
  finds: 'Defaults inside an optional object that has no default itself.',
  because:
    'The API server fills in defaults only within objects that are there. An XR that leaves the object out gets ' +
    'none of them. Where XRs are rendered, it is a warning only if the XR then fails or composes other values.',
  fix: 'Give the object `default: {}`.',

  *check(scope) {
    const { inventory } = scope;
    for (const xrd of inventory.xrds) {
      const compositions = inventory.compositionsOf(xrd.type);
      yield* problemOf(xrd, notRepeated(compositions, unreachableIn(scope, xrd)), doubtAboutFunctions(compositions));
    }
  },
};

const MAX_OBJECTS = 8;

/** The same rule where XRs are rendered, which shows whether a composition makes up for the defaults. */
export const nestedDefaultWhenRendered: Rule = {
  ...nestedDefaultUnreachable,

  async *check(scope) {
    const { inventory, runs } = scope;
    for (const xrd of inventory.xrds) {
      const compositions = inventory.compositionsOf(xrd.type);
      const own = runs.filter((run) => run.xrd === xrd);
      const [differing, absent, untried]: [Unreachable[], Unreachable[], Unreachable[]] = [[], [], []];
      for (const [index, one] of unreachableIn(scope, xrd).entries()) {
        const isTried = differing.length === 0 && index < MAX_OBJECTS;
        const effect = isTried ? await effectOfOmitting(compositions, own, one.object.field) : undefined;
        // What is on by default is not meant to be absent.
        const isOn = one.defaulted.some(({ schema }) => schema.default === true);
        if (effect === undefined) untried.push(one);
        else if (effect !== 'none') (effect === 'output differs' || isOn ? differing : absent).push(one);
      }
      // Somebody who names an XRD alone asks about its schema. In a repository, its compositions decide.
      const isInDoubt = differing.length === 0 && (compositions.length > 0 || isWholeRepository(inventory));
      const doubt =
        absent.length > 0
          ? 'That only leaves parts out of what is composed, which may be meant.'
          : 'Whether that changes what is composed could not be tried.';
      yield* problemOf(xrd, [...differing, ...absent, ...notRepeated(compositions, untried)], isInDoubt && doubt);
    }
  },
};
