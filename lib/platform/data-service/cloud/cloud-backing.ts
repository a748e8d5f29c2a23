import type { Construct } from 'constructs';
import type { z } from 'zod';
import {
  type CloudProviderConfig,
  dnsLabel,
  EnvironmentConfig,
  type Expr,
  type Input,
  match,
  orElse,
  type ProviderConfigRef,
  sha256,
  str,
  truncate,
} from '../../../core';
import { Backing } from '../backing';
import type { BackingContext, BackingProps, BackingResult } from '../backing-contract';
import type { RefusedEdits } from '../edits';
import type { DataServiceEngine, Spec } from '../engine';
import { type SizeChanges, sizeTable, type SizeTable } from '../sizes';

type Values<TSettings extends z.ZodObject, TSize> = z.output<TSettings> &
  TSize & {
    /** The name in the cloud of a server to adopt. */
    externalName?: string;
  };

export interface CloudBackingProps<
  TEngine extends DataServiceEngine,
  TFields extends z.ZodRawShape,
  TSettings extends z.ZodObject,
  TSize,
  TResources,
> extends BackingProps<TEngine, TFields, TResources> {
  /** The cloud account to use: a provider family such as `AwsProviders`, or the result of its `addConfig()`. */
  readonly providerConfig: CloudProviderConfig;

  /**
   * The data of this backing's EnvironmentConfig.
   *
   * @default - none is written: each cluster gets its own by other means
   */
  readonly settings?: z.input<TSettings>;

  /** @default - the backing's own table */
  readonly sizes?: SizeChanges<TSize>;

  /**
   * Lets fields of the XR decide settings, columns of the size table, or the `externalName` of a server to adopt. Where
   * a field is absent, the platform's value holds.
   *
   * @default - none
   */
  readonly expose?: (spec: NoInfer<Spec<TEngine, TFields>>) => {
    readonly [Key in keyof Values<TSettings, TSize>]?: Input<Values<TSettings, TSize>[Key] | undefined>;
  };

  /**
   * Leaves the server in the cloud when its XR is deleted.
   *
   * @default true
   */
  readonly retain?: boolean;
}

export interface CloudContext<
  TEngine extends DataServiceEngine,
  TSettings extends z.ZodObject,
  TSize,
> extends BackingContext<TEngine> {
  /** The settings and the XR's row of the size table, under whatever is exposed. */
  readonly values: { readonly [Key in keyof Values<TSettings, TSize>]-?: Expr<Values<TSettings, TSize>[Key]> };
  /**
   * Give it to the managed resource as `metadata.name`. The provider makes that the name in the cloud, and Crossplane
   * never renames a resource, so a new prefix cannot lead to a new and empty server.
   */
  readonly cloudName: (maxLength: number) => Expr<string>;
  readonly providerConfigRef: ProviderConfigRef;
  readonly retain: boolean;
}

/** All that is particular to one engine on one cloud. */
export interface CloudService<TEngine extends DataServiceEngine, TSettings extends z.ZodObject, TSize, TResources> {
  readonly engine: TEngine;
  readonly name: string;
  readonly settings: TSettings;
  readonly sizes: SizeTable<TSize>;
  /** What is wrong with a row of the size table. */
  readonly checkSize?: (size: TSize) => string | undefined;
  readonly refuseVersion?: RefusedEdits['version'];
  readonly refuseResize?: (from: TSize, to: TSize) => string | undefined;
  readonly compose: (context: CloudContext<TEngine, TSettings, TSize>) => BackingResult<TResources>;
}

export abstract class CloudBacking<
  TEngine extends DataServiceEngine,
  TFields extends z.ZodRawShape,
  TSettings extends z.ZodObject,
  TSize extends object,
  TResources,
> extends Backing<TEngine, TFields, TResources> {
  /** The EnvironmentConfig that holds the backing's settings. It has the backing's name. */
  readonly environment: EnvironmentConfig<TSettings>;

  /** @internal */
  protected constructor(
    scope: Construct,
    id: string,
    props: CloudBackingProps<TEngine, TFields, TSettings, TSize, TResources>,
    service: CloudService<TEngine, TSettings, TSize, TResources>,
  ) {
    super(scope, id, props, service);
    const { retain = true, xrd } = props;
    const sizes = sizeTable(service.sizes, props.sizes);
    for (const [size, row] of Object.entries(sizes)) {
      const problem = service.checkSize?.(row);
      if (problem) throw new Error(`${this.node.path}: in sizes.${size}, ${problem}`);
    }
    const schema = service.settings;
    this.environment = new EnvironmentConfig(this, 'settings', { name: this.name, schema, data: props.settings });

    this.offer({
      refuse: { version: service.refuseVersion, size: (from, to) => service.refuseResize?.(sizes[from], sizes[to]) },
      compose: (context) => {
        const { composition, spec } = context as unknown as BackingContext<'redis'>;
        const settings = composition.environment(this.environment) as unknown as Columns;
        const row = match(spec.size, sizes as SizeTable<object>) as unknown as Columns;
        const exposed = (props.expose?.(spec as unknown as Spec<TEngine, TFields>) ?? {}) as Partial<Columns>;
        const values = this.overlay(exposed, {
          ...Object.fromEntries(Object.keys(schema.shape).map((key) => [key, settings[key]])),
          ...Object.fromEntries(Object.keys(sizes.small).map((key) => [key, row[key]])),
          externalName: undefined,
        });

        const { name, namespace } = composition.xr.metadata;
        const cloudName = (maxLength: number) => {
          const hash = truncate(sha256(str`${xrd.name}/${namespace}/${name}`), 8);
          return dnsLabel(str`${values.namePrefix as Expr<string>}-${name}-${hash}`, maxLength);
        };
        const providerConfigRef = props.providerConfig.ref;
        return service.compose({ ...context, values: values as never, cloudName, providerConfigRef, retain });
      },
    });
  }

  private overlay(exposed: Partial<Columns>, platform: Partial<Columns>): Partial<Columns> {
    const values = { ...platform };
    for (const [key, value] of Object.entries(exposed)) {
      if (!Object.hasOwn(platform, key)) {
        throw new Error(
          `${this.node.path}: expose gave "${key}", which this backing does not have. ` +
            `Use any of: ${Object.keys(platform).join(', ')}.`,
        );
      }
      if (value !== undefined) values[key] = platform[key] === undefined ? value : orElse(value, platform[key]);
    }
    return values;
  }
}

type Columns = Record<string, Expr<string>>;
