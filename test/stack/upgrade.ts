import { join } from 'node:path';
import { kinds, type Resource } from '../cluster/servers';
import { addMigration } from '../upgrade/fixtures/0.1.0/stack/migration';
import { inDatabase, rowsThroughApp, synthesised } from './reference';
import { type Stack, startDelivery, startStack, type ToolName } from './rig';

const RELEASE = join(__dirname, '../upgrade/fixtures/0.1.0');
const Objects = { apiVersion: 'kubernetes.m.crossplane.io/v1alpha1', kind: 'Object' };

/** All that the XRs have made, on both clusters. A pod that is replaced or restarted gives another line. */
async function inventory({ hub, edge }: Stack): Promise<string[]> {
  const { Deployment, StatefulSet, Job, Pod, Service, Secret, ConfigMap, PersistentVolumeClaim } = kinds;
  const namespace = { namespace: 'default' };
  const lists = await Promise.all([
    ...[Objects, Job, Pod].map((kind) => hub.client.list(kind, namespace)),
    ...[Deployment, StatefulSet, Pod, Service, Secret, ConfigMap, PersistentVolumeClaim].map((kind) =>
      edge.client.list(kind, namespace),
    ),
  ]);
  const restarts = ({ status }: Resource) => status?.containerStatuses?.map((one) => one.restartCount) ?? '';
  return lists.flat().map((one) => `${one.kind} ${one.metadata.name} ${one.metadata.uid} ${restarts(one)}`);
}

/** The last release's dist/, with a composed Job beside it, and then today's. */
export function upgradeStory(tool: ToolName): void {
  let stack: Stack;
  afterAll(() => stack?.stop());

  test("from 0.1.0's dist/ to today's, nothing is deleted or rerun, no database restarts, and the rows stay", async () => {
    stack = await startStack();
    const delivery = await startDelivery(stack, tool);
    const own = join(RELEASE, 'stack', tool);
    await delivery.push(...(tool === 'flux' ? [join(RELEASE, 'dist'), own] : [own]));
    await delivery.healthy(600_000);
    await inDatabase(stack, "CREATE TABLE notes AS SELECT 'from 0.1.0'");
    const before = await inventory(stack);
    expect(before.filter((line) => /^(Job|StatefulSet) /.test(line))).toHaveLength(2);

    await delivery.push(synthesised(tool, [addMigration]));
    await delivery.healthy();
    const revisions = await stack.hub.kubectl(
      'get',
      'composite',
      // kubectl's cache may be from before the XRDs.
      `--cache-dir=${stack.sandbox.path('discovery')}`,
      '-o',
      'jsonpath={.items[*].spec.crossplane.compositionRevisionRef.name}',
    );
    for (const name of revisions.split(' ')) {
      expect(await stack.hub.kubectl('get', 'compositionrevision', name, '-o', 'jsonpath={.spec.revision}')).toBe('2');
    }
    // A Workload with a data service rolls once, so that it follows the Secret from then on.
    const kept = before.filter((line) => !line.startsWith('Pod orders-api-'));
    expect(await inventory(stack)).toEqual(expect.arrayContaining(kept));
    expect((await inventory(stack)).filter((line) => line.startsWith('Job '))).toHaveLength(1);
    expect(await rowsThroughApp(stack)).toBe('from 0.1.0');
  }, 1_200_000);
}
