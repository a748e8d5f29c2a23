import type { Field, TextRule } from '../../../schema/field';
import { compilePattern } from '../../../schema/re2';

const REGEXP: TextRule = [(text) => !(compilePattern(text) instanceof Error), 'invalid regexp'];

/** For each value of a `type`, the field that goes with it. */
type Companions = Readonly<Record<string, string | undefined>>;

const MATH: Companions = { Multiply: 'multiply', ClampMin: 'clampMin', ClampMax: 'clampMax' };
const STRING: Companions = {
  Format: 'fmt',
  Convert: 'convert',
  TrimPrefix: 'trim',
  TrimSuffix: 'trim',
  Regexp: 'regexp',
  Join: 'join',
  Replace: 'replace',
};
const DETAILS: Companions = {
  FromValue: 'value',
  FromConnectionSecretKey: 'fromConnectionSecretKey',
  FromFieldPath: 'fromFieldPath',
};
const CHECKS: Companions = { MatchString: 'matchString', MatchInteger: 'matchInteger' };

/** No API server fills in the defaults that the input's CRD has, so most types must be written out. */
function typed(field: Field, companions: Companions, fallback?: string): void {
  const type = field.child('type');
  if (fallback === undefined) type.require('the function has no default for it');
  const name = type.text || fallback || '';
  const companion = Object.hasOwn(companions, name) ? field.child(companions[name] ?? '') : undefined;
  if (companion && !companion.exists) companion.missing(`for the type ${name}`);
}

function transform(field: Field): void {
  const type = field.child('type').text;
  const settings = field.child(type);
  if (type === '') return;
  if (!settings.exists) settings.missing(`for the type ${type}`);
  else if (type === 'math') typed(settings, MATH);
  else if (type === 'map' && settings.children.length === 0) settings.missing('at least one pair');
  else if (type === 'string') {
    typed(settings, STRING);
    settings.at('regexp.match').matches(REGEXP);
  } else if (type === 'match') {
    for (const pattern of settings.child('patterns').require().children) {
      typed(pattern, { literal: 'literal', regexp: 'regexp' }, 'literal');
      pattern.child('regexp').matches(REGEXP);
    }
  }
}

function patch(field: Field, sets: readonly string[]): void {
  const type = field.child('type').text;
  if (type === 'PatchSet') {
    const name = field.child('patchSetName').require();
    name.matches([(text) => sets.includes(text), 'there is no patch set of this name']);
  } else if (type.startsWith('Combine')) {
    const combine = field.child('combine').require();
    if (combine.exists) for (const key of ['string', 'variables']) combine.child(key).require();
    field.child('toFieldPath').require(`for the type ${type}`);
  } else field.child('fromFieldPath').require();
  field.child('transforms').children.forEach(transform);
}

/** What function-patch-and-transform refuses on every pass, beyond its schema. */
export function patchAndTransform(input: Field): void {
  const [resources, sets, environment] = [
    input.child('resources'),
    input.child('patchSets'),
    input.child('environment'),
  ];
  if (!environment.child('patches').isSet) resources.require('resources or environment patches are required');
  const names = sets.children.map((set) => set.child('name').text);
  for (const owner of [...resources.children, ...sets.children, environment]) {
    for (const one of owner.child('patches').children) patch(one, names);
    for (const detail of owner.child('connectionDetails').children) typed(detail, DETAILS);
    for (const check of owner.child('readinessChecks').children) {
      typed(check, CHECKS);
      if (!['None', 'MatchCondition', ''].includes(check.child('type').text)) check.child('fieldPath').require();
      const condition = check.child('matchCondition');
      if (condition.exists) for (const key of ['type', 'status']) condition.child(key).require();
    }
  }
}
