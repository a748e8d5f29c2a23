import { Lazy } from 'cdk8s';
import type { Construct, IConstruct } from 'constructs';
import type { z } from 'zod';
import { Composition as CompositionObject } from '../../imports/composition-apiextensions.crossplane.io';
import { ClusterObject } from '../crossplane/manifest-object';
import type { EnvironmentConfig } from '../crossplane/environment-config';
import type { Kind } from '../crossplane/kind';
import { Plane } from '../crossplane/plane';
import { addValidation } from '../crossplane/validation';
import type { Xrd } from '../crossplane/xrd';
import { expr, toNode } from '../expr/facade';
import { typed } from '../expr/field';
import { assertValid } from '../expr/inspect';
import { condition } from '../expr/logic';
import { type Node, ref, type Root } from '../expr/node';
import type { Expr, Input, Literal, Operand } from '../expr/types';
import { isValidName, SUBDOMAIN_NAME } from '../kubernetes/names';
import { WORKING } from '../readiness/kinds/composite';
import { compile } from './compile/compile';
import {
  connectionSecretBody,
  type ConnectionSecretOptions,
  type ConnectionValues,
  type SecretBody,
} from './connection-secret';
import { conforming, hasItemFields } from './environment';
import { Secret } from './k8s';
import { lookUpByName } from './look-up';
import { leakingKeys, strayObjects, unusedExpressions } from './mistakes';
import type { Entry, Model } from './model';
import { findPlacement, place, placementOf } from './placement';
import { dropRemoved, isRemovedFrom } from './removed';
import type { ComposedResource } from './resource';
import { CompositionScope, duplicateKey } from './scope';
import { refuseSecret } from './secrets';
import { fieldFaults } from './status';
import { channelLabels } from './steps/channel';
import { Pipeline } from './steps/pipeline';
import { CONNECTION_SECRET_KEY } from './stored/names';
import { type Xr, xrShape } from './xr';

/** Every schema fits this, so a plain `Composition` is the type for code that serves any API. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- no narrower type is a supertype of every schema's output
type AnyFields = any;

export interface CompositionProps<TSpec extends z.ZodObject = z.ZodObject, TStatus extends z.ZodObject = z.ZodObject> {
  /** The API that this implements. */
  readonly xrd: Xrd<TSpec, TStatus>;

  /** @default - the id */
  readonly name?: string;

  /**
   * Whether XRs that choose no composition get this one.
   *
   * @default - true if it is the Xrd's only composition
   */
  readonly default?: boolean;

  /**
   * Labels by which an XR's `compositionSelector` can choose this.
   *
   * @default - none
   */
  readonly labels?: Readonly<Record<string, string>>;

  /** @default - none */
  readonly annotations?: Readonly<Record<string, string>>;

  /**
   * Leaves out the typed step, so that the pipeline has only the steps that you add. The library then does no waiting
   * and checks no readiness for them.
   *
   * @default false
   */
  readonly stepsOnly?: boolean;
}

export interface ConditionOptions {
  /** True or False. While it reads something that has not arrived, the condition is Unknown. */
  readonly status: Operand<boolean>;

  /** The condition's reason, as one word in CamelCase. */
  readonly reason: Operand<string>;

  /** @default - none */
  readonly message?: Input<string | undefined>;
}

const ENVIRONMENT_CONFIG: Kind = {
  apiVersion: 'apiextensions.crossplane.io/v1beta1',
  kind: 'EnvironmentConfig',
  plural: 'environmentconfigs',
  scope: 'Cluster',
};

const RESERVED_CONDITIONS = ['Ready', 'Synced', 'Healthy', 'UpToDate', 'Responsive', WORKING];

/**
 * Describes the resources that an XR is made of. It compiles to one step of function-go-templating, called the typed
 * step. You can add steps of other functions before or after it.
 */
export class Composition<
  TSpec extends z.ZodObject = AnyFields,
  TStatus extends z.ZodObject = AnyFields,
> extends CompositionScope {
  /** The Composition that a construct is in. */
  static of(scope: IConstruct): Composition {
    // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- its API is not known here
    return placementOf(scope).composition as Composition;
  }

  /** The Composition that a construct is in, or undefined for a construct that is directly in a Chart. */
  static find(scope: IConstruct): Composition | undefined {
    return findPlacement(scope) && Composition.of(scope);
  }

  readonly name: string;
  readonly xrd: Xrd<TSpec, TStatus>;

  private readonly model: Model;
  private readonly stepsOnly: boolean;
  private readonly keys = new Map<string, Entry>();
  private readonly environments = new Map<IConstruct, Root>();
  private compiled: readonly string[] | undefined;

  constructor(scope: Construct, id: string, props: CompositionProps<TSpec, TStatus>) {
    super(scope, id);
    const { xrd } = props;
    const where = this.node.path;
    this.name = props.name ?? id;
    this.xrd = xrd;
    // Crossplane copies the name into a label of each revision.
    if (!isValidName(this.name, { ...SUBDOMAIN_NAME, maxLength: 63 })) {
      throw new Error(
        `${where}: "${this.name}" is not a valid name. Set name to at most 63 lower-case letters, digits and dashes.`,
      );
    }
    const plane = Plane.of(this);
    plane.claim(`a Composition named "${this.name}"`, this, 'Give one of them another name.');
    xrd._addComposition(this.name, this, props.default);

    const root: Root = { kind: 'xr', label: '', ledger: { built: [], used: new Set() } };
    this.model = {
      owner: this,
      where,
      xr: root,
      kind: xrd,
      entries: [],
      status: new Map(),
      contract: xrd._statusSchema.required ?? [],
      conditions: [],
    };
    this.stepsOnly = props.stepsOnly ?? false;
    const pipeline = new Pipeline(this, this.stepsOnly ? undefined : () => this.template());
    place(this, {
      composition: this,
      xrd,
      model: this.model,
      pipeline,
      loop: undefined,
      xr: ref(root, [], 'never', xrShape(xrd)),
      add: (entry) => this.add(entry),
      touch: () => (this.compiled = undefined),
    });

    const release = () => xrd._channelOf?.(this.name);
    const produce = () => ({
      compositeTypeRef: { apiVersion: xrd.apiVersion, kind: xrd.kind },
      mode: 'Pipeline',
      pipeline: pipeline.manifests(release() === 'canary'),
    });
    const object = new ClusterObject(this, 'Resource', {
      ...CompositionObject.GVK,
      metadata: {
        name: this.name,
        labels: { ...props.labels, ...channelLabels(release) },
        annotations: props.annotations,
      },
      spec: Lazy.any({ produce }) as unknown,
    });

    addValidation(this, () => [
      ...pipeline.missingStatus(this.model.status, xrd._statusSchema),
      ...unusedExpressions(this.model).errors,
      ...strayObjects(this, object),
      ...leakingKeys(xrd, this.model),
    ]);
    plane.checks.add(this, () =>
      unusedExpressions(this.model).warnings.map((message) => ({ level: 'warning', path: where, message })),
    );
  }

  /** The XR that is being composed. */
  get xr(): Expr<Xr<TSpec>> {
    return expr(placementOf(this).xr);
  }

  /** An EnvironmentConfig's data. Whatever reads a required field of it waits until the field is there. */
  environment<TSchema extends z.ZodObject>(config: EnvironmentConfig<TSchema>): Expr<z.output<TSchema>> {
    const root =
      this.environments.get(config) ??
      lookUpByName(this, `environment.${config.name}`, ENVIRONMENT_CONFIG, {
        name: config.name,
        readiness: config._isExternal || hasItemFields(config._schema) ? conforming(config._schema) : undefined,
      }).root;
    this.environments.set(config, root);
    return expr(ref(root, ['data'], 'waits', config._schema));
  }

  /**
   * Writes fields of the XR's status. You can call it several times, and together the calls must write every field that
   * the Xrd requires.
   */
  status(fields: Partial<Literal<z.output<TStatus>>>): void {
    const nodes = new Map(
      Object.entries(fields).map(([key, value]) => [key, this.publish(toNode(value), 'in status')]),
    );
    const twice = [...nodes.keys()]
      .filter((key) => this.model.status.has(key))
      .map((key) => `status.${key} is written twice. Keep one.`);
    const [fault] = [...twice, ...fieldFaults(nodes, this.xrd._statusSchema, 'status')];
    if (fault) throw new Error(`${this.node.path}: ${fault}`);
    for (const [key, value] of nodes) this.model.status.set(key, value);
  }

  /** Composes the Secret that tells the XR's users how to connect. It is written once all of its values have arrived. */
  connectionSecret(values: ConnectionValues, options: ConnectionSecretOptions = {}): ComposedResource<SecretBody> {
    const { when, dependsOn, previousKeys } = options;
    const body = connectionSecretBody(placementOf(this), values, options);
    return this.resource(CONNECTION_SECRET_KEY, Secret, body, { when, dependsOn, previousKeys });
  }

  /** Writes a condition of the XR. It is only for information, and has no effect on Ready. */
  condition(type: string, { status, reason, message }: ConditionOptions): void {
    if (
      RESERVED_CONDITIONS.includes(type) ||
      this.model.conditions.some((one) => one.type === type) ||
      !/^[A-Z]\w*$/.test(type)
    ) {
      throw new Error(
        `${this.node.path}: the condition type "${type}" is taken or not valid. ` +
          `Use a new word in CamelCase, other than ${RESERVED_CONDITIONS.join(', ')}.`,
      );
    }
    this.model.conditions.push({
      type,
      status: this.publish(condition(status), 'in a condition'),
      reason: this.publish(typed(toNode(reason), 'a reason', 'string'), 'in a condition'),
      message: this.publish(toNode(message), 'in a message'),
    });
  }

  private template(): readonly string[] {
    if (dropRemoved(this.model)) this.compiled = undefined;
    return (this.compiled ??= compile(this.model));
  }

  private publish(node: Node, role: string): Node {
    assertValid(node, this.node.path);
    refuseSecret(node, this.node.path, role);
    this.change(this.node.path);
    return node;
  }

  private add(entry: Entry): void {
    if ('key' in entry) {
      // A slash separates a key from the keys of the loops that it is in.
      if (!/^[A-Za-z0-9][\w.-]*$/.test(entry.key)) {
        throw new Error(`${entry.where}: "${entry.key}" is not a valid key. Use letters, digits, "-", "_" and ".".`);
      }
      const first = this.keys.get(entry.key);
      if (first && !isRemovedFrom(this, first.owner)) throw duplicateKey(entry.where, entry.key, first.where);
      this.keys.set(entry.key, entry);
    }
    (entry.loop ?? this.model).entries.push(entry);
    this.change(entry.where);
  }

  private change(where: string): void {
    if (this.stepsOnly)
      throw new Error(
        `${where}: this needs the typed step, which stepsOnly leaves out. ` +
          'Remove stepsOnly, or do this in a step of your own.',
      );
    this.compiled = undefined;
  }
}
