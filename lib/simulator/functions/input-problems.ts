import { type Fields, own } from '../../kubernetes/values';
import { type DecodingProblem, decodingProblems } from '../../schema/decoding';
import { Field, type FieldProblem } from '../../schema/field';
import { fieldOf, type OpenApiSchema } from '../../schema/openapi';
import { inputSchemas } from './input-schemas';
import { patchAndTransform } from './patch-and-transform/refusals';

function goTemplating(input: Field): void {
  const source = input.child('source');
  source.among(['Inline', 'FileSystem', 'Environment']);
  const { isSet: hasTemplate } = input.at('inline.template');
  if (source.text === 'Inline' && !hasTemplate) input.at('inline.templates').require('or else inline.template');
  if (source.text === 'FileSystem') input.at('fileSystem.dirPath').require();
  if (source.text === 'Environment') input.at('environment.key').require();
  for (const option of input.child('options').children) {
    option.among(['invalid', 'default', 'zero', 'error'].map((value) => `missingkey=${value}`));
  }
}

/** The entries by which function-environment-configs and function-extra-resources choose what to fetch. */
function selections(entries: Field): void {
  for (const entry of entries.children) {
    if (entry.child('type').text !== 'Selector') entry.child('ref').require('unless the type is Selector');
    else {
      for (const label of entry.child('selector').require().child('matchLabels').children) {
        const isFixed = label.child('type').text === 'Value';
        const value = label.child(isFixed ? 'value' : 'valueFromFieldPath');
        if (!value.exists) value.missing(isFixed ? 'for the type Value' : 'unless the type is Value');
      }
    }
  }
}

/** What each function always refuses, beyond its schema. */
const REFUSALS: Readonly<Record<string, (input: Field) => void>> = {
  'function-go-templating': goTemplating,
  'function-patch-and-transform': patchAndTransform,
  'function-environment-configs': (input) => selections(input.at('spec.environmentConfigs')),
  'function-extra-resources': (input) => selections(input.at('spec.extraResources')),
};

/** The fields and the values that a function takes, and that its published CRD lacks. */
const UNPUBLISHED = /^spec\.(environmentConfigs\[\d+\]\.toFieldPath|policy\.resolve|params[.[].*)$/;
const UNPUBLISHED_VALUES = ['Join', 'Replace', 'ToAdler32'];

/** The CRDs call these required, and the functions do without. */
const MAY_BE_ABSENT =
  /^(resources|spec\.(extraResources|source|credentials\.\w+))$|\.(result|separator|replace|patches)$/;

function checkValues(schema: OpenApiSchema, field: Field): void {
  if (schema.enum && !UNPUBLISHED_VALUES.includes(field.text)) field.among(schema.enum);
  for (const key of schema.required ?? []) {
    const child = field.child(key);
    if (!child.exists && fieldOf(schema, key)?.default === undefined && !MAY_BE_ABSENT.test(child.path))
      child.missing();
  }
  for (const child of field.children) {
    const inner = schema.items ?? fieldOf(schema, String(child.key));
    if (inner && (child.exists || schema.items)) checkValues(inner, child);
  }
}

/**
 * Why a function would refuse its input, and the release whose schema says so.
 *
 * @param name - The function's usual name. Nothing is known of any but the pinned ones.
 */
export function inputProblems(
  name: string,
  input: Fields,
): { version: string; problems: (DecodingProblem & FieldProblem)[] } | undefined {
  const pinned = own(inputSchemas(), name);
  if (!pinned) return undefined;
  const { version, schema } = pinned;
  const malformed = decodingProblems(schema, input).filter(({ path }) => !UNPUBLISHED.test(path));
  if (malformed.length > 0) return { version, problems: malformed };
  const root = new Field(input);
  checkValues(schema, root);
  own(REFUSALS, name)?.(root);
  return { version, problems: [...new Map(root.problems.map((one) => [one.path, one])).values()] };
}
