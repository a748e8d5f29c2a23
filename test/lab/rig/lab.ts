import {
  type Client,
  type Cluster,
  eventually,
  hasCondition,
  type Kubelet,
  type Program,
  requirePrograms,
  type Resource,
  Sandbox,
  startCluster,
  startKubelet,
  type Usage,
} from '../../cluster/servers';
import { startCrossplane } from './crossplane';
import { isPackage, packagesOf } from './packages';
import { requireCrossplanePrograms, requirePrivateNetwork } from './requirements';
import { awaitAggregation, grantXrd } from './rights';
import { TargetCredential } from './target-credential';

export interface LabOptions {
  /** For the control plane, in any order: packages, runtime configs, RBAC, XRDs, Compositions, provider configs, XRs. */
  readonly platform: readonly Resource[];
  /** For the target: one ServiceAccount, with its Namespace, roles and bindings. */
  readonly targetAccess: readonly Resource[];
  /** Added to `crossplane core start`. @default [] */
  readonly coreArgs?: readonly string[];
}

export interface LabCluster extends Cluster {
  readonly kubelet: Kubelet;
}

export interface Lab {
  readonly controlPlane: LabCluster;
  /** Stop and start it with `target.apiServer`. */
  readonly target: LabCluster;
  /** `crossplane-core`, `provider-<name>` or `function-<name>`. Start no function while a provider is stopped. */
  program(name: string): Program;
  /** Applies more manifests to the control plane, as at the start. Packages cannot be added. */
  install(manifests: readonly Resource[]): Promise<void>;
  /** Gives the provider a new token for the target, and revokes the old one. */
  rotateKubeconfig(): Promise<void>;
  /** The memory and CPU of every running program, by name. */
  usage(): Record<string, Usage>;
  /** Core's Prometheus metrics, which count reconciles and circuit-breaker events. */
  coreMetrics(): Promise<string>;
  stop(): Promise<void>;
}

/** Starts a control plane with Crossplane, and a target with nothing, and installs a platform. */
export async function startLab({ platform, targetAccess, coreArgs = [] }: LabOptions): Promise<Lab> {
  const packages = packagesOf(platform);
  const pathOf = requireCrossplanePrograms(['crossplane-core', ...packages.map(({ program }) => program)]);
  requirePrograms('openssl', 'etcd', 'kube-apiserver', 'kube-controller-manager', 'initdb', 'postgres', 'psql');
  await requirePrivateNetwork();

  const sandbox = new Sandbox();
  const starting = [startLabCluster(), startLabCluster()] as const;
  const stop = async () => {
    await sandbox.close();
    await Promise.allSettled(starting.map(async (cluster) => (await cluster).stop()));
  };
  try {
    const [controlPlane, target] = await Promise.all(starting);
    const admin = controlPlane.client;
    await applyInOrder(target.client, targetAccess);
    const { programs, coreMetricsPort } = await startCrossplane(sandbox, admin, { packages, coreArgs, pathOf });
    const credential = new TargetCredential(admin, target.client, targetAccess);
    const install = (manifests: readonly Resource[]) => installPlatform(controlPlane, credential, manifests);
    await install(platform.filter((manifest) => !isPackage(manifest)));

    for (const [prefix, cluster] of Object.entries({ 'control-plane': controlPlane, target })) {
      programs.set(`${prefix}/etcd`, cluster.etcd).set(`${prefix}/kube-apiserver`, cluster.apiServer);
      programs.set(`${prefix}/kube-controller-manager`, cluster.controllerManager as Program);
    }
    const program = (name: string) => {
      const found = programs.get(name);
      if (!found) throw new Error(`The lab has no program ${name}. It has ${[...programs.keys()].join(', ')}.`);
      return found;
    };
    return {
      controlPlane,
      target,
      program,
      install,
      stop,
      rotateKubeconfig: () => credential.rotate(),
      usage: () =>
        Object.fromEntries([...programs].flatMap(([name, each]) => (each.pid ? [[name, each.usage()]] : []))),
      coreMetrics: async () => (await fetch(`http://127.0.0.1:${coreMetricsPort}/metrics`)).text(),
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function startLabCluster(): Promise<LabCluster> {
  const cluster = await startCluster({ controllers: true });
  const kubelet = await startKubelet(cluster.client).catch(async (error) => {
    await cluster.stop();
    throw error;
  });
  return { ...cluster, kubelet, stop: () => kubelet.stop().finally(cluster.stop) };
}

async function installPlatform(cluster: Cluster, credential: TargetCredential, manifests: readonly Resource[]) {
  const { client } = cluster;
  const refused = manifests.find(isPackage);
  if (refused) throw new Error(`${refused.kind} ${refused.metadata.name} must be in the platform that starts the lab.`);
  const xrds = manifests.filter(({ kind }) => kind === 'CompositeResourceDefinition');
  const isXr = ({ apiVersion, kind }: Resource) =>
    xrds.some(({ spec }) => spec.names.kind === kind && apiVersion.startsWith(`${spec.group}/`));

  await applyInOrder(
    client,
    manifests.filter((manifest) => !xrds.includes(manifest) && !isXr(manifest)),
  );
  for (const manifest of manifests) await credential.serve(manifest);
  await Promise.all(xrds.map((xrd) => grantXrd(client, xrd)));
  await awaitAggregation(client);
  await Promise.all(xrds.map((xrd) => installXrd(client, xrd)));
  // Otherwise the garbage collector learns of the new kinds up to 30 s late, and an XR's deletion waits for it.
  if (xrds.length) await cluster.controllerManager?.restart();
  await applyInOrder(client, manifests.filter(isXr));
}

async function installXrd(client: Client, xrd: Resource): Promise<void> {
  await client.waitFor(await client.apply(xrd), hasCondition('Established'));
  const { group, names, versions } = xrd.spec;
  const version = versions.find(({ referenceable }: { referenceable: boolean }) => referenceable).name;
  await eventually(`${names.kind} to be served`, () =>
    client.list({ apiVersion: `${group}/${version}`, kind: names.kind }),
  );
}

async function applyInOrder(client: Client, manifests: readonly Resource[]): Promise<void> {
  const isNamespace = ({ kind }: Resource) => Number(kind === 'Namespace');
  for (const manifest of manifests.toSorted((a, b) => isNamespace(b) - isNamespace(a))) await client.apply(manifest);
}
