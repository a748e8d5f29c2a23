import type { Construct } from 'constructs';
import { findPlacement, type Placement } from '../composition/placement';
import { refuseExpressions } from '../composition/plain-values';
import { ComposedResource } from '../composition/resource';
import { addResource } from '../composition/resource-entry';
import { remoteKey } from '../composition/stored/names';
import type { Kind } from '../crossplane/kind';
import type { Expr } from '../expr/types';
import type { ObjectManifest } from '../kubernetes/manifest';
import { Readiness, type ReadinessRule, ruleFor } from '../readiness/readiness';
import { resolveKind } from './built-in';
import { objectCarrier } from './carrier';
import type { Delivery } from './object';
import { type ObjectTarget, objectTarget } from './object-target';
import type { ProviderConfigTarget } from './provider-config-target';
import type { BodyOf, RemoteKind, RemoteObjectProps, StatusOf } from './remote-object-props';
import { addStaticObject, refuseInChart, type StaticManifest, takeObjects } from './static-object';
import type { Access } from './target-access';

type Written = Partial<Omit<ObjectManifest, 'kind'>> & {
  readonly apiVersion?: string;
  readonly kind: RemoteKind;
  readonly metadata?: Partial<ObjectManifest['metadata']>;
};

const MODES = ['observeOnly', 'createOnly', 'updateOnly'] as const;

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
    const [only, second] = MODES.filter((mode) => props[mode]);
    if (only && second) this.refuse(`${only} and ${second} exclude each other. Keep one.`);
    if (only && only !== 'createOnly' && manifest && manifest.metadata?.name === undefined) {
      const verb = only === 'observeOnly' ? 'read' : 'update';
      this.refuse(`${only} needs the name of the object to ${verb}. Set manifest.metadata.name.`);
    }

    const placement = findPlacement(this);
    if (!placement) this.writeToChart(id, manifest, given);
    else if (manifest) this.compose(id, placement, manifest, given);
    else
      this.refuse(
        "a construct's names and selectors would be the same for every XR. In a Composition, give a manifest, or use a ComposedChart.",
      );
  }

  private compose(id: string, placement: Placement, manifest: Written, props: RemoteObjectProps<Kind>): void {
    const kind = this.kindOf(manifest, props);
    const key = props.key ?? remoteKey(id);
    const target = objectTarget(props.target, this, 'provider-kubernetes');
    const uid = props.updateOnly ? this.uidOf(key, { ...manifest, kind }, props) : undefined;
    const entry = addResource(this, placement, {
      ...props,
      key,
      stem: id,
      kind,
      body: uid === undefined ? manifest : { ...manifest, metadata: { ...manifest.metadata, uid } },
      replaceOnChange: props.observeOnly || props.updateOnly ? false : props.replaceOnChange,
      carrier: (namespace, rule) => objectCarrier(this, placement, deliveryOf(kind, rule, target, props), namespace),
    });
    this._record(entry, props);
    target.order(this, accessOf(props) === 'manage');
  }

  /**
   * provider-kubernetes updates by server-side apply, which creates a missing object whatever the management policies
   * say. The API server refuses to create from a manifest that has a uid, so a second Object reads the object's.
   */
  private uidOf(
    key: string,
    { kind, metadata }: Written & { kind: Kind },
    props: RemoteObjectProps<Kind>,
  ): Expr<string> {
    const { target, when, watch, objectNamespace, previousKeys = [] } = props;
    const reader = new RemoteObject(this, `${this.node.id}-uid`, {
      key: `${key}-uid`,
      // A computed key is from a composition that was written by hand, which had no such Object.
      previousKeys: previousKeys.filter((one) => typeof one === 'string').map((one) => `${one}-uid`),
      target,
      when,
      watch,
      objectNamespace,
      observeOnly: true,
      readiness: Readiness.successfulCreate(),
      manifest: { kind, metadata: { name: metadata?.name, namespace: metadata?.namespace } },
    });
    return reader.observed.metadata.uid;
  }

  private writeToChart(id: string, manifest: Written | undefined, props: RemoteObjectProps<Kind>): void {
    const { source, readiness } = props;
    refuseInChart(this, props);
    const target = objectTarget(props.target, this, 'provider-kubernetes');
    const send = (kind: Kind, given: StaticManifest) => {
      const delivery = deliveryOf(kind, ruleFor(kind, readiness, this.node.path)._rule, target, props);
      addStaticObject(this, given, props.target as ProviderConfigTarget, delivery);
    };

    if (manifest) {
      const kind = this.kindOf(manifest, props);
      const body = { ...manifest, kind: kind.kind } as Partial<ObjectManifest>;
      refuseExpressions(
        [body, props.retain],
        this.node.path,
        'has a value only in a Composition. Pass a Composition as the scope.',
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

  private kindOf({ kind, apiVersion }: Written, { kinds = [] }: RemoteObjectProps<Kind>): Kind {
    return typeof kind === 'string' ? resolveKind(kind, apiVersion, kinds, this.node.path) : kind;
  }

  private refuse(problem: string): never {
    throw new Error(`${this.node.path}: ${problem}`);
  }
}

function deliveryOf(kind: Kind, rule: ReadinessRule, target: ObjectTarget, props: RemoteObjectProps<Kind>): Delivery {
  const { retain = false, watch, objectNamespace } = props;
  return { kind, rule, target, access: accessOf(props), retain, watch, objectNamespace };
}

function accessOf({ observeOnly, createOnly, updateOnly, retain }: RemoteObjectProps<Kind>): Access {
  if (observeOnly) return 'observe';
  if (createOnly) return 'create';
  if (updateOnly) return 'update';
  return retain === true ? 'keep' : 'manage';
}
