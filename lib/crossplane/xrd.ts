import { Lazy, type ApiObject } from 'cdk8s';
import { Construct, type IConstruct } from 'constructs';
import { z } from 'zod';
import type { CompositeResourceDefinitionSpec } from '../../imports/xrd-apiextensions.crossplane.io';
import type { OpenApiSchema, ValidationRule } from '../schema/openapi';
import { scaleProblem } from '../schema/scale';
import type { Kind } from './kind';
import { DefinitionObject } from './manifest-object';
import { Plane } from './plane';
import { neverPruned } from './pruning';
import { Requests } from './requests';
import { addValidation } from './validation';
import { typedColumns } from './xrd-columns';
import { XrdCompositions } from './xrd-compositions';
import { createXr } from './xrd-instance';
import { xrdNames } from './xrd-names';
import type { XrdProps, XrInstanceProps, XrSpec } from './xrd-props';
import { XrdSchema } from './xrd-schema';

export type {
  CompositionChoice,
  PrinterColumn,
  ScaleSubresource,
  ServedVersion,
  XrdProps,
  XrInstanceProps,
  XrSpec,
} from './xrd-props';

/**
 * An API of your platform: a CompositeResourceDefinition made from zod schemas. It is also a kind, so a composition can
 * compose its XRs and look them up.
 */
export class Xrd<TSpec extends z.ZodObject = z.ZodObject, TStatus extends z.ZodObject = z.ZodObject>
  extends Construct
  implements Kind<{ spec: XrSpec<TSpec> }, z.output<TStatus>>
{
  readonly group: string;
  readonly version: string;
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly scope: 'Namespaced' | 'Cluster';
  readonly category = 'composite';

  /** The XRD's own name, `<plural>.<group>`. */
  readonly name: string;
  readonly spec: TSpec;
  readonly status: TStatus;

  /** Only tells TypeScript the types of the body and the status. It never has a value. */
  declare readonly types?: { readonly body: { spec: XrSpec<TSpec> }; readonly status: z.output<TStatus> };

  private readonly schema: XrdSchema;
  private readonly compositions: XrdCompositions;
  private readonly revisionSelectors = new Requests<{ matchLabels: Readonly<Record<string, string>> }>();

  constructor(scope: Construct, id: string, props: XrdProps<TSpec, TStatus>) {
    super(scope, id);
    const { plural, version, served } = xrdNames(props, this.node.path);
    this.group = props.group;
    this.version = version;
    this.apiVersion = `${props.group}/${version}`;
    this.kind = props.kind;
    this.plural = plural;
    this.scope = props.scope ?? 'Namespaced';
    this.name = `${plural}.${props.group}`;
    this.spec = props.spec;
    this.status = props.status ?? (z.object({}) as z.ZodObject as TStatus);
    this.compositions = new XrdCompositions(props, () => this.fallbackComposition());
    this.schema = new XrdSchema(props, this.node.path, () => this.compositions.hasOwn);
    const columns = props.printerColumns && typedColumns(props.printerColumns, this.schema.served, this.node.path);

    const plane = Plane.of(this);
    plane.claim(`the kind ${this.kind}.${this.group}`, this, 'Give one of them another kind or group.');
    plane.claim(`the XRD ${this.name}`, this, 'Give one of them another plural.');

    // Compositions come later, and add to the definition.
    const produce = (): Partial<Record<keyof CompositeResourceDefinitionSpec, unknown>> => ({
      group: this.group,
      names: { kind: this.kind, plural, shortNames: props.shortNames, categories: props.categories },
      scope: this.scope,
      defaultCompositionRef: this.compositions.default && { name: this.compositions.default },
      defaultCompositionRevisionSelector: this.revisionSelectors.first?.value,
      defaultCompositionUpdatePolicy: props.defaultCompositionUpdatePolicy,
      versions: [{ name: version }, ...served].map((one) => ({
        ...one,
        served: true,
        referenceable: one.name === version,
        deprecated: 'deprecationWarning' in one && one.deprecationWarning !== undefined ? true : undefined,
        additionalPrinterColumns: columns,
        subresources: props.scale && { scale: props.scale },
        schema: { openAPIV3Schema: this.schema.declared },
      })),
    });
    new DefinitionObject(this, 'Resource', {
      apiVersion: 'apiextensions.crossplane.io/v2',
      kind: 'CompositeResourceDefinition',
      // Deleting an XRD deletes every XR, and what they composed.
      metadata: { name: this.name, labels: props.labels, annotations: neverPruned(props.annotations) },
      spec: Lazy.any({ produce }) as unknown,
    });
    this.node.addValidation({ validate: () => this.compositions.validate() });
    // A composition can still make a field immutable.
    addValidation(this, () => {
      const problem = props.scale && scaleProblem(props.scale, this.schema.served);
      return problem ? [`${problem}.`] : [];
    });
  }

  /** Writes an XR. Synth fails if the API server would refuse it. */
  instance(scope: Construct, id: string, props: XrInstanceProps<TSpec>): ApiObject {
    return createXr(scope, id, props, { kind: this, schema: this.schema, compositions: this.compositions });
  }

  /** Adds rules on the whole spec, as the `rules` prop does. A composition can bring its own this way. */
  addRules(...rules: ValidationRule[]): void {
    this.schema.addRules(rules);
  }

  /** The name of the default composition when there are several, and neither a prop nor any of them names one. */
  protected fallbackComposition(): string | undefined {
    return undefined;
  }

  /** The `openAPIV3Schema` of the XRD. Compositions may still add to it, so read it after all are created. */
  get openApiSchema(): OpenApiSchema {
    return JSON.parse(JSON.stringify(this.schema.declared)) as OpenApiSchema;
  }

  /** @internal */
  get _specSchema(): OpenApiSchema {
    return this.schema.spec;
  }

  /**
   * Unlike the emitted one, it says which fields are required.
   *
   * @internal
   */
  get _statusSchema(): OpenApiSchema {
    return this.schema.status;
  }

  /**
   * The channel that each composition is released to, where the Xrd has channels.
   *
   * @internal
   */
  _channelOf?: (composition: string) => 'stable' | 'canary' | undefined;

  /** @internal */
  get _compositions(): IConstruct[] {
    return this.compositions.constructs;
  }

  /** @internal */
  _addComposition(name: string, construct: Construct, isDefault = false): void {
    this.compositions.add(name, construct, isDefault);
    this.schema.checkGuardField();
  }

  /**
   * @param path - Keys below `spec`. A path into a list or a map freezes all of it.
   * @internal
   */
  _makeImmutable(path: readonly string[]): void {
    this.schema.makeImmutable(path);
  }

  /** @internal */
  _setDefaultRevisionSelector(by: Construct, labels: Readonly<Record<string, string>>): void {
    this.revisionSelectors.add(by, { matchLabels: { ...labels } });
  }
}
