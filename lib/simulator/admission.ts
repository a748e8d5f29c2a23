import { brief, valueAt } from '../kubernetes/field-path';
import { refusedChanges } from '../kubernetes/immutable-fields';
import { goTypeName, groupKind, groupOf, type KubeObject, type Metadata } from '../kubernetes/manifest';
import { isDnsSubdomain } from '../kubernetes/names';
import { type Fields, isMapping } from '../kubernetes/values';
import { admit } from '../schema/admission';
import { metadataProblems, validateBuiltIn } from '../schema/built-in';
import type { FieldProblem } from '../schema/field';
import type { OpenApiSchema, Problem } from '../schema/openapi';
import { withBuiltInDefaults } from './built-in-kinds';
import type { Kinds } from './kinds';
import { shapeOf } from './known-shapes';
import { ReconcileError } from './reconcile-error';
import { conform } from './shapes';

/** An API server's refusal of an object. */
export class Refusal extends ReconcileError {
  constructor(
    message: string,
    invalid: boolean,
    /** Each fault on its own, beginning with its field's path. */
    readonly faults: readonly string[],
  ) {
    super(message, invalid);
  }
}

export function isValidName(object: KubeObject): boolean {
  const { name } = object.metadata;
  const plain = groupOf(object.apiVersion) === 'rbac.authorization.k8s.io' ? name.replaceAll(':', '') : name;
  return isDnsSubdomain(plain);
}

const printed = ({ path, message }: Problem): string => `${path || '<nil>'}: ${message}`;

const listed = (faults: readonly string[]): string => (faults.length > 1 ? `[${faults.join(', ')}]` : faults.join());

/** Server-side apply checks names and types of fields before it validates, and its refusal is not a 422. */
function malformed(object: KubeObject, faults: readonly string[]): Refusal {
  const { namespace = '', name } = object.metadata;
  const lines = faults.map((fault) => `.${fault}`);
  const text = lines.length > 1 ? `errors:\n  ${lines.join('\n  ')}` : lines.join();
  const message = `failed to create typed patch object (${namespace}/${name}; ${goTypeName(object)}): ${text}`;
  return new Refusal(message, false, faults);
}

function invalid(object: KubeObject, faults: readonly string[]): Refusal {
  return new Refusal(`${groupKind(object)} "${object.metadata.name}" is invalid: ${listed(faults)}`, true, faults);
}

function admitBySchema(schema: OpenApiSchema, object: KubeObject, old: KubeObject | undefined) {
  const result = admit(schema, object, old);
  const undeclared = result.pruned.map((path) => `${path}: field not declared in schema`);
  if (undeclared.length > 0) throw malformed(object, undeclared);
  const problems = result.problems.map(printed);
  const mistyped = problems.filter((problem) => problem.includes('must be of type'));
  if (mistyped.length > 0) throw malformed(object, mistyped);
  return { object: result.object, problems, unchecked: result.unchecked };
}

function tidy(metadata: Metadata): Metadata {
  const isEmpty = (value: unknown) => value === null || (typeof value === 'object' && Object.keys(value).length === 0);
  return Object.fromEntries(Object.entries(metadata).filter(([, value]) => !isEmpty(value))) as unknown as Metadata;
}

function schemaFor(kinds: Kinds, object: KubeObject): OpenApiSchema | undefined {
  const schemas = kinds.get(object)?.schemas;
  if (!schemas || schemas.has(object.apiVersion)) return schemas?.get(object.apiVersion);
  const message = `no matches for kind "${object.kind}" in version "${object.apiVersion}"`;
  throw new Refusal(message, false, [`apiVersion: ${message}. It is served as ${[...schemas.keys()].join(', ')}`]);
}

type ProblemTest = (problem: FieldProblem) => boolean;

function admitBuiltIn(object: KubeObject, old: KubeObject | undefined, isOverlooked?: ProblemTest) {
  const verdict = validateBuiltIn(object);
  if (verdict.unserved) throw new Refusal(verdict.unserved.message, false, [printed(verdict.unserved)]);
  if (verdict.malformed.length > 0) throw malformed(object, verdict.malformed.map(printed));
  const problems = verdict.invalid.filter((problem) => !isOverlooked?.(problem)).map(printed);
  return { object: withBuiltInDefaults(object, old), problems, unchecked: [] };
}

/**
 * What an API server stores for an object, apart from its status, and the checks not made. It throws a Refusal.
 *
 * @param isOverlooked - Picks the problems with an object of a built-in kind that are let pass, such as a fixture's gaps.
 */
export function admitObject(
  kinds: Kinds,
  written: KubeObject,
  old: KubeObject | undefined,
  isOverlooked?: ProblemTest,
) {
  const misshapen: string[] = [];
  const given = conform(written, shapeOf(written), '', misshapen) as KubeObject;
  if (misshapen.some((fault) => !fault.endsWith(': Required value'))) throw malformed(written, misshapen);
  if (misshapen.length > 0) throw invalid(written, misshapen);
  const mistyped = ['metadata.labels', 'metadata.annotations'].flatMap((path) =>
    Object.entries(valueAt(given, path) ?? {})
      .filter(([, value]) => typeof value !== 'string' && value !== null)
      .map(([key, value]) => `${path}.${key}: expected string, got ${brief(value)}`),
  );
  if (mistyped.length > 0) throw malformed(given, mistyped);
  const schema = schemaFor(kinds, given);
  const tidied = { ...given, metadata: tidy(given.metadata) };
  const { object, problems, unchecked } = schema
    ? admitBySchema(schema, tidied, old)
    : admitBuiltIn(tidied, old, isOverlooked);
  const frozen = (old ? refusedChanges(old, object) : []).map(
    ({ path }) => `${path}: Invalid value: field is immutable`,
  );
  const faults = [...metadataProblems(object).map(printed), ...frozen, ...problems];
  if (faults.length > 0) throw invalid(object, faults);
  return { object, unchecked };
}

// Validation keeps its plans by a schema's identity, so each derived schema is made once.
const statusSchemas = new WeakMap<OpenApiSchema, OpenApiSchema>();

/** What an API server stores for the status of an XR, and the checks not made. It throws a Refusal. */
export function admitStatus(kinds: Kinds, xr: KubeObject, status: Fields) {
  const whole = schemaFor(kinds, xr);
  if (!whole) return { status, unchecked: [] };
  let schema = statusSchemas.get(whole);
  if (!schema) {
    // The spec has been admitted already. Only a rule at the root can read it.
    const spec = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } as const;
    schema = whole['x-kubernetes-validations'] ? whole : { ...whole, properties: { ...whole.properties, spec } };
    statusSchemas.set(whole, schema);
  }
  const { object, problems, unchecked } = admitBySchema(schema, { ...xr, status }, xr);
  if (problems.length > 0) throw invalid(xr, problems);
  return { status: isMapping(object.status) ? object.status : {}, unchecked };
}

/** An XR or a claim at its XRD's referenceable version, and the fields lost on the way, as happens with no conversion webhook. */
export function toReferenceable(kinds: Kinds, xr: KubeObject): { object: KubeObject; lost: readonly string[] } {
  const { claimed, xrd = claimed, schemas } = kinds.get(xr) ?? {};
  const schema = xrd && xrd.apiVersion !== xr.apiVersion ? schemas?.get(xrd.apiVersion) : undefined;
  if (!xrd || !schema) return { object: xr, lost: [] };
  const { object, pruned } = admit(schema, { ...admitObject(kinds, xr, undefined).object, apiVersion: xrd.apiVersion });
  return { object, lost: pruned };
}
