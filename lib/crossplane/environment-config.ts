import { Construct } from 'constructs';
import type { z } from 'zod';
import { EnvironmentConfig as EnvironmentConfigObject } from '../../imports/environment-config-apiextensions.crossplane.io';
import { isDnsSubdomain } from '../kubernetes/names';
import { admit } from '../schema/admission';
import { toOpenApi } from '../schema/from-zod';
import { type OpenApiSchema, valuesOf } from '../schema/openapi';
import { ClusterObject } from './manifest-object';
import { Plane } from './plane';

export interface EnvironmentConfigProps<TSchema extends z.ZodObject = z.ZodObject> {
  /** The shape of the data. */
  readonly schema: TSchema;

  /**
   * The values. They are checked against the schema, and its defaults are filled in.
   *
   * @default - nothing is written: each cluster gets its EnvironmentConfig by other means
   */
  readonly data?: z.input<TSchema>;

  /** @default - the id */
  readonly name?: string;
}

/** Settings that belong to a cluster rather than to an XR. A composition reads them with `environment()`. */
export class EnvironmentConfig<TSchema extends z.ZodObject = z.ZodObject> extends Construct {
  readonly name: string;
  readonly schema: TSchema;

  /** @internal */
  readonly _schema: OpenApiSchema;

  /** @internal */
  readonly _isExternal: boolean;

  constructor(scope: Construct, id: string, props: EnvironmentConfigProps<TSchema>) {
    super(scope, id);
    const problem = (text: string) => new Error(`${this.node.path}: ${text}`);
    this.name = props.name ?? id;
    this.schema = props.schema;
    this._isExternal = props.data === undefined;
    this._schema = toOpenApi(props.schema, this.node.path, { path: 'data' });
    if (!isDnsSubdomain(this.name)) {
      throw problem(`"${this.name}" is not a valid name. Set name to lower-case letters, digits, dashes and dots.`);
    }

    if (props.data === undefined) {
      const path = firstDefault(this._schema, 'data');
      if (path === undefined) return;
      throw problem(
        `${path} has a default, but without data this EnvironmentConfig is written elsewhere, and nothing would apply ` +
          'it. Give data, or make the field optional() and read it with orElse().',
      );
    }

    const { object: data, pruned, problems } = admit(this._schema, JSON.parse(JSON.stringify(props.data)) as object);
    const faults = [
      ...pruned.map((path) => `data.${path} is not in the schema`),
      ...problems.map(({ path, message }) => `data.${path}: ${message}`),
    ];
    if (faults.length > 0) throw problem(`${faults.join('; ')}. Correct the data or the schema.`);
    Plane.of(this).claim(`an EnvironmentConfig named "${this.name}"`, this, 'Share that one, or choose another name.');
    new ClusterObject(this, 'Resource', { ...EnvironmentConfigObject.GVK, metadata: { name: this.name }, data });
  }
}

function firstDefault(schema: OpenApiSchema | undefined, path: string): string | undefined {
  if (!schema) return undefined;
  const inner = [
    ...Object.entries(schema.properties ?? {}).map(([key, field]) => firstDefault(field, `${path}.${key}`)),
    firstDefault(schema.items ?? valuesOf(schema), `${path}[]`),
  ];
  return inner.find((found) => found !== undefined) ?? (schema.default === undefined ? undefined : path);
}
