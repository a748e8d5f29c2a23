import { join } from 'node:path';
import { type ReleaseName, releases } from '../../../scripts/crd-sources';
import { type Client, freePort, installCrds, isListening, type Program, type Sandbox } from '../../cluster/servers';
import { makeCertificate } from '../../cluster/servers/certificate';
import { type Package, registerFunction } from './packages';
import { PROVIDER_METRICS_PORT } from './requirements';
import { awaitAggregation, coreAccount, providerAccount, SYSTEM_NAMESPACE } from './rights';

export interface Install {
  readonly packages: readonly Package[];
  readonly coreArgs: readonly string[];
  readonly pathOf: (program: string) => string;
}

/** Starts core, the providers and the functions against a control plane. Gives them by their programs' names. */
export async function startCrossplane(sandbox: Sandbox, admin: Client, install: Install) {
  const { packages, coreArgs, pathOf } = install;
  const providers = packages.filter(({ kind }) => kind === 'Provider');
  const [tls, providerCrds] = await Promise.all([
    makeCertificate(sandbox),
    Promise.all(providers.map(({ program }) => installCrds(admin, releaseOf(program), /\.m\./))),
    installCrds(admin, 'crossplane'),
    admin.namespace(SYSTEM_NAMESPACE),
  ]);

  const programs = new Map<string, Program>();
  /** Given the first three parts of an address, the program gets a network namespace of its own there. */
  const start = async (name: string, flags: string[], env: Record<string, string>, ports: number[], net?: string) => {
    const ready = async () =>
      (await Promise.all(ports.map((port) => isListening(port, net && `${net}.2`)))).every(Boolean);
    const environment = { ...env, HOME: sandbox.folder, TLS_SERVER_CERTS_DIR: tls.folder };
    const [command, ...args] = [...(net ? ['sh', join(__dirname, 'own-ports.sh'), net] : []), pathOf(name), ...flags];
    programs.set(name, await sandbox.start({ name, command, args, env: environment, ready }));
  };

  const startCore = async () => {
    const account = await coreAccount(admin, providerCrds.flat());
    await awaitAggregation(admin);
    const [webhook, metrics, health] = await Promise.all([freePort(), freePort(), freePort()]);
    await admin.apply(usageWebhook(webhook, tls.pem));
    const args = ['core', 'start', '--package-runtime=External', `--xpkg-cache-dir=${sandbox.path('packages')}`];
    const ports = [`--webhook-port=${webhook}`, `--metrics-port=${metrics}`, `--health-probe-port=${health}`];
    const env = {
      KUBECONFIG: sandbox.write('core.kubeconfig', account.kubeconfig()),
      TLS_CLIENT_CERTS_DIR: tls.folder,
    };
    await start('crossplane-core', [...args, ...ports, ...coreArgs], env, [webhook, health]);
    return metrics;
  };

  const startPackages = async () => {
    // Providers go first: a function takes their port if it can, and does without if it cannot.
    for (const [index, { program, args, env, serviceAccount }] of providers.entries()) {
      const account = await providerAccount(admin, serviceAccount, providerCrds[index] ?? []);
      const KUBECONFIG = sandbox.write(`${program}.kubeconfig`, account.kubeconfig());
      const net = index === 0 ? undefined : `10.255.${index}`;
      await start(program, args, { ...env, KUBECONFIG }, [PROVIDER_METRICS_PORT], net);
    }
    for (const each of packages.filter(({ kind }) => kind === 'Function')) {
      const port = await freePort();
      await start(each.program, [...each.args, `--address=127.0.0.1:${port}`], each.env, [port]);
      await registerFunction(admin, each, port);
    }
  };

  await startPackages();
  return { programs, coreMetricsPort: await startCore() };
}

function releaseOf(program: string): ReleaseName {
  if (Object.hasOwn(releases, program)) return program as ReleaseName;
  throw new Error(
    `The lab has no CRDs for ${program}. Add them to scripts/crd-releases.ts, or leave the provider out.`,
  );
}

/** Sends the deletion of anything that a Usage has marked to core, which refuses it. */
function usageWebhook(port: number, ca: string) {
  const all = ['*'];
  return {
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingWebhookConfiguration',
    metadata: { name: 'crossplane-no-usages' },
    webhooks: [
      {
        name: 'nousages.protection.crossplane.io',
        clientConfig: { url: `https://127.0.0.1:${port}/validate-no-usages`, caBundle: btoa(ca) },
        objectSelector: { matchLabels: { 'crossplane.io/in-use': 'true' } },
        rules: [{ operations: ['DELETE'], apiGroups: all, apiVersions: all, resources: all }],
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
      },
    ],
  };
}
