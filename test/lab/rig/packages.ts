import type { Client, Resource } from '../../cluster/servers';

/** How the package manager would run a Provider or a Function. */
export interface Package {
  readonly kind: string;
  readonly name: string;
  readonly image: string;
  /** Its program in $CROSSPLANE_BIN_DIR: the last part of the image's name. */
  readonly program: string;
  readonly args: string[];
  readonly env: Record<string, string>;
  readonly serviceAccount: string;
}

export function isPackage({ apiVersion, kind }: Resource): boolean {
  return apiVersion.startsWith('pkg.crossplane.io/') && ['Provider', 'Function'].includes(kind);
}

export function packagesOf(manifests: readonly Resource[]): Package[] {
  return manifests.filter(isPackage).map(({ kind, metadata: { name }, spec }) => {
    const configName = spec.runtimeConfigRef?.name ?? 'default';
    const config = manifests.find(
      (each) => each.kind === 'DeploymentRuntimeConfig' && each.metadata.name === configName,
    );
    if (!config && configName !== 'default') {
      throw new Error(`${kind} ${name} refers to DeploymentRuntimeConfig ${configName}, which is not in the platform.`);
    }
    const pod = config?.spec.deploymentTemplate?.spec?.template?.spec;
    const { args = [], env = [] } = pod?.containers?.find((each: any) => each.name === 'package-runtime') ?? {};
    const literals = env.filter((each: any) => each.value !== undefined).map((each: any) => [each.name, each.value]);
    return {
      kind,
      name,
      args,
      image: spec.package,
      env: Object.fromEntries(literals),
      program: spec.package
        .split('/')
        .at(-1)
        .replace(/[:@].*/, ''),
      serviceAccount: pod?.serviceAccountName ?? config?.spec.serviceAccountTemplate?.metadata?.name ?? name,
    };
  });
}

/** Tells core where a function listens. A real Function would have its image pulled; a paused revision does not. */
export async function registerFunction(admin: Client, { name, image }: Package, port: number): Promise<void> {
  const revision = await admin.apply({
    apiVersion: 'pkg.crossplane.io/v1',
    kind: 'FunctionRevision',
    metadata: {
      name: `${name}-lab`,
      labels: { 'pkg.crossplane.io/package': name },
      annotations: { 'crossplane.io/paused': 'true' },
    },
    spec: { desiredState: 'Active', revision: 1, image },
  });
  await admin.patchStatus(revision, { endpoint: `127.0.0.1:${port}`, capabilities: ['composition'] });
}
