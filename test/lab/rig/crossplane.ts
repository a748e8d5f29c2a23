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

/** Starts core, the provider and the functions against a control plane. Gives them by their programs' names. */
export async function startCrossplane(sandbox: Sandbox, admin: Client, install: Install) {
  const { packages, coreArgs, pathOf } = install;
  const provider = packages.find(({ kind }) => kind === 'Provider');
  const [tls, providerCrds] = await Promise.all([
    makeCertificate(sandbox),
    provider ? installCrds(admin, 'provider-kubernetes', /^kubernetes\.m\./) : [],
    installCrds(admin, 'crossplane'),
    admin.namespace(SYSTEM_NAMESPACE),
  ]);

  const programs = new Map<string, Program>();
  const start = async (name: string, args: string[], env: Record<string, string>, ports: number[]) => {
    const ready = async () => (await Promise.all(ports.map(isListening))).every(Boolean);
    const environment = { ...env, HOME: sandbox.folder, TLS_SERVER_CERTS_DIR: tls.folder };
    programs.set(name, await sandbox.start({ name, command: pathOf(name), args, env: environment, ready }));
  };

  const startCore = async () => {
    const account = await coreAccount(admin, providerCrds);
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
    // The provider goes first: a function takes its port if it can, and does without if it cannot.
    if (provider) {
      const account = await providerAccount(admin, provider.serviceAccount, providerCrds);
      const env = { ...provider.env, KUBECONFIG: sandbox.write('provider.kubeconfig', account.kubeconfig()) };
      await start(provider.program, provider.args, env, [PROVIDER_METRICS_PORT]);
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
