import type { Manifest } from '../../kubernetes/manifest';
import { admit, validate } from '../../schema/admission';
import { compositeSchema } from '../../schema/composite';
import { type OpenApiSchema, valuesOf } from '../../schema/openapi';
import { sampleValue } from '../../testing/scenarios/sample-value';
import type { Definition, ServedVersion } from '../import/definition';

export interface Example {
  readonly xr: Manifest;
  /** Why the API server would refuse it, or might. */
  readonly faults: readonly string[];
}

/** Which option is taken at each place that has several. The first, where none is named. */
type Choices = ReadonlyMap<string, number>;

const MAX_ATTEMPTS = 2000;
const MAX_ITEMS = 20;

/**
 * An XR that shows the required fields and the simple defaults. If a rule refuses it, one choice at a time is changed,
 * for as long as that leaves fewer problems.
 */
export function exampleOf(xrd: Definition, version: ServedVersion): Example {
  const served = compositeSchema(version.schema as OpenApiSchema, xrd.scope);
  const spec = { ...version.schema.properties?.spec, type: 'object', default: undefined } as OpenApiSchema;
  const name = 'example'.slice(0, served.properties?.metadata?.properties?.name?.maxLength);
  const metadata = { name, ...(xrd.scope === 'Namespaced' && { namespace: 'default' }) };
  const builder = new Builder();

  function attempt(choices: Choices) {
    const { value, options } = builder.build(spec, choices);
    const xr = { apiVersion: `${xrd.group}/${version.name}`, kind: xrd.kind, metadata, spec: value };
    const { object, problems, unchecked } = admit(served, xr);
    // A problem of shape can stop the rules from running, which must not pass for progress.
    const cost = problems.length + 100 * validate(served, object).problems.length;
    const faults = [...problems.map(({ path, message }) => (path ? `${path}: ${message}` : message)), ...unchecked];
    return { xr, choices, options, cost, faults };
  }

  let best = attempt(new Map());
  for (let attempts = 0, improved = true; improved && best.cost > 0;) {
    improved = false;
    for (const [place, count] of best.options) {
      for (let option = 0; option < count && best.cost > 0 && attempts++ < MAX_ATTEMPTS; option++) {
        const other = attempt(new Map(best.choices).set(place, option));
        if (other.cost < best.cost) [best, improved] = [other, true];
      }
    }
  }
  return { xr: best.xr, faults: best.faults };
}

function scalarCandidates(schema: OpenApiSchema, path: string): unknown[] {
  const name = /(\w*)[^.]*$/.exec(path)?.[1] ?? '';
  const samples = [0, 1, 2, 3].map((variant) => sampleValue(schema, name, variant, false));
  return [...new Set([...samples, ...(schema.enum ?? []), ...(schema.type === 'boolean' ? [false, true] : [])])];
}

class Builder {
  private readonly candidates = new Map<OpenApiSchema, unknown[]>();

  /** The value that the choices give, and how many options each of its places has. */
  build(root: OpenApiSchema, choices: Choices): { value: unknown; options: Map<string, number> } {
    const options = new Map<string, number>();
    const choose = <T>(place: string, values: readonly T[], offset = 0) => {
      options.set(place, values.length);
      return values[((choices.get(place) ?? 0) + offset) % values.length];
    };

    // The items of a list start from different options, since they often must differ.
    const valueOf = (schema: OpenApiSchema, path: string, item: number): unknown => {
      if (schema.example !== undefined) return schema.example;
      const inner = schema.items ?? valuesOf(schema);
      if (inner) {
        const length = Math.min(Math.max(schema.minItems ?? schema.minProperties ?? 1, 1), MAX_ITEMS);
        const count = choose(`${path} size`, [length, 0, length + 1]) ?? length;
        const items = Array.from({ length: count }, (_, index) => valueOf(inner, `${path}[${index}]`, index));
        return schema.items ? items : Object.fromEntries(items.map((value, index) => [`key${index + 1}`, value]));
      }
      if (schema.type !== 'object' && !schema.properties) {
        const candidates = this.candidates.get(schema) ?? scalarCandidates(schema, path);
        this.candidates.set(schema, candidates);
        return choose(path, candidates, item);
      }
      const fields = Object.entries(schema.properties ?? {}).filter(([name, field]) => {
        if (schema.required?.includes(name) && field.default === undefined) return true;
        const isShown = field.example !== undefined || !['undefined', 'object'].includes(typeof field.default);
        return choose(`${path}.${name} shown`, [isShown, !isShown]);
      });
      return Object.fromEntries(fields.map(([name, field]) => [name, valueOf(field, `${path}.${name}`, item)]));
    };
    return { value: valueOf(root, 'spec', 0), options };
  }
}
