import type * as Generated from '../../imports/kubernetes/schemas';
import type { TypeName } from './manifest';
import { own } from './values';

/**
 * The schema of a built-in kind or of one of its fields, in the keywords of a CRD. Kinds share their common parts.
 */
export interface BuiltInSchema {
  /** The name of the definition, such as `core.Container`. */
  readonly title?: string;
  readonly type?: 'object' | 'array' | 'string' | 'integer' | 'number' | 'boolean';
  /** An OpenAPI format, or `quantity`. */
  readonly format?: string;
  readonly enum?: unknown[];
  readonly default?: unknown;
  readonly required?: string[];
  readonly properties?: Record<string, BuiltInSchema>;
  readonly items?: BuiltInSchema;
  readonly additionalProperties?: BuiltInSchema;
  readonly anyOf?: BuiltInSchema[];
  readonly 'x-kubernetes-list-type'?: 'atomic' | 'set' | 'map';
  readonly 'x-kubernetes-list-map-keys'?: string[];
  readonly 'x-kubernetes-map-type'?: 'atomic' | 'granular';
  readonly 'x-kubernetes-int-or-string'?: boolean;
  readonly 'x-kubernetes-preserve-unknown-fields'?: boolean;
}

/** A schema as it is generated, or the name of a definition. */
type Stored = string | { properties?: Record<string, Stored>; items?: Stored; additionalProperties?: Stored };

// eslint-disable-next-line @typescript-eslint/no-require-imports -- a synth needs no schema
const generated = () => require('../../imports/kubernetes/schemas') as typeof Generated;

const built = new Map<string, BuiltInSchema>();

function build(stored: Stored, into = {}): BuiltInSchema {
  if (typeof stored === 'string') {
    const known = built.get(stored);
    if (known) return known;
    built.set(stored, Object.assign(into, { title: stored }));
    return build(generated().definitions[stored] as Stored, into);
  }
  const { properties, items, additionalProperties } = stored;
  const fields = Object.entries(properties ?? {}).map(([name, field]) => [name, build(field)] as const);
  return Object.assign(into, {
    ...stored,
    ...(properties && { properties: Object.fromEntries(fields) }),
    ...(items && { items: build(items) }),
    ...(additionalProperties && { additionalProperties: build(additionalProperties) }),
  }) as BuiltInSchema;
}

/** The schema that Kubernetes publishes for a kind, if it serves the kind at that version. */
export function servedSchema({ apiVersion, kind }: TypeName): BuiltInSchema | undefined {
  const root = own(generated().kinds, `${apiVersion} ${kind}`);
  return root === undefined ? undefined : build(root);
}

/** Every kind that Kubernetes serves unless told otherwise, at each of its versions. */
export function servedTypes(): TypeName[] {
  return Object.keys(generated().kinds).map((key) => {
    const [apiVersion = '', kind = ''] = key.split(' ');
    return { apiVersion, kind };
  });
}

/** The schema of a kind that has a record. */
export function loadSchema(type: TypeName): BuiltInSchema {
  const schema = servedSchema(type);
  if (!schema) throw new Error(`imports/kubernetes has no schema of ${type.kind}. Run npm run imports.`);
  return schema;
}
