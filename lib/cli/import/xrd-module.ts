import { isDeepStrictEqual } from 'node:util';
import { scaleProblem } from '../../schema/scale';
import { isMapping, type Json } from '../../kubernetes/values';
import { MAX_COMPOSITE_NAME } from '../../schema/composite';
import type { OpenApiSchema } from '../../schema/openapi';
import type { Definition, ServedVersion } from './definition';
import type { OpenApi } from './open-api';
import { soundColumns, soundSchema } from './soundness';
import { indent, literal } from './source-text';
import { ZodWriter } from './zod-schema';

type Fields = Readonly<Record<string, unknown>>;

/** The fields of an XRD that its props say, or that an Xrd works out for itself. */
const CARRIED = {
  spec: ['group', 'names', 'scope', 'versions', 'defaultCompositionRef', 'defaultCompositionUpdatePolicy'],
  names: ['kind', 'plural', 'shortNames', 'categories'],
  version: ['name', 'served', 'referenceable', 'schema', 'additionalPrinterColumns', 'subresources'],
  root: ['type', 'description', 'required', 'properties', 'x-kubernetes-validations'],
  parts: ['apiVersion', 'kind', 'metadata', 'spec', 'status'],
};

/** A module that exports an XRD's zod schemas and the props of an equivalent `Xrd`, and what those leave out. */
export function printXrdModule(xrd: Definition, version: ServedVersion): { text: string; losses: string[] } {
  const writer = new ZodWriter();
  const { losses } = writer;
  const sound = soundSchema(version.schema as OpenApiSchema, scopeOf(xrd), losses) as OpenApi;
  const { spec = {}, status = {} } = sound.properties ?? {};
  if (hasRequiredField(status)) losses.push('the XRD no longer requires any field of status outside a list');

  const declare = (name: string, source: string) => `export const ${name} = ${source};`;
  const props = Object.entries(propsOf(xrd, version, sound, losses)).filter(([, value]) => value !== undefined);
  const fields = [...props.flatMap(([name, value]) => printProp(name, value as Json)), 'spec,', 'status,'];
  const blocks = [
    declare('spec', writer.write(asRoot(spec, 'spec', 'crossplane', losses), 'spec')),
    declare('status', writer.write(asRoot(status, 'status', 'conditions', losses), 'status')),
    `/** For \`new Xrd(scope, id, props)\`. */\n` +
      declare('props', ['{', ...indent(fields), '} satisfies XrdProps'].join('\n')),
  ];
  const imported = [...[...writer.imports].sort(), 'type XrdProps'].join(', ');
  const imports = `import { ${imported} } from 'cdk8s-crossplane';\nimport { z } from 'zod';`;
  const notice = ['// Not carried over:', ...losses.map((loss) => `// - ${loss.replace(/\s/g, ' ')}.`)].join('\n');
  return { text: `${[...(losses.length > 0 ? [notice] : []), imports, ...blocks].join('\n\n')}\n`, losses };
}

const scopeOf = ({ scope }: Definition) => (scope === 'Namespaced' ? scope : 'Cluster');

function printProp(name: string, value: Json): string[] {
  // An Xrd checks these paths by their literal types.
  if (name === 'scale') return [`scale: ${literal(value)} as const,`];
  if (!Array.isArray(value) || !value.some(isMapping)) return [`${name}: ${literal(value)},`];
  return [`${name}: [`, ...indent(value.map((item) => `${literal(item)},`)), '],'];
}

/** What Crossplane keeps of `spec` or `status`. It overwrites its own field, and ignores the other keywords. */
function asRoot(schema: OpenApi, name: string, reserved: string, losses: string[]): OpenApi {
  const { type, description, properties, required, oneOf, 'x-kubernetes-validations': rules, ...rest } = schema;
  const { 'x-kubernetes-preserve-unknown-fields': open, ...ignored } = rest;
  for (const keyword of Object.keys(name === 'spec' ? ignored : rest))
    losses.push(`${name} loses its ${keyword}, which Crossplane ignores`);
  const root = {
    type: 'object',
    description,
    properties: Object.fromEntries(Object.entries(properties ?? {}).filter(([field]) => field !== reserved)),
    required: required?.filter((field) => field !== reserved),
    oneOf,
    'x-kubernetes-validations': rules,
    'x-kubernetes-preserve-unknown-fields': name === 'spec' ? open : undefined,
  };
  return Object.fromEntries(Object.entries(root).filter(([, value]) => value !== undefined));
}

function hasRequiredField({ required = [], properties = {}, additionalProperties: values }: OpenApi): boolean {
  const children = [...Object.values(properties), ...(typeof values === 'object' ? [values] : [])];
  return required.length > 0 || children.some(hasRequiredField);
}

function propsOf(xrd: Definition, version: ServedVersion, sound: OpenApi, losses: string[]): Fields {
  const { metadata } = xrd.source.manifest;
  const spec = xrd.source.manifest.spec as Fields & { names: Fields };
  const { schema, fields } = version;
  const reportOthers = (object: Fields, carried: string[], prefix: string, defaults: Fields = {}) => {
    const isLost = ([key, value]: [string, unknown]) =>
      !carried.includes(key) && value !== null && value !== false && !isDeepStrictEqual(value, defaults[key]);
    losses.push(
      ...Object.entries(object)
        .filter(isLost)
        .map(([key]) => `${prefix}${key} has no counterpart in an Xrd`),
    );
  };
  reportOthers(spec, CARRIED.spec, "the XRD's ", {
    conversion: { strategy: 'None' },
    defaultCompositeDeletePolicy: 'Background',
  });
  reportOthers(spec.names, CARRIED.names, 'names.', { singular: xrd.kind.toLowerCase(), listKind: `${xrd.kind}List` });
  reportOthers(fields, CARRIED.version, `${version.name}'s `);
  reportOthers(schema, CARRIED.root, "the schema's ");
  reportOthers(schema.properties ?? {}, CARRIED.parts, 'the top-level field ');
  if (xrd.scope === 'LegacyCluster') {
    losses.push('the scope LegacyCluster becomes Cluster, a change that Crossplane refuses on an installed XRD');
  }

  const servedVersions = xrd.versions.slice(1).flatMap((other) => {
    if (!isDeepStrictEqual(other.schema, schema)) {
      losses.push(`${other.name} is no longer served, since its schema differs from that of ${version.name}`);
      return [];
    }
    if (!isDeepStrictEqual(other.fields.additionalPrinterColumns, fields.additionalPrinterColumns)) {
      losses.push(`${other.name} now has the printer columns of ${version.name}`);
    }
    if (!isDeepStrictEqual(other.fields.subresources, fields.subresources)) {
      losses.push(`${other.name} now has the subresources of ${version.name}`);
    }
    return other.deprecation === undefined ? other.name : { name: other.name, deprecationWarning: other.deprecation };
  });
  for (const { name, served } of spec.versions as Fields[]) {
    if (served === false) losses.push(`${String(name)}, which is not served, is no longer listed`);
  }

  const composition = isMapping(spec.defaultCompositionRef) ? spec.defaultCompositionRef.name : undefined;
  const { 'kubectl.kubernetes.io/last-applied-configuration': applied, ...annotations } = metadata?.annotations ?? {};
  return {
    group: xrd.group,
    kind: xrd.kind,
    plural: xrd.plural,
    scope: scopeOf(xrd),
    version: version.name,
    servedVersions: servedVersions.length > 0 ? servedVersions : undefined,
    description: schema.description,
    shortNames: spec.names.shortNames ?? undefined,
    categories: spec.names.categories ?? undefined,
    printerColumns: soundColumns(fields.additionalPrinterColumns, sound as OpenApiSchema, scopeOf(xrd), losses),
    scale: scaleOf(version, losses),
    maxNameLength: nameLimit(schema),
    nameRules: sound['x-kubernetes-validations'],
    defaultComposition: composition,
    externalCompositions: composition && [composition],
    defaultCompositionUpdatePolicy: spec.defaultCompositionUpdatePolicy ?? undefined,
    labels: metadata?.labels ?? undefined,
    annotations: Object.keys(annotations).length > 0 ? annotations : undefined,
  };
}

function scaleOf({ fields: { subresources }, schema }: ServedVersion, losses: string[]): Fields | undefined {
  const scale = isMapping(subresources) ? subresources.scale : undefined;
  if (!isMapping(scale)) return undefined;
  const problem = scaleProblem(scale, schema as OpenApiSchema);
  if (problem) losses.push(`the scale subresource is left out, since ${problem}`);
  return problem ? undefined : scale;
}

function nameLimit(schema: OpenApi): number | undefined {
  const limit = schema.properties?.metadata?.properties?.name?.maxLength;
  return typeof limit === 'number' ? Math.min(limit, MAX_COMPOSITE_NAME) : undefined;
}
