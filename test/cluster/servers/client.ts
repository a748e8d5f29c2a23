import { text } from 'node:stream/consumers';
import { dump } from 'js-yaml';
import { Connection, type Endpoint, unlessNotFound } from './connection';
import { eventually, type Patience } from './eventually';
import { type KindRef, kinds, label, type Ref, ref, type Resource } from './resource';
import { type Listener, type Watch, watchCollection } from './watch';

export interface Selection {
  /** @default - all namespaces */
  readonly namespace?: string;
  /** @default - any labels */
  readonly labels?: Record<string, string>;
}

export interface WriteOptions {
  /** Validate, default and admit, but store nothing. @default false */
  readonly dryRun?: boolean;
  /** @default 'test' */
  readonly fieldManager?: string;
}

/** A small Kubernetes client. Every write uses strict field validation, so an unknown field is an error. */
export class Client {
  private readonly connection: Connection;

  constructor(readonly endpoint: Endpoint) {
    this.connection = new Connection(endpoint);
  }

  /** A forced server-side apply. */
  async apply(manifest: Resource, options?: WriteOptions): Promise<Resource> {
    return this.connection.json('PATCH', await this.path(manifest), {
      body: manifest,
      contentType: 'application/apply-patch+yaml',
      query: { ...writeQuery(options), force: 'true' },
    });
  }

  /** What the API server would store. */
  dryRun(manifest: Resource): Promise<Resource> {
    return this.apply(manifest, { dryRun: true });
  }

  /** For a manifest with `generateName`, which cannot be applied, and for reviews. */
  async create(manifest: KindRef & Record<string, any>, options?: WriteOptions): Promise<Resource> {
    const path = await this.connection.collection(manifest, manifest.metadata?.namespace ?? 'default');
    return this.connection.json('POST', path, { body: manifest, query: writeQuery(options) });
  }

  /** Makes sure that a namespace exists, and gives its name. */
  async namespace(name: string): Promise<string> {
    await this.apply(ref(kinds.Namespace, name), { fieldManager: 'test-namespace' });
    return name;
  }

  async get(object: Ref): Promise<Resource> {
    return this.connection.json('GET', await this.path(object));
  }

  /** As `get`, but undefined when the object does not exist. */
  find(object: Ref): Promise<Resource | undefined> {
    return this.get(object).catch(unlessNotFound);
  }

  async list({ apiVersion, kind }: KindRef, { namespace, labels }: Selection = {}): Promise<Resource[]> {
    const path = await this.connection.collection({ apiVersion, kind }, namespace);
    const { items } = await this.connection.json('GET', path, { query: { labelSelector: selector(labels) } });
    return items.map((item: object) => ({ apiVersion, kind, ...item }));
  }

  /** A JSON merge patch, or a JSON patch when given a list. */
  patch(object: Ref, patch: object, options?: WriteOptions): Promise<Resource> {
    return this.patchAt(object, '', patch, options);
  }

  patchStatus(object: Ref, status: object): Promise<Resource> {
    return this.patchAt(object, '/status', { status });
  }

  /** Asks for deletion, with Kubernetes' DeleteOptions. An object that is already gone is no error. */
  async delete(object: Ref, options: object = {}): Promise<void> {
    await this.connection.json('DELETE', await this.path(object), { body: options }).catch(unlessNotFound);
  }

  /** Resolves once the listener has heard of all that exists. Stop it when done. */
  async watch(kind: KindRef, { namespace, labels }: Selection, listener: Listener): Promise<Watch> {
    const path = await this.connection.collection(kind, namespace);
    return watchCollection(this.connection, path, kind, selector(labels), listener);
  }

  /** Waits until the object exists and passes the check. A failure shows its last status and its warnings. */
  async waitFor(object: Ref, check: (live: Resource) => unknown = () => true, patience?: Patience): Promise<Resource> {
    const attempt = async () => {
      const live = await this.get(object);
      if (await check(live)) return live;
      throw new Error(dump({ generation: live.metadata.generation, status: live.status }));
    };
    return eventually(`${label(object)} to pass ${check}`, attempt, patience).catch(async (error) => {
      throw new Error([error.message, ...(await this.warnings(object).catch(() => []))].join('\n'));
    });
  }

  async waitUntilGone(object: Ref, patience?: Patience): Promise<void> {
    const attempt = async () => {
      const live = await this.find(object);
      if (!live) return true;
      const { deletionTimestamp, finalizers } = live.metadata;
      throw new Error(dump({ deletionTimestamp, finalizers, status: live.status }));
    };
    await eventually(`${label(object)} to be gone`, attempt, patience);
  }

  /** The object's Warning events, as `reason: message`. */
  async warnings({ kind, metadata: { name, namespace } }: Ref): Promise<string[]> {
    const events = await this.list({ apiVersion: 'v1', kind: 'Event' }, { namespace });
    return events
      .filter(({ type, involvedObject: of }) => type === 'Warning' && of.kind === kind && of.name === name)
      .map(({ reason, message }) => `${reason}: ${message}`);
  }

  /** Posts to a subresource, such as a pod's `binding`. */
  async post(object: Ref, subresource: string, body: object): Promise<any> {
    return this.connection.json('POST', `${await this.path(object)}/${subresource}`, { body });
  }

  /** A client with a ServiceAccount's rights. With `boundTo`, its token is revoked when that Secret is deleted. */
  async asServiceAccount(name: string, namespace: string, boundTo?: Ref): Promise<Client> {
    const boundObjectRef = boundTo && { ...kinds.Secret, name: boundTo.metadata.name };
    const { status } = await this.post(ref(kinds.ServiceAccount, name, namespace), 'token', {
      spec: { expirationSeconds: 86_400, boundObjectRef },
    });
    return new Client({ ...this.endpoint, token: status.token });
  }

  /** A kubeconfig with this client's rights. */
  kubeconfig(): string {
    const { url, ca, token } = this.endpoint;
    return dump({
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'test', cluster: { server: url, 'certificate-authority-data': btoa(ca) } }],
      users: [{ name: 'test', user: { token } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
      'current-context': 'test',
    });
  }

  /** The text at any path, such as /readyz or /metrics. */
  async raw(path: string): Promise<string> {
    return text(await this.connection.open('GET', path));
  }

  private async patchAt(object: Ref, suffix: string, body: object, options?: WriteOptions): Promise<Resource> {
    return this.connection.json('PATCH', `${await this.path(object)}${suffix}`, {
      body,
      contentType: Array.isArray(body) ? 'application/json-patch+json' : 'application/merge-patch+json',
      query: writeQuery(options),
    });
  }

  private async path(object: Ref): Promise<string> {
    const { name, namespace = 'default' } = object.metadata;
    if (!name) throw new Error(`This ${object.kind} has no metadata.name. Name it, or use create() with generateName.`);
    return `${await this.connection.collection(object, namespace)}/${encodeURIComponent(name)}`;
  }
}

function writeQuery({ dryRun, fieldManager = 'test' }: WriteOptions = {}) {
  return { fieldManager, fieldValidation: 'Strict', dryRun: dryRun ? 'All' : undefined };
}

function selector(labels: Record<string, string> = {}): string {
  return Object.entries(labels)
    .map(([name, value]) => `${name}=${value}`)
    .join(',');
}
