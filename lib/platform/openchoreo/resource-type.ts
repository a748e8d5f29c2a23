import { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import { z } from 'zod';
import type { Xrd } from '../../core';
import { checkedLabel } from '../checked';
import { clusterObject, OPENCHOREO_API } from './objects';
import { renderOutputs } from './outputs';
import type {
  FieldOf,
  OpenChoreoBindingProps,
  OpenChoreoResourceProps,
  OpenChoreoResourceTypeProps,
  Part,
} from './props';
import { Section } from './sections';
import { INSTANCE, literal, readyWhen, template } from './templating';

const nameOf = (named: string | { readonly name: string }) => (typeof named === 'string' ? named : named.name);

/**
 * Offers an Xrd to OpenChoreo's developers, as a ClusterResourceType that renders one XR. It belongs on OpenChoreo's
 * control plane. Each data plane needs the Xrd, a composition and an `OpenChoreoAgentAccess`.
 */
export class OpenChoreoResourceType<
  TSpec extends z.ZodObject = z.ZodObject,
  TStatus extends z.ZodObject = z.ZodObject,
  const TEnvironment extends FieldOf<TSpec> = never,
  TFixed extends FieldOf<TSpec> = never,
> extends Construct {
  readonly name: string;

  private readonly xrd: Xrd;
  private readonly parameters: Section;
  private readonly settings: Section;

  constructor(scope: Construct, id: string, props: OpenChoreoResourceTypeProps<TSpec, TStatus, TEnvironment, TFixed>) {
    super(scope, id);
    const where = this.node.path;
    const xrd = (this.xrd = props.xrd as Xrd);
    this.name = checkedLabel(where, 'name', props.name ?? id);
    if (xrd.scope !== 'Namespaced') {
      throw new Error(
        `${where}: ${xrd.kind} is cluster-scoped, and OpenChoreo renders into a namespace. Make it Namespaced.`,
      );
    }

    const all = Object.keys(xrd.spec.shape);
    const fixed = Object.keys(props.fixed ?? {});
    const perEnvironment: readonly string[] = props.perEnvironment ?? [];
    for (const key of [...perEnvironment, ...fixed]) {
      if (!all.includes(key))
        throw new Error(`${where}: ${xrd.kind} has no spec.${key}. Use one of: ${all.join(', ')}.`);
      if (perEnvironment.includes(key) && fixed.includes(key)) {
        throw new Error(`${where}: ${key} is in both perEnvironment and fixed. Keep it in one of them.`);
      }
    }
    this.check(where, 'fixed', fixed, props.fixed ?? {});
    this.settings = new Section('environmentConfigs', xrd, perEnvironment);
    this.parameters = new Section(
      'parameters',
      xrd,
      all.filter((key) => ![...perEnvironment, ...fixed].includes(key)),
    );

    const crossplane = props.composition && { compositionRef: { name: nameOf(props.composition) } };
    const xr = {
      apiVersion: xrd.apiVersion,
      kind: xrd.kind,
      metadata: Object.fromEntries(['name', 'namespace', 'labels'].map((key) => [key, template(`metadata.${key}`)])),
      spec: {
        ...this.parameters.copies,
        ...this.settings.copies,
        ...(literal({ ...props.fixed, crossplane }) as object),
      },
    };
    const description = props.description ?? xrd.openApiSchema.description;
    const annotations = {
      // Flux would take each ${...} for a variable of its own.
      'kustomize.toolkit.fluxcd.io/substitute': 'disabled',
      ...(description !== undefined && { 'openchoreo.dev/description': description }),
      ...props.annotations,
    };
    clusterObject(this, 'Resource', {
      apiVersion: OPENCHOREO_API,
      kind: 'ClusterResourceType',
      metadata: { name: this.name, labels: props.labels, annotations },
      spec: {
        parameters: this.parameters.definition,
        environmentConfigs: this.settings.definition,
        retainPolicy: props.retainPolicy ?? 'Delete',
        outputs: renderOutputs(xrd, props.outputs, where),
        resources: [{ id: INSTANCE, readyWhen, template: xr }],
      },
    });
  }

  /** Writes a Resource of this type: what a developer asks for. */
  resource(
    scope: Construct,
    id: string,
    props: OpenChoreoResourceProps<Part<TSpec, Exclude<FieldOf<TSpec>, TEnvironment | TFixed>>>,
  ): ApiObject {
    const where = `${scope.node.path}/${id}`;
    return new ApiObject(scope, id, {
      apiVersion: OPENCHOREO_API,
      kind: 'Resource',
      metadata: { name: checkedLabel(where, 'name', props.name ?? id), namespace: props.namespace },
      spec: {
        owner: { projectName: checkedLabel(where, 'project', props.project) },
        type: { kind: 'ClusterResourceType', name: this.name },
        parameters: this.check(where, 'parameters', this.parameters.keys, props.parameters),
      },
    });
  }

  /** Writes a ResourceReleaseBinding: a Resource in one environment, with that environment's settings. */
  binding(scope: Construct, id: string, props: OpenChoreoBindingProps<Part<TSpec, TEnvironment>>): ApiObject {
    const where = `${scope.node.path}/${id}`;
    const resourceName = checkedLabel(where, 'resource', nameOf(props.resource));
    const environment = checkedLabel(where, 'environment', props.environment);
    return new ApiObject(scope, id, {
      apiVersion: OPENCHOREO_API,
      kind: 'ResourceReleaseBinding',
      metadata: { name: props.name ?? `${resourceName}-${environment}`, namespace: props.namespace },
      spec: {
        owner: { projectName: checkedLabel(where, 'project', props.project), resourceName },
        environment,
        resourceRelease: props.release,
        retainPolicy: props.retainPolicy,
        resourceTypeEnvironmentConfigs: this.check(where, 'settings', this.settings.keys, props.settings),
      },
    });
  }

  /** Returns the values as they are to be written, if their fields' schemas take them. */
  private check(where: string, what: string, keys: readonly string[], values: object): object | undefined {
    const shape = Object.entries<z.ZodType>(this.xrd.spec.shape).filter(([key]) => keys.includes(key));
    const { error } = z.strictObject(Object.fromEntries(shape)).safeParse(values);
    if (!error) return Object.keys(values).length > 0 ? values : undefined;
    const faults = error.issues.map(({ path, message }) => `${[what, ...path].join('.')}: ${message}`);
    throw new Error(
      `${where}: ${faults.join('; ')}. ${what} takes these fields of ${this.xrd.kind}: ${keys.join(', ') || 'none'}.`,
    );
  }
}
