import { servedSchema } from '../../kubernetes/built-in-schema';
import { isBuiltIn } from '../../kubernetes/kinds';
import type { Manifest } from '../../kubernetes/manifest';
import { own } from '../../kubernetes/values';
import { decodingProblems } from '../decoding';
import { distinct, Field, type FieldProblem } from '../field';
import { hasFormat } from '../formats';
import { fieldOf, type OpenApiSchema, type Problem } from '../openapi';
import { accessValidations } from './access';
import { amount, containerValidations } from './containers';
import { selectorValidations } from './metadata';
import { networkValidations } from './networking';
import { podValidations } from './pods';
import { unservedProblem } from './served';
import { storageValidations } from './storage';
import type { Validations } from './texts';
import { workloadValidations } from './workloads';

export { metadataProblems } from './metadata';

const VALIDATIONS: Validations = {
  ...selectorValidations,
  ...containerValidations,
  ...podValidations,
  ...workloadValidations,
  ...networkValidations,
  ...storageValidations,
  ...accessValidations,
};

/** The schema calls these required, and the API server takes their zero value or fills them in. */
const MAY_BE_ABSENT = new Set([
  'core.HTTPHeader.value',
  'core.Sysctl.value',
  'core.SleepAction.seconds',
  'core.PreferredSchedulingTerm.preference',
  'core.LimitRangeSpec.limits',
  'rbac.RoleRef.apiGroup',
  'scheduling.PriorityClass.value',
  'apiextensions.CustomResourceDefinitionVersion.served',
  'apiextensions.CustomResourceDefinitionVersion.storage',
]);

function checkScalar(schema: OpenApiSchema, field: Field): void {
  if (schema.enum && typeof field.key === 'number') field.require();
  if (schema.enum) field.among(schema.enum);
  if (schema.format === 'int32') field.between(-(2 ** 31), 2 ** 31 - 1);
  else if (schema.format === 'quantity' && amount(field) === undefined) {
    field.invalid('must be a quantity, such as 500m or 1Gi');
  } else if (schema.format === 'byte' && field.isSet && !hasFormat('byte', field.text.replace(/[\r\n]/g, ''))) {
    field.refuse('Invalid value: illegal base64 data');
  }
}

/** Server-side apply tells the items of such a list apart by their keys. */
function checkKeys(schema: OpenApiSchema, items: readonly Field[]): void {
  const keys = schema['x-kubernetes-list-map-keys'];
  const valueOf = (item: Field, key: string) => item.child(key).value ?? fieldOf(schema.items, key)?.default;
  if (keys) distinct(items, (item) => keys.map((key) => String(valueOf(item, key))).join('/'));
  else if (schema['x-kubernetes-list-type'] === 'set') distinct(items);
}

function visit(schema: OpenApiSchema, field: Field): void {
  if (typeof field.value !== 'object' || schema.type === 'string') {
    checkScalar(schema, field);
    return;
  }
  const { children } = field;
  if (schema.items && children.length > 1) checkKeys(schema, children);
  for (const key of schema.required ?? []) {
    const child = field.child(key);
    if (!child.isSet && !Array.isArray(child.value) && !MAY_BE_ABSENT.has(`${schema.title ?? ''}.${key}`))
      child.missing();
  }
  own(VALIDATIONS, schema.title ?? '')?.(field);
  for (const child of children) {
    const inner = schema.items ?? fieldOf(schema, String(child.key));
    // A null in a list is an item with nothing set. The API server writes the owners' uids and the status itself.
    if (inner && (child.exists || schema.items) && child.key !== 'ownerReferences' && child.key !== 'status') {
      visit(inner, child);
    }
  }
}

/** Why an API server would refuse an object, by the step at which it would. Each step runs if those before it pass. */
export interface BuiltInVerdict {
  readonly unserved?: Problem;
  readonly malformed: readonly Problem[];
  readonly invalid: readonly FieldProblem[];
}

/**
 * Validates an object by Kubernetes' own schema and its common validations, apart from its status and the values in its
 * metadata. An object of a kind that a CRD may define passes.
 */
export function validateBuiltIn({ status: _status, ...object }: Manifest): BuiltInVerdict {
  const schema = isBuiltIn(object) ? servedSchema(object) : undefined;
  if (!schema) return { unserved: unservedProblem(object), malformed: [], invalid: [] };
  const malformed = decodingProblems(schema, object);
  const root = new Field(object);
  if (malformed.length === 0) visit(schema, root);
  // A schema and a validation may demand the same field.
  return { malformed, invalid: [...new Map(root.problems.map((one) => [one.path, one])).values()] };
}
