import { docComment, indent, literal, propertyName } from '../../lib/cli/import/source-text';
import { type Definitions, groupOf, kindOf, referenceOf, type Served, shortName } from './definitions';
import { RELEASED_FIELDS, RELEASED_TYPES } from './released-types';

const SCALARS = { string: 'string', integer: 'number', number: 'number', boolean: 'boolean' };

/**
 * The text of a TypeScript module for each API group. The importer of CRDs does not fit: it would give each use of a
 * shared definition, such as PodSpec, a copy of its own, and would narrow strings to their enums.
 */
export function typeModules(definitions: Definitions): Map<string, string> {
  const structs = [...definitions].filter(([, schema]) => schema.properties);
  const modules = [...new Set(structs.map(([name]) => groupOf(name)))];

  return new Map(
    modules.map((module) => {
      const imported = new Set<string>();

      const typeOf = (schema: Served): string => {
        const name = referenceOf(schema);
        const target = name === undefined ? undefined : definitions.get(name);
        if (name !== undefined && target) {
          if (!target.properties) return RELEASED_TYPES[shortName(name)] ?? typeOf(target);
          if (groupOf(name) === module) return shortName(name);
          imported.add(groupOf(name));
          return `${groupOf(name)}.${shortName(name)}`;
        }
        if (schema.items) return `${typeOf(schema.items)}[]`;
        if (schema.additionalProperties) return `{ [name: string]: ${typeOf(schema.additionalProperties)} }`;
        if (schema.type === 'object') return '{}';
        if (schema.type === undefined || schema.type === 'array')
          throw new Error(`No type for ${JSON.stringify(schema)}.`);
        return SCALARS[schema.type];
      };

      const declare = ([name, schema]: [string, Served]): string => {
        const constants: Record<string, string | undefined> = { ...kindOf(schema) };
        const released = RELEASED_FIELDS[shortName(name)];
        const members = Object.entries(schema.properties ?? {}).flatMap(([field, child]) => {
          const constant = constants[field];
          const choices = (child.items ?? child).enum?.map((choice) => `\`${JSON.stringify(choice)}\``).join(', ');
          const required = schema.required?.includes(field) && !released?.optional?.includes(field);
          return [
            ...docComment(choices && `One of ${choices}.`, {}),
            `${propertyName(field)}${required ? '' : '?'}: ${constant === undefined ? typeOf(child) : literal(constant)};`,
          ];
        });
        for (const [field, type] of Object.entries(released?.removed ?? {})) {
          members.push('/** @deprecated Kubernetes no longer has this field. */', `${field}?: ${type};`);
        }
        return [`export interface ${shortName(name)} {`, ...indent(members), '}'].join('\n');
      };

      const declarations = structs.filter(([name]) => groupOf(name) === module).map(declare);
      const imports = [...imported].sort().map((other) => `import type * as ${other} from './${other}';`);
      return [module, [imports.join('\n'), ...declarations].filter(Boolean).join('\n\n')];
    }),
  );
}
