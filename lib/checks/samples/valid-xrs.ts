import { leavesOf } from '../../kubernetes/field-path';
import type { Manifest } from '../../kubernetes/manifest';
import { isLabelValue, isQualifiedName, LABEL_NAME, SUBDOMAIN_NAME } from '../../kubernetes/names';
import { type Fields, isMapping, own } from '../../kubernetes/values';
import { admit, applyDefaults, checkValue, prune } from '../../schema/admission';
import { fieldOf, type OpenApiSchema, valuesOf } from '../../schema/openapi';
import { sampleValue } from '../../testing/scenarios/sample-value';
import { mapAt } from '../fields';
import type { XrdEntry } from '../inventory';
import { ANY, KEYS, Read } from '../reads/read';
import { valuesFor } from './values';

const MAX_REPAIRS = 3;
const MAX_TRIES = 80;

const METADATA: Readonly<Record<string, OpenApiSchema>> = {
  name: { type: 'string', ...SUBDOMAIN_NAME, maxLength: LABEL_NAME.maxLength },
  namespace: { type: 'string', ...LABEL_NAME },
  labels: { type: 'object', additionalProperties: { type: 'string' } },
  annotations: { type: 'object', additionalProperties: { type: 'string' } },
};
const OPEN: OpenApiSchema = { 'x-kubernetes-preserve-unknown-fields': true };
/** What Crossplane writes into a spec. */
const MACHINERY = /^(crossplane|composition\w+|claimRef|resourceRefs)$/;

function below(schema: OpenApiSchema | undefined, step: string): OpenApiSchema | undefined {
  if (step === KEYS) return schema?.type === 'array' || schema?.properties ? undefined : { type: 'string' };
  const declared = step.startsWith(ANY) ? (schema?.items ?? valuesOf(schema)) : fieldOf(schema, step);
  return declared ?? (schema?.['x-kubernetes-preserve-unknown-fields'] ? OPEN : undefined);
}

/** A copy with a value at a path. What leads there is made with only its required fields. */
function withField(
  parent: unknown,
  schema: OpenApiSchema | undefined,
  [step, ...rest]: readonly string[],
  change: { readonly value: unknown; readonly position: number; readonly name?: string },
): unknown {
  const { value, position, name = 'item' } = change;
  if (step === undefined) return value;
  if (parent === undefined && value === undefined && ![step, ...rest].includes(ANY)) return undefined;
  const inner = below(schema, step);
  if (step.startsWith(ANY) && (schema?.type === 'array' || Array.isArray(parent))) {
    const index = rest.includes(ANY) ? 0 : position;
    const items = Array.isArray(parent) ? (parent as unknown[]) : [];
    const length = Math.max(items.length, index + 1, schema?.minItems ?? 0);
    return Array.from({ length }, (_, n) => {
      const item = items[n] ?? sampleValue(inner ?? {}, name, n, false);
      return n === index ? (withField(item, inner, rest, change) ?? item) : item;
    });
  }
  const start = isMapping(parent) ? parent : sampleValue(schema ?? {}, name, 0, false);
  const map = isMapping(start) ? start : {};
  if (step === KEYS) {
    const entry = Object.values(map)[0] ?? sampleValue(valuesOf(schema) ?? { type: 'string' }, 'value', 0, false);
    return typeof value === 'string' ? { ...map, [value]: entry } : map;
  }
  const prefix = step.slice(1);
  const key = step.startsWith(ANY) ? (Object.keys(map).find((one) => one.startsWith(prefix)) ?? `${prefix}key`) : step;
  const field = withField(own(map, key), inner, rest, { ...change, name: key });
  const { [key]: _before, ...others } = map;
  return field === undefined ? others : { ...map, [key]: field };
}

/** The XRs that an XRD admits. Paths start at the XR. */
export class ValidXrs {
  private readonly schema: OpenApiSchema;
  /** The part of an XR that its author writes. */
  private readonly writable: OpenApiSchema;
  private readonly verdicts = new Map<string, readonly string[]>();

  constructor(readonly xrd: XrdEntry) {
    const { definition } = xrd;
    const version = definition.spec.versions.find(({ referenceable }) => referenceable);
    this.schema = (version && definition.schemaOf(version)) ?? OPEN;
    const spec = this.schema.properties?.spec;
    const fields = Object.entries(spec?.properties ?? {}).filter(([name]) => !MACHINERY.test(name));
    const { namespace, ...unplaced } = METADATA;
    const metadata = definition.scope === 'Namespaced' ? METADATA : unplaced;
    this.writable = {
      properties: {
        metadata: { properties: metadata, required: ['name', 'namespace'] },
        spec: { ...spec, properties: Object.fromEntries(fields) },
      },
      required: ['metadata', 'spec'],
    };
  }

  /** Absent for what an XR's author cannot write. */
  schemaAt(path: readonly string[]): OpenApiSchema | undefined {
    return path.reduce(below, this.writable);
  }

  /** Whether a field may have a value, whatever the other fields hold. */
  allows(path: readonly string[], value: unknown): boolean {
    const [schema, step = ''] = [this.schemaAt(path), path.at(-1)];
    if (path.includes('crossplane.io/paused')) return false;
    if (value === undefined) return !this.schemaAt(path.slice(0, -1))?.required?.includes(step) && step !== ANY;
    if (path[0] === 'metadata' && step === KEYS) return typeof value === 'string' && isQualifiedName(value);
    if (path[1] === 'labels' && path[0] === 'metadata' && typeof value === 'string') return isLabelValue(value);
    return schema !== undefined && checkValue(schema, applyDefaults(schema, value)).problems.length === 0;
  }

  /** @param position - Which item of the innermost list on the path is changed. */
  with(xr: Manifest, path: readonly string[], value: unknown, position = 0): Manifest {
    return withField(xr, this.writable, path, { value, position }) as Manifest;
  }

  /** An XR without the fields that this XRD lacks, at its version. */
  converted(xr: Manifest): Manifest {
    return { ...xr, apiVersion: this.xrd.type.apiVersion, spec: prune(this.schema, xr).object.spec };
  }

  /** A given XR's own fields, under a sample's name. */
  asSample(xr: Manifest): Manifest {
    const spec = Object.entries(this.converted(xr).spec ?? {}).filter(([name]) => !MACHINERY.test(name));
    const { namespace, labels } = xr.metadata ?? {};
    const metadata = { name: 'sample', ...(namespace && { namespace }), ...(labels && { labels }) };
    return { ...this.xrd.type, metadata, spec: Object.fromEntries(spec) };
  }

  /** The spec that a template sees. */
  specOf(xr: Manifest): Fields {
    return mapAt(applyDefaults(this.schema, prune(this.schema, xr).object), 'spec');
  }

  admits(xr: Manifest): boolean {
    return this.problemsOf(xr).length === 0;
  }

  /** The XR, with other fields than `kept` changed until the rules between fields hold. */
  repaired(xr: Manifest, kept: readonly (readonly string[])[] = []): Manifest | undefined {
    let [current, tries] = [xr, 0];
    for (let repairs = 0; repairs < MAX_REPAIRS && !this.admits(current); repairs++) {
      const before = this.problemsOf(current);
      let [better, other]: (Manifest | undefined)[] = [];
      for (const candidate of this.neighbours(current, before, kept)) {
        if (++tries > MAX_TRIES) break;
        const problems = this.problemsOf(candidate);
        if (problems.length < before.length) better = candidate;
        else if (!problems.some((one) => before.includes(one))) other ??= candidate;
        if (better) break;
      }
      const next = better ?? other;
      if (!next) return undefined;
      current = next;
    }
    return this.admits(current) ? current : undefined;
  }

  private problemsOf(xr: Manifest): readonly string[] {
    const id = JSON.stringify(xr);
    const problems =
      this.verdicts.get(id) ?? admit(this.schema, xr).problems.map(({ path, message }) => `${path}: ${message}`);
    this.verdicts.set(id, problems);
    return problems;
  }

  /** The XR with one change to a field that a broken rule may name. */
  private *neighbours(xr: Manifest, problems: readonly string[], kept: readonly (readonly string[])[]) {
    const numbers = leavesOf(this.specOf(xr)).flatMap(([, value]) => (typeof value === 'number' ? [value] : []));
    const blamed = problems.map((one) => (one.split(': ')[0] ?? '').replace(/\[\d+\]/g, `.${ANY}`).split('.'));
    const places = blamed.flatMap((path) => path.map((_, index) => path.slice(0, path.length - index)));
    for (const place of new Map([...places, []].map((path) => [path.join(), path])).values()) {
      const schema = place.length === 0 ? this.schema : this.schemaAt(place);
      const rules = [
        schema?.['x-kubernetes-validations']?.map(({ rule }) => rule),
        schema?.oneOf,
        schema?.anyOf,
        schema?.not,
      ];
      const text = JSON.stringify(rules).replaceAll('\\"', "'");
      const words = new Set(text.match(/\w+/g));
      const literals = [...text.matchAll(/'([^']*)'|\b\d+\b/g)].map(([number, quoted]) => quoted ?? Number(number));
      for (const path of this.namedBelow(place, words)) {
        if (kept.some((one) => path.every((step, index) => step === one[index]))) continue;
        for (const value of valuesFor(new Read(path), this.schemaAt(path), [...literals, ...numbers].slice(0, 8))) {
          if (this.allows(path, value)) yield this.with(xr, path, value);
        }
      }
    }
  }

  private *namedBelow(place: readonly string[], words: ReadonlySet<string>): Generator<string[]> {
    const schema = this.schemaAt(place);
    if (schema?.items) yield* this.namedBelow([...place, ANY], words);
    for (const name of Object.keys(schema?.properties ?? {}).filter((one) => words.has(one))) {
      yield* this.namedBelow([...place, name], words);
      yield [...place, name];
    }
  }
}
