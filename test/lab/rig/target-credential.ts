import { type Client, eventually, kinds, ref, type Resource } from '../../cluster/servers';

/** The kubeconfig by which the provider reaches the target: a token of the one account in its access manifests. */
export class TargetCredential {
  private readonly secretRefs: { name: string; namespace: string; key: string }[] = [];
  private current?: { readonly client: Client; readonly anchor: Resource };
  private issued = 0;

  constructor(
    private readonly controlPlane: Client,
    private readonly target: Client,
    private readonly access: readonly Resource[],
  ) {}

  /** Writes the Secret that a provider config refers to. Other manifests are passed over. */
  async serve({ apiVersion, kind, metadata, spec }: Resource): Promise<void> {
    if (!apiVersion.startsWith('kubernetes.m.crossplane.io/') || !kind.endsWith('ProviderConfig')) return;
    if (spec.credentials.source !== 'Secret') return;
    this.secretRefs.push({ namespace: metadata.namespace, ...spec.credentials.secretRef });
    this.current ??= await this.issue();
    await this.write();
  }

  /** Writes a new token, and returns once the target refuses the old one. */
  async rotate(): Promise<void> {
    const old = this.current;
    if (!old) throw new Error('No provider config refers to a kubeconfig Secret, so there is nothing to rotate.');
    this.current = await this.issue();
    await this.write();
    await this.target.delete(old.anchor);
    const refused = () =>
      old.client.raw('/api').then(
        () => false,
        (error) => error.code === 401,
      );
    await eventually('the target to refuse the old token', refused, { interval: 500 });
  }

  private async issue() {
    const [account, ...others] = this.access.filter(({ kind }) => kind === 'ServiceAccount');
    if (!account || others.length) throw new Error('targetAccess must hold exactly one ServiceAccount.');
    const { name, namespace = 'default' } = account.metadata;
    const anchor = await this.target.apply(ref(kinds.Secret, `lab-token-${++this.issued}`, namespace));
    return { anchor, client: await this.target.asServiceAccount(name, namespace, anchor) };
  }

  private async write(): Promise<void> {
    for (const { name, namespace, key } of this.secretRefs) {
      await this.controlPlane.namespace(namespace);
      const data = { [key]: btoa(this.current!.client.kubeconfig()) };
      await this.controlPlane.apply({ ...ref(kinds.Secret, name, namespace), data }, { fieldManager: `lab-${key}` });
    }
  }
}
