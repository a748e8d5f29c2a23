import { join } from 'node:path';
import { Client, eventually, kinds, ref } from '../../cluster/servers';
import { startArgoCd } from './argo-cd';
import { startFlux } from './flux';
import { createRepository } from './repository';
import type { Stack } from './stack';
import type { Tool, ToolName } from './tool';

const TOOLS: Record<ToolName, (stack: Stack) => Promise<Tool>> = { flux: startFlux, 'argo-cd': startArgoCd };
const TARGET = 'workload-target';

export type Delivery = Awaited<ReturnType<typeof startDelivery>>;

/** Starts a tool on the hub. It is given commits, and does everything else by itself. */
export async function startDelivery(stack: Stack, name: ToolName) {
  const repository = await createRepository(stack);
  const tool = await TOOLS[name](stack);
  let revision: string;
  return {
    /** Commits, and resolves once the tool has that revision. */
    async push(...sources: string[]): Promise<void> {
      revision = await repository.commit(...sources);
      await connectTarget(stack, repository.dist);
      await tool.configure(repository.dist);
      await eventually(`${name} to fetch ${revision}`, () => tool.fetch(revision), { interval: 1000 });
    },
    /** Waits until the tool shows the last commit applied and healthy. */
    healthy: (timeout = 300_000) =>
      eventually(`${name} to be healthy`, () => tool.requireHealthy(revision).then(() => true), {
        timeout,
        interval: 1000,
      }),
    /** Waits until the tool shows a failure that names something, and gives its words. */
    failure: (about: string) =>
      eventually(
        `${name} to show a failure of ${about}`,
        async () => (await tool.failures()).find((failure) => failure.includes(about)),
        { timeout: 300_000, interval: 2000 },
      ),
  };
}

/** What an administrator does by hand: the account on the target, and its kubeconfig on the control plane. */
async function connectTarget({ hub, edge }: Stack, dist: string): Promise<void> {
  await edge.kubectl('apply', '-k', join(dist, 'targets', TARGET));
  const secret = ref(kinds.Secret, `crossplane-target-${TARGET}`, 'crossplane-access');
  const { data } = await edge.client.waitFor(secret, (one) => one.data?.token);
  const kubeconfig = new Client({ ...edge.client.endpoint, token: atob(data.token) }).kubeconfig();
  const namespace = await hub.client.namespace('crossplane-system');
  await hub.client.apply({ ...ref(kinds.Secret, TARGET, namespace), data: { kubeconfig: btoa(kubeconfig) } });
}
