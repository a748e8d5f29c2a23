import type { Construct } from 'constructs';
import { findPlacement, type Placement } from '../composition/placement';
import { refuseExpressions } from '../composition/plain-values';
import { ComposedResource } from '../composition/resource';
import { addResource } from '../composition/resource-entry';
import { remoteKey } from '../composition/stored/names';
import type { Kind } from '../crossplane/kind';
import type { ObjectManifest } from '../kubernetes/manifest';
import { type ReadinessRule, ruleFor } from '../readiness/readiness';
import { resolveKind } from './built-in';
import { objectCarrier } from './carrier';
import type { Delivery } from './object';
import { objectTarget } from './object-target';
import { ProviderConfigTarget } from './provider-config-target';
import type { BodyOf, RemoteKind, RemoteObjectProps, StatusOf } from './remote-object-props';
import { addStaticObject, type StaticManifest, takeObjects } from './static-object';
import type { Access } from './target-access';

type Written = Partial<Omit<ObjectManifest, 'kind'>> & {
  readonly apiVersion?: string;
  readonly kind: RemoteKind;
  readonly metadata?: Partial<ObjectManifest['metadata']>;
};

/**
 * An object on another cluster, carried there by a provider-kubernetes Object. It works in a Chart and in a
 * Composition, and by default it is ready only when its kind's rule holds on the target.
 */
export class RemoteObject<K extends RemoteKind = Kind> extends ComposedResource<BodyOf<K>, StatusOf<K>> {
  constructor(scope: Construct, id: string, props: RemoteObjectProps<K>) {
    super(scope, id);
    const given = props as unknown as RemoteObjectProps<Kind>;
    const manifest = props.manifest as Written | undefined;
    if ((manifest === undefined) === (props.source === undefined)) this.refuse('give either manifest or source.');
    if (props.observeOnly && props.createOnly) this.refuse('observeOnly and createOnly exclude each other. Keep one.');
    if (props.observeOnly && manifest && manifest.metadata?.name === undefined) {
      this.refuse('observeOnly needs the name of the object to read. Set manifest.metadata.name.');
    }

    const placement = findPlacement(this);
    if (!placement) this.writeToChart(id, manifest, given);
    else if (manifest) this.compose(id, placement, manifest, given);
    else
      this.refuse(
        "a construct's names and selectors would be the same for every XR. In a Composition, give a manifest.",
      );
  }

  private compose(id: string, placement: Placement, manifest: Written, props: RemoteObjectProps<Kind>): void {
    const kind = this.kindOf(manifest, props);
    const entry = addResource(this, placement, {
      ...props,
      key: props.key ?? remoteKey(id),
      stem: id,
      kind,
      body: manifest,
      replaceOnChange: props.observeOnly ? false : props.replaceOnChange,
      carrier: (namespace, rule) => objectCarrier(this, placement, this.delivery(kind, rule, props), namespace),
    });
    this._record(entry, props);
  }

  private writeToChart(id: string, manifest: Written | undefined, props: RemoteObjectProps<Kind>): void {
    const { target, source, readiness } = props;
    const misplaced = (
      [
        'when',
        'dependsOn',
        'updateAfter',
        'previousKeys',
        'finishFirst',
        'orderDeletion',
        'replaceOnChange',
        'key',
      ] as const
    ).find((prop) => props[prop] !== undefined);
    if (misplaced)
      this.refuse(`${misplaced} works only in a Composition. Remove it, or pass a Composition as the scope.`);
    if (!(target instanceof ProviderConfigTarget)) this.refuse('in a Chart, target is one ProviderConfigTarget.');
    const send = (kind: Kind, given: StaticManifest) =>
      addStaticObject(this, given, target, this.delivery(kind, ruleFor(kind, readiness, this.node.path)._rule, props));

    if (manifest) {
      const kind = this.kindOf(manifest, props);
      const body = { ...manifest, kind: kind.kind } as Partial<ObjectManifest>;
      refuseExpressions(
        [body, props.retain],
        this.node.path,
        'has a value only in a Composition. Pass that as the scope.',
      );
      const { name = id, namespace } = manifest.metadata ?? {};
      send(kind, { name, namespace, produce: () => body });
      return;
    }

    const objects = source ? takeObjects(source, this) : [];
    if (readiness && objects.length > 1) {
      this.refuse(
        'one readiness rule cannot serve several objects. Send them one by one, or give rules through kinds.',
      );
    }
    for (const object of objects) {
      const kind = resolveKind(object.kind, object.apiVersion, props.kinds ?? [], object.node.path);
      const produce = () => object.toJson() as ObjectManifest;
      send(kind, { name: object.name, namespace: object.metadata.namespace, produce });
    }
  }

  private delivery(kind: Kind, rule: ReadinessRule, props: RemoteObjectProps<Kind>): Delivery {
    const { retain = false, watch = true, objectNamespace } = props;
    const target = objectTarget(props.target, this.node.path);
    return { kind, rule, target, access: accessOf(props), retain, watch, objectNamespace };
  }

  private kindOf({ kind, apiVersion }: Written, { kinds = [] }: RemoteObjectProps<Kind>): Kind {
    return typeof kind === 'string' ? resolveKind(kind, apiVersion, kinds, this.node.path) : kind;
  }

  private refuse(problem: string): never {
    throw new Error(`${this.node.path}: ${problem}`);
  }
}

function accessOf({ observeOnly, createOnly, retain }: RemoteObjectProps<Kind>): Access {
  if (observeOnly) return 'observe';
  if (createOnly) return 'create';
  return retain === true ? 'keep' : 'manage';
}
