import { isManagedResource } from '../kubernetes/crossplane-kinds';
import { brief } from '../kubernetes/field-path';
import { mapAt } from '../kubernetes/fields';
import { leavesExternalResource, policiesOf } from '../kubernetes/management-policies';
import { groupKind, groupOf, type KubeObject, referenceTo } from '../kubernetes/manifest';
import { equal, type Fields, fromBase64, isMapping } from '../kubernetes/values';
import type { ApiServer } from './api-server';
import { cloudKind } from './cloud-kinds';
import { externalNameOf } from './invented-values';

/** Something in a cloud. It outlives a managed resource that may not delete it. */
interface ExternalResource {
  /** Its managed resource, as last reconciled. */
  managed: KubeObject;
  maintenances: number;
  password: string | undefined;
  /** What the provider takes the password to be. A cloud never tells it. */
  assumedPassword: string | undefined;
}

const MANAGER = 'late-initializer';

const isUpjet = (object: KubeObject) => isManagedResource(object) && groupOf(object.apiVersion).endsWith('.upbound.io');
const askedOf = (object: unknown) => mapAt(object, 'spec.forProvider');

/** A database's users may have the same names as another's. */
function idOf(object: KubeObject): string {
  const { instance, instanceRef, region } = askedOf(object);
  return JSON.stringify([groupKind(object), region, instanceRef ?? instance, externalNameOf(object)]);
}

/** The clouds behind the providers that upjet generates: what they pin in a spec, and when they send a password. */
export class Cloud {
  private readonly resources = new Map<string, ExternalResource>();

  /** Gives the resource after late initialisation, and why its cloud cannot do as it asks. */
  reconcile(server: ApiServer, given: KubeObject, more: Fields = {}): { object: KubeObject; fault?: string } {
    if (!isUpjet(given)) return { object: given };
    const { maintenances } = this.connect(server, given);
    const kind = cloudKind(groupKind(given));
    const decided = { ...kind?.decides(askedOf(given), maintenances), ...more };
    const object = pin(server, given, decided);
    if (!policiesOf(object).update) return { object };

    const pinned = askedOf(server.fieldsOf(referenceTo(object), MANAGER));
    const stale = Object.keys(decided).find((name) => name in pinned && !equal(pinned[name], decided[name]));
    if (stale !== undefined) {
      const fault =
        `late initialisation has pinned spec.forProvider.${stale} at ${brief(pinned[stale])}, and the cloud needs ` +
        `${brief(decided[stale])}. Set the field, or give the resource lateInitialize: false and unpin: ['${stale}'].`;
      return { object, fault };
    }
    const name = kind?.mustName;
    if (name !== undefined && !(name in askedOf(object)) && !(name in mapAt(object, 'spec.initProvider'))) {
      return {
        object,
        fault: `the provider tries to clear ${name}, which the cloud chose. Name it in spec.initProvider.`,
      };
    }
    this.sendPassword(server, object);
    return { object };
  }

  /** The provider sends a password only when it differs from the one that it read before. */
  sendPassword(server: ApiServer, object: KubeObject): void {
    const external = this.externalOf(object);
    const password = external && wantedPassword(server, object);
    if (!external || password === external.assumedPassword || !policiesOf(object).update) return;
    external.assumedPassword = password;
    external.password = password ?? external.password;
  }

  has(object: KubeObject): boolean {
    return this.externalOf(object) !== undefined;
  }

  passwordOf(object: KubeObject): string | undefined {
    return this.externalOf(object)?.password;
  }

  /** Tells whether there was anything to maintain. */
  maintain(object: KubeObject): boolean {
    const external = this.externalOf(object);
    if (external) external.maintenances++;
    return external !== undefined;
  }

  private externalOf(object: KubeObject): ExternalResource | undefined {
    const external = isUpjet(object) ? this.resources.get(idOf(object)) : undefined;
    return external?.managed.metadata.uid === object.metadata.uid ? external : undefined;
  }

  private connect(server: ApiServer, managed: KubeObject): ExternalResource {
    const known = this.externalOf(managed);
    if (known) return Object.assign(known, { managed });
    const password = wantedPassword(server, managed);
    const earlier = this.resources.get(idOf(managed));
    const found = earlier && leavesExternalResource(earlier.managed) ? earlier : { maintenances: 0, password };
    const external = { ...found, managed, assumedPassword: password };
    this.resources.set(idOf(managed), external);
    return external;
  }
}

/** Copies into the spec each field that it lacks, unless the value is empty, zero or false. */
function pin(server: ApiServer, object: KubeObject, decided: Fields): KubeObject {
  const asked = askedOf(object);
  const added = Object.entries(decided).filter(([name, value]) => value && !(name in asked));
  if (added.length === 0 || !policiesOf(object).lateInitialize) return object;
  return server.patch(object, MANAGER, { spec: { forProvider: Object.fromEntries(added) } });
}

function wantedPassword(server: ApiServer, object: KubeObject): string | undefined {
  const fields = Object.entries(askedOf(object));
  const ref = fields.find(([name]) => /(password|authToken)SecretRef$/i.test(name))?.[1];
  if (!isMapping(ref)) return undefined;
  const { name, key, namespace = object.metadata.namespace } = ref as Record<string, string | undefined>;
  const secret = server.get({ apiVersion: 'v1', kind: 'Secret', name: name ?? '', namespace });
  const value = mapAt(secret, 'data')[key ?? ''];
  return typeof value === 'string' ? fromBase64(value) : undefined;
}
