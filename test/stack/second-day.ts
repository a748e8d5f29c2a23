import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ApiObject, type App, JsonPatch } from 'cdk8s';
import { AwsProviders, CrossplaneSettings } from 'cdk8s-crossplane';
import { Role } from '../../imports/kinds/iam.aws.m.upbound.io';
import { conditionOf, hasCondition, kinds, type Ref, ref, type Resource } from '../cluster/servers';
import { type Edit, inDatabase, ordersDb, rowsThroughApp, smokeJob, synthesised, workload } from './reference';
import { type Delivery, IMAGES, MIRROR, type Stack, startDelivery, startStack, type ToolName } from './rig';

const TWO_MINUTES = { timeout: 120_000, interval: 500 };
const packageKind = (kind: string) => ({ apiVersion: 'pkg.crossplane.io/v1', kind });
const templating = ref(packageKind('Function'), 'function-go-templating');
const composition = ref({ apiVersion: 'apiextensions.crossplane.io/v1', kind: 'Composition' }, 'workload-remote');
const xrd = ref(
  { apiVersion: 'apiextensions.crossplane.io/v2', kind: 'CompositeResourceDefinition' },
  'workloads.platform.example.org',
);

function objectIn(app: App, { kind, metadata }: Ref): ApiObject {
  const objects = app.node.findAll().filter((one) => one instanceof ApiObject);
  return objects.find((one) => one.kind === kind && one.name === metadata.name);
}

const setting =
  (object: Ref, path: string, value: unknown): Edit =>
  (app) =>
    objectIn(app, object).addJsonPatch(JsonPatch.add(path, value));

/** The reference platform's first sync, and the commits that follow. Each story starts where the one before ended. */
export function secondDayStories(tool: ToolName): void {
  let stack: Stack, delivery: Delivery;
  const edits = new Map<string, Edit>();
  const seen: string[] = [];

  beforeAll(async () => {
    stack = await startStack();
    delivery = await startDelivery(stack, tool);
  });
  afterAll(async () => {
    process.stderr.write(`\nUnder ${tool}:\n${seen.map((line) => `  ${line}\n`).join('')}`);
    await stack?.stop();
  });

  async function timed<T>(what: string, wait: Promise<T>): Promise<T> {
    const start = Date.now();
    const result = await wait;
    seen.push(
      `${what}: ${Math.round((Date.now() - start) / 1000)} s${typeof result === 'string' ? ` (${result})` : ''}`,
    );
    return result;
  }

  const push = () => delivery.push(synthesised(tool, edits.values()));

  /** Pushes the edits, which must then show on an object within two minutes of the tool having them. */
  async function applied(what: string, object: Ref, check: (live: Resource) => boolean): Promise<void> {
    await push();
    await timed(what, stack.hub.client.waitFor(object, check, TWO_MINUTES));
  }

  test('an empty cluster reaches Ready in one sync, and passes the smoke test', async () => {
    await push();
    await timed('the first sync', delivery.healthy(600_000));
    expect((await stack.hub.client.get(smokeJob)).status.succeeded).toBe(1);
    for (const xr of [ordersDb, workload('orders-api'), workload('search-api')]) {
      expect(conditionOf(await stack.hub.client.get(xr), 'Ready').status).toBe('True');
    }
    await inDatabase(stack, "CREATE TABLE notes AS SELECT 'first'");
    expect(await rowsThroughApp(stack)).toBe('first');
  });

  test("a bad image holds up neither another team's change nor a change of the composition", async () => {
    edits.set('image', setting(workload('orders-api'), '/spec/image', IMAGES.missing));
    await applied('a bad image', workload('orders-api'), ({ spec }) => spec.image === IMAGES.missing);

    // At once, while the tool has only just begun to wait for the broken XR.
    edits.set('other team', setting(workload('search-api'), '/spec/replicas', 2));
    await applied("another team's change", workload('search-api'), ({ spec }) => spec.replicas === 2);
    await stack.edge.client.waitFor(ref(kinds.Deployment, 'search-api'), ({ status }) => status.readyReplicas === 2);

    edits.set('composition', setting(composition, '/spec/pipeline/0/input/options/-', 'missingkey=default'));
    await applied(
      'a change of the composition',
      composition,
      ({ spec }) => spec.pipeline[0].input.options.length === 2,
    );
  });

  test('the bad image is shown as a failure, and its fix is applied', async () => {
    await timed('the bad image is shown', delivery.failure('orders-api'));
    edits.set('image', setting(workload('orders-api'), '/spec/image', IMAGES.nextApp));
    await applied('the fix of the image', workload('orders-api'), ({ spec }) => spec.image === IMAGES.nextApp);
    await delivery.healthy();
  });

  test('a wrong package tag is shown as a failure, and its fix is applied', async () => {
    const packages = { 'function-go-templating': { version: 'v0.0.404' } };
    edits.set('settings', (app) => new CrossplaneSettings(app, 'settings', { packages }));
    await applied('a wrong tag', templating, ({ spec }) => spec.package.endsWith(':v0.0.404'));
    await timed('the wrong tag is shown', delivery.failure('function-go-templating'));
    edits.delete('settings');
    await applied('the fix of the tag', templating, ({ spec }) => !spec.package.endsWith(':v0.0.404'));
    await delivery.healthy();
  });

  test('from a mirror, a provider that depends on another package comes up', async () => {
    edits.set('settings', (app) => new CrossplaneSettings(app, 'settings', { registry: MIRROR }));
    edits.set('cloud', (app) => new AwsProviders(app.node.findChild('platform'), 'aws', { kinds: [Role] }));
    await push();
    await timed('the packages of a mirror', delivery.healthy());
    const providers = await stack.hub.client.list(packageKind('Provider'));
    expect(providers.map(({ status }) => status.resolvedPackage.split(':')[0]).sort()).toEqual(
      ['provider-aws-iam', 'provider-family-aws', 'provider-kubernetes'].map((name) => `${MIRROR}/${name}`),
    );
    expect(providers.every(hasCondition('Healthy'))).toBe(true);
  });

  test('an XR that is removed from Git goes, and its volume stays', async () => {
    const claim = await stack.edge.client.get(ref(kinds.PersistentVolumeClaim, 'data-orders-db-0'));
    edits.delete('image');
    edits.set('removed', (app) => {
      for (const id of ['orders-api', 'orders-db']) app.node.findChild('apps').node.tryRemoveChild(id);
    });
    await push();
    await timed('an XR is gone', stack.hub.client.waitUntilGone(ordersDb, { timeout: 300_000 }));
    await stack.edge.client.waitUntilGone(ref(kinds.StatefulSet, 'orders-db'));
    const { metadata, status } = await stack.edge.client.get(claim);
    expect([metadata.uid, metadata.deletionTimestamp, status.phase]).toEqual([claim.metadata.uid, undefined, 'Bound']);
  });

  test('an XRD that is removed from Git stays, with its XRs', async () => {
    const identities = () =>
      Promise.all(
        [xrd, workload('search-api')].map(async (one) => {
          const { uid, deletionTimestamp } = (await stack.hub.client.get(one)).metadata;
          return { uid, deletionTimestamp };
        }),
      );
    const before = await identities();
    // An XR is applied in a later stage, so its edit shows that the tool has passed the XRD's.
    edits.set('other team', setting(workload('search-api'), '/spec/replicas', 1));
    const dist = synthesised(tool, edits.values());
    const [stage, file] = [
      join(dist, 'control-plane/3-definitions'),
      `compositeresourcedefinition.${xrd.metadata.name}.yaml`,
    ];
    rmSync(join(stage, file));
    if (tool === 'flux') {
      const list = join(stage, 'Kustomization');
      writeFileSync(list, readFileSync(list, 'utf8').replace(`  - ${file}\n`, ''));
    }
    await delivery.push(dist);
    await stack.hub.client.waitFor(workload('search-api'), ({ spec }) => spec.replicas === 1, TWO_MINUTES);
    await stack.edge.client.waitFor(ref(kinds.Deployment, 'search-api'), ({ spec }) => spec.replicas === 1);
    expect(await identities()).toEqual(before);
  });
}
