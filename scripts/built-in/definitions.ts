import type { OpenApiSchema } from '../../lib/schema/openapi';
import { startCluster } from '../../test/cluster/servers';

/** A schema as the API server's OpenAPI v3 document has it. */
export interface Served extends Omit<OpenApiSchema, 'properties' | 'items' | 'additionalProperties' | 'allOf'> {
  readonly $ref?: string;
  readonly allOf?: readonly Served[];
  readonly properties?: Readonly<Record<string, Served>>;
  readonly items?: Served;
  readonly additionalProperties?: Served;
  readonly 'x-kubernetes-group-version-kind'?: readonly { group: string; version: string; kind: string }[];
}

/** Schemas by their full names, such as `io.k8s.api.apps.v1.Deployment`. */
export type Definitions = ReadonlyMap<string, Served>;

export interface KindName {
  readonly apiVersion: string;
  readonly kind: string;
}

export const KUBERNETES_VERSION = '1.34';

/** The full name of the definition that a schema stands for. */
export const referenceOf = (schema: Served): string | undefined =>
  (schema.allOf?.[0] ?? schema).$ref?.split('/').at(-1);

export const shortName = (name: string): string => name.slice(name.lastIndexOf('.') + 1);

/** The short name of a definition's API group, such as `apps` for `io.k8s.api.apps.v1.Deployment`. */
export const groupOf = (name: string): string => name.split('.').at(-3) ?? name;

/** The kind that a definition describes, if it is a whole object's. */
export function kindOf(schema: Served): KindName | undefined {
  const [first] = schema['x-kubernetes-group-version-kind'] ?? [];
  return first && { apiVersion: [first.group, first.version].filter(Boolean).join('/'), kind: first.kind };
}

/** Every kind of which an object can be sent to the API server. */
export function kindsIn(definitions: Definitions): KindName[] {
  return [...definitions.values()]
    .filter(({ properties }) => referenceOf(properties?.metadata ?? {})?.endsWith('.ObjectMeta'))
    .flatMap((schema) => kindOf(schema) ?? []);
}

/** Starts the kube-apiserver that is on PATH, and reads the definitions of all its API groups. */
export async function servedDefinitions(): Promise<Definitions> {
  const cluster = await startCluster();
  try {
    const read = async (path: string): Promise<unknown> => JSON.parse(await cluster.client.raw(path));
    const { major, minor } = (await read('/version')) as { major: string; minor: string };
    if (`${major}.${minor}` !== KUBERNETES_VERSION) {
      throw new Error(
        `kube-apiserver is ${major}.${minor}. Put ${KUBERNETES_VERSION} on PATH (see docs/contributing/test-tiers.md).`,
      );
    }
    const all: Record<string, Served> = {};
    const { groups } = (await read('/apis')) as { groups: { versions: { groupVersion: string }[] }[] };
    const paths = groups.flatMap(({ versions }) => versions.map(({ groupVersion }) => `apis/${groupVersion}`));
    for (const path of ['api/v1', ...paths]) {
      const document = await read(`/openapi/v3/${path}`);
      Object.assign(all, (document as { components: { schemas: object } }).components.schemas);
    }
    return new Map(Object.entries(all));
  } finally {
    await cluster.stop();
  }
}

/** The definitions of some kinds and of all that they hold, sorted by name. */
export function definitionsOf(all: Definitions, kinds: readonly KindName[]): Definitions {
  const found = new Map<string, Served>();
  const add = (name: string): void => {
    const definition = all.get(name);
    if (!definition) throw new Error(`The API server refers to ${name}, and does not define it.`);
    if (found.has(name)) return;
    found.set(name, definition);
    visit(definition);
  };
  const visit = (schema: Served): void => {
    const name = referenceOf(schema);
    if (name !== undefined) add(name);
    for (const child of [schema.items, schema.additionalProperties, ...Object.values(schema.properties ?? {})]) {
      if (child) visit(child);
    }
  };
  for (const { apiVersion, kind } of kinds) {
    const root = [...all].find(([, schema]) => {
      const served = kindOf(schema);
      return served?.apiVersion === apiVersion && served.kind === kind;
    });
    if (!root) throw new Error(`Kubernetes ${KUBERNETES_VERSION} does not serve ${kind} in ${apiVersion}.`);
    add(root[0]);
  }
  return new Map([...found].sort(([a], [b]) => (a < b ? -1 : 1)));
}
