import { z } from 'zod';
import type { OpenApiSchema, Xrd } from '../../core';
import { field, literalText, STATUS, template } from './templating';

/** The dotted paths to the fields of `T` that hold a `TLeaf`. */
type PathTo<T, TLeaf> = {
  [K in keyof T & string]-?: NonNullable<T[K]> extends TLeaf
    ? K
    : NonNullable<T[K]> extends readonly unknown[]
      ? never
      : string extends keyof NonNullable<T[K]>
        ? never
        : NonNullable<T[K]> extends object
          ? `${K}.${PathTo<NonNullable<T[K]>, TLeaf>}`
          : never;
}[keyof T & string];

/**
 * What a workload can bind: a field of the XR's status, such as `'host'` or `'endpoint.port'`, or a key of a Secret in
 * the XR's namespace. The Secret's value never leaves the data plane.
 */
export type OpenChoreoOutput<TStatus> =
  | PathTo<TStatus, string | number | boolean>
  | {
      /** The status field that names the Secret. */
      readonly secretNameFrom: PathTo<TStatus, string>;
      readonly key: string;
    }
  | {
      /** What follows the XR's name in the Secret's, such as `-conn`. */
      readonly secretNameSuffix: string;
      readonly key: string;
    };

type AnyOutput = string | { secretNameFrom: string; key: string } | { secretNameSuffix: string; key: string };

export function renderOutputs(xrd: Xrd, outputs: Readonly<Record<string, AnyOutput>>, where: string): object[] {
  const status = xrd.openApiSchema.properties?.status;
  return Object.entries(outputs).map(([name, output]) => {
    const fail = (problem: string) => new Error(`${where}: the output "${name}" ${problem}`);
    if (name === '') throw fail('needs a name.');
    if (typeof output === 'string') return { name, value: template(readStatus(xrd, status, output, fail)) };

    if (!/^[-.\w]+$/.test(output.key))
      throw fail(`has the key "${output.key}". Use letters, digits, "-", "_" and ".".`);
    const secret =
      'secretNameFrom' in output
        ? template(readStatus(xrd, status, output.secretNameFrom, fail))
        : template('metadata.name') + literalText(output.secretNameSuffix);
    return { name, secretKeyRef: { name: secret, key: output.key } };
  });
}

/** CEL that gives a status field as a string, which is all that an output can be. */
function readStatus(xrd: Xrd, status: OpenApiSchema | undefined, path: string, fail: (problem: string) => Error) {
  let schema = status;
  let source: z.core.$ZodType | undefined = xrd.status;
  let value = STATUS;
  const tests: string[] = [];
  for (const key of path.split('.')) {
    const declared = schema?.properties ?? {};
    if (!Object.hasOwn(declared, key)) {
      const known = Object.keys(declared).join(', ') || 'none';
      throw fail(`reads status.${path}, which ${xrd.kind} does not declare. The fields there are: ${known}.`);
    }
    schema = declared[key];
    source = shapeOf(source)[key];
    const step = field(value, key);
    // OpenChoreo holds a binding back until every output resolves, and an optional field may never come.
    if (source?._zod.optout === 'optional') tests.push(step.exists);
    value = step.value;
  }
  const type = schema?.['x-kubernetes-int-or-string'] ? 'mixed' : schema?.type;
  if (type === undefined || type === 'object' || type === 'array') {
    throw fail(`reads status.${path}, which is not a string, number or boolean. Choose a field that is.`);
  }
  // OpenChoreo decodes every number as a double, and would print a million as 1e+06.
  const text = type === 'string' ? value : `string(${type === 'integer' ? `int(${value})` : value})`;
  return tests.length === 0 ? text : `${tests.join(' && ')} ? ${text} : ''`;
}

function shapeOf(schema: z.core.$ZodType | undefined): z.core.$ZodShape {
  if (schema instanceof z.core.$ZodObject) return schema._zod.def.shape;
  const def = schema?._zod.def;
  return def && 'innerType' in def ? shapeOf(def.innerType as z.core.$ZodType) : {};
}
