import { groupKind, type KubeObject, matchesLabels, type TypeName } from '../kubernetes/manifest';

export interface Query {
  readonly namespace?: string;
  readonly labels?: Readonly<Record<string, string>>;
}

function termsOf(object: KubeObject): string[] {
  const kind = groupKind(object);
  const { namespace, labels, ownerReferences = [] } = object.metadata;
  return [
    kind,
    ...(namespace ? [`${kind} in ${namespace}`, `in ${namespace}`] : []),
    ...Object.entries(labels ?? {}).map(([key, value]) => `${kind} with ${key}=${value}`),
    ...ownerReferences.map(({ uid }) => `owned by ${String(uid)}`),
  ];
}

const none: ReadonlySet<string> = new Set();

/** A cluster's objects, indexed so that the cost of a query does not grow with what it does not match. */
export class ObjectIndex {
  readonly objects = new Map<string, KubeObject>();
  private readonly ids = new Map<string, Set<string>>();

  set(id: string, object: KubeObject | undefined): void {
    const old = this.objects.get(id);
    if (object) this.objects.set(id, object);
    else this.objects.delete(id);
    const [before, after] = [old?.metadata, object?.metadata];
    if (before && after && before.labels === after.labels && before.ownerReferences === after.ownerReferences) return;
    const terms = object ? termsOf(object) : [];
    for (const term of old ? termsOf(old) : []) if (!terms.includes(term)) this.ids.get(term)?.delete(id);
    for (const term of terms) this.ids.set(term, (this.ids.get(term) ?? new Set<string>()).add(id));
  }

  ofKind(kind: string): KubeObject[] {
    return this.resolve(this.ids.get(kind) ?? none);
  }

  has(kind: string): boolean {
    return (this.ids.get(kind) ?? none).size > 0;
  }

  find(type: TypeName, { namespace, labels = {} }: Query): KubeObject[] {
    const kind = groupKind(type);
    const terms = Object.entries(labels).map(([key, value]) => `${kind} with ${key}=${value}`);
    const narrowest = [...terms, namespace ? `${kind} in ${namespace}` : kind]
      .map((term) => this.ids.get(term) ?? none)
      .reduce((a, b) => (a.size <= b.size ? a : b));
    return this.resolve(narrowest).filter(
      (object) => (!namespace || object.metadata.namespace === namespace) && matchesLabels(object, labels),
    );
  }

  inNamespace(namespace: string): KubeObject[] {
    return this.resolve(this.ids.get(`in ${namespace}`) ?? none);
  }

  ownedBy(uid: string | undefined): KubeObject[] {
    return this.resolve(this.ids.get(`owned by ${String(uid)}`) ?? none);
  }

  private resolve(ids: ReadonlySet<string>): KubeObject[] {
    return [...ids].flatMap((id) => this.objects.get(id) ?? []);
  }
}
