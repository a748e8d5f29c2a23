import { fieldOf, type OpenApiSchema } from '../schema/openapi';
import type { PrinterColumn } from './xrd-props';

const crossplaneColumns = ['SYNCED', 'READY', 'COMPOSITION', 'COMPOSITIONREVISION', 'AGE'];

/** Gives each column its field's type. kubectl shows an empty cell for a wrong path or type, so those are refused. */
export function typedColumns(columns: readonly PrinterColumn[], schema: OpenApiSchema, where: string): PrinterColumn[] {
  const taken = [...crossplaneColumns];
  return columns.map((column) => {
    const { name, jsonPath } = column;
    const fail = (problem: string) => new Error(`${where}: the printer column "${name}" ${problem}`);
    if (name === '' || taken.includes(name.toUpperCase())) {
      throw fail(`needs a name of its own. These are taken: ${taken.join(', ')}.`);
    }
    taken.push(name.toUpperCase());
    if (!jsonPath.startsWith('.')) throw fail(`reads "${jsonPath}". Start the path with a dot, as in ".spec.size".`);

    let field: OpenApiSchema | undefined = jsonPath.startsWith('.metadata.') ? undefined : schema;
    for (const [, key, index] of jsonPath.matchAll(/\.((?:\\\.|[^.[])+)|(\[[^\]]*\])/g)) {
      if (!field) break;
      const next: OpenApiSchema | undefined = index ? field.items : fieldOf(field, key ?? '');
      if (!next && !index && !field['x-kubernetes-preserve-unknown-fields']) {
        const known = Object.keys(field.properties ?? {}).join(', ') || 'none';
        throw fail(`reads ${jsonPath}, and "${key ?? ''}" is not declared. The fields there are: ${known}.`);
      }
      field = next;
    }
    const natural = columnType(field);
    const { type = natural } = column;
    const shows = type === natural || type === 'string' || !field || (type === 'number' && natural === 'integer');
    if (!shows && !(type === 'date' && field?.type === 'string')) {
      throw fail(`has the type ${type}, and ${jsonPath} is of type ${natural}. Leave type out.`);
    }
    return { ...column, type };
  });
}

function columnType(field: OpenApiSchema | undefined): NonNullable<PrinterColumn['type']> {
  if (field?.format === 'date-time') return 'date';
  return field?.type === 'integer' || field?.type === 'number' || field?.type === 'boolean' ? field.type : 'string';
}
