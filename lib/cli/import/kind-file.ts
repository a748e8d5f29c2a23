import { compositeSchema } from '../../schema/composite';
import type { OpenApiSchema } from '../../schema/openapi';
import type { Definition, ServedVersion } from './definition';
import { Interfaces } from './interfaces';
import type { OpenApi } from './open-api';
import { requiredParameters, withRequiredRules } from './required-rules';
import { docComment, indent, literal, pascalCase } from './source-text';

/** A kind as a file exports it. */
export interface KindExport {
  readonly name: string;
  readonly comment: readonly string[];
  /** The source of its value. */
  readonly value: string;
}

/** The TypeScript of one version of a kind, and the kinds that it exports. */
export function printKindFile(definition: Definition, version: ServedVersion, docComments: boolean) {
  const name = pascalCase(definition.kind);
  const schema = definition.isXrd
    ? (compositeSchema(version.schema as OpenApiSchema, definition.scope) as OpenApi)
    : version.schema;
  const { properties, ...root } = withRequiredRules(schema);
  const { apiVersion, kind, metadata, status, ...body } = properties ?? {};

  const interfaces = new Interfaces(docComments);
  const bodyType = interfaces.declare({ ...root, properties: body }, `${name}Body`, 'written', name);
  const statusType = interfaces.typeOf(status ?? {}, `${name}Status`, 'read');
  const value = printValue(definition, version);
  const comment = docComment(docComments ? schema.description : undefined, { deprecated: version.deprecation });
  const exports: KindExport[] = [{ name, comment, value }];
  const blocks = [
    `import type { Kind } from 'cdk8s-crossplane';`,
    printExport({ name, comment, value }, `Kind<${bodyType}, ${statusType}>`),
    ...interfaces.declarations,
  ];

  const partial = printPartialBody(name, bodyType, schema.properties?.spec);
  if (partial !== undefined) {
    const purpose = `${name} for observing only, or with a required parameter in initProvider.`;
    const variant = {
      name: `Partial${name}`,
      comment: docComment(purpose, { deprecated: version.deprecation }),
      value,
    };
    exports.push(variant);
    blocks.push(printExport(variant, `Kind<Partial${name}Body, ${statusType}>`), partial);
  }
  return { text: `${blocks.join('\n\n')}\n`, exports };
}

/** The statement that exports a kind. */
export function printExport({ name, comment, value }: KindExport, type: string): string {
  // CommonJS output needs the global Object, and Kind is the type that each file imports.
  const statement = ['Object', 'Kind'].includes(name)
    ? `const ${name}_: ${type} = ${value};\nexport { ${name}_ as ${name} };`
    : `export const ${name}: ${type} = ${value};`;
  return [...comment, statement].join('\n');
}

function printValue({ group, kind, plural, scope, category }: Definition, version: ServedVersion): string {
  const fields = {
    apiVersion: `${group}/${version.name}`,
    kind,
    plural,
    scope: scope === 'Namespaced' ? scope : 'Cluster',
    ...(category && { category }),
  };
  return ['{', ...indent(Object.entries(fields).map(([field, text]) => `${field}: ${literal(text)},`)), '}'].join('\n');
}

// One union could say all that upjet's rules say, but every ordinary mistake would then get a union's error message.
function printPartialBody(name: string, bodyType: string, spec: OpenApi | undefined): string | undefined {
  const relaxed = requiredParameters(spec).map(literal).join(' | ');
  if (relaxed === '') return undefined;
  const specType = `NonNullable<${bodyType}['spec']>`;
  const parameters = `NonNullable<${specType}['forProvider']>`;
  return [
    `export interface Partial${name}Body extends Omit<${bodyType}, 'spec'> {`,
    `  readonly spec: Partial${name}Spec;`,
    '}',
    '',
    `export interface Partial${name}Spec extends Omit<${specType}, 'forProvider'> {`,
    `  readonly forProvider: Partial${name}Parameters;`,
    '}',
    '',
    `export interface Partial${name}Parameters`,
    `  extends Omit<${parameters}, ${relaxed}>,`,
    `    Partial<Pick<${parameters}, ${relaxed}>> {}`,
  ].join('\n');
}
