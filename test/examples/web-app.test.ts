import type { App } from 'cdk8s';
import { k8s } from 'cdk8s-crossplane';
import { matchers, Simulator } from 'cdk8s-crossplane/testing';
import { webApp } from '../../examples/web-app/main';
import { manifestsUnder } from './manifests';
import { synthesisedFiles } from './synthesised-files';

expect.extend(matchers);

const image = (tag: string) => `registry.example.org/shop:${tag}`;

/** The example in the simulator, with what the simulator leaves out: the passwords that running pods have read. */
class Shop {
  readonly sim: Simulator;
  /** The name of each migration that has been started. */
  readonly migrations: string[] = [];
  private readonly started = new Map<string, { template: string; passwords: string }>();

  constructor(build: (app: App) => App) {
    const warn = jest.spyOn(console, 'warn');
    this.sim = new Simulator(manifestsUnder(synthesisedFiles(build), 'control-plane'));
    expect(warn.mock.calls).toEqual([]);
    warn.mockRestore();
  }

  get target() {
    return this.sim.target('workload-target');
  }

  xr(name: string) {
    return this.sim.xrs.find((one) => one.name === name)!;
  }

  /** The image of the web app, of its scheduled job, and of the worker. */
  get images(): string[] {
    const of = (kind, name, path) => this.target.get(kind, name).field(`${path}.spec.containers[0].image`) as string;
    return [
      of(k8s.Deployment, 'web', 'spec.template'),
      of(k8s.CronJob, 'web-report', 'spec.jobTemplate.spec.template'),
      of(k8s.Deployment, 'worker', 'spec.template'),
    ];
  }

  password(secret: string) {
    return this.target.get(k8s.Secret, secret).field('data.password');
  }

  /** Whether the passwords that a Workload's pods read when they started are still those in its Secrets. */
  canLogIn(name: string): boolean {
    return this.started.get(name)?.passwords === this.passwordsOf(name);
  }

  /** Runs until nothing changes. All comes up healthy, but for a migration of a broken image. */
  async run(): Promise<void> {
    for (let idle = 0, pass = 0; idle < 4; pass++) {
      expect(pass).toBeLessThan(100);
      const { created, changed, deleted } = await this.sim.step({ healthy: true });
      for (const { name } of created.filter(({ kind, name }) => kind === 'Job' && name.includes('-migration-'))) {
        this.migrations.push(name);
        const job = this.target.get(k8s.Job, name);
        if (job.field('spec.template.spec.containers[0].image') === image('broken'))
          job.become('failed', { message: 'exit 1' });
      }
      for (const name of ['web', 'worker']) this.notePods(name);
      idle = [...created, ...changed, ...deleted].length === 0 ? idle + 1 : 0;
    }
    for (const name of ['web', 'worker']) expect(!this.xr(name).ready || this.canLogIn(name)).toBe(true);
  }

  private notePods(name: string): void {
    const deployment = this.target.list(k8s.Deployment).find((one) => one.name === name);
    const template = JSON.stringify(deployment?.field('spec.template'));
    if (deployment && this.started.get(name)?.template !== template) {
      this.started.set(name, { template, passwords: this.passwordsOf(name) });
    }
  }

  private passwordsOf(name: string): string {
    const env: any = this.target.get(k8s.Deployment, name).field('spec.template.spec.containers[0].env');
    return env.map(({ valueFrom }) => valueFrom && this.password(valueFrom.secretKeyRef.name)).join();
  }
}

// Each test goes on from the one before.
describe('a web app with a worker, a scheduled job and a migration, on CloudNativePG and Redis', () => {
  let shop: Shop;
  const unready = () => shop.sim.xrs.filter((xr) => !xr.ready).map((xr) => xr.name);
  const release = (tag: string, names = ['web', 'worker']) => {
    for (const name of names) shop.xr(name).patch({ spec: { image: image(tag) } });
    return shop.run();
  };

  test('comes up', async () => {
    shop = new Shop(webApp);
    await shop.run();
    expect([unready(), shop.migrations.length]).toEqual([[], 1]);
    expect(shop.xr('web').status).toMatchObject({ connected: true, url: 'https://shop.example.org' });
    expect(
      shop.target
        .list(k8s.Service)
        .map(({ name }) => name)
        .sort(),
    ).toEqual(['queue-redis', 'web']);
  });

  test('a good release migrates, and then changes every pod', async () => {
    await release('1.1.0');
    expect([unready(), shop.migrations.length]).toEqual([[], 2]);
    expect(shop.images).toEqual(Array(3).fill(image('1.1.0')));
  });

  test('a failed migration changes no pod, and the XR says so', async () => {
    await release('broken', ['web']);
    expect(unready()).toEqual(['web']);
    expect(shop.xr('web')).toBeWaitingFor(/Job web-migration-\w+ on workload-target is not ready: exit 1/);
    expect([shop.images, shop.canLogIn('web')]).toEqual([Array(3).fill(image('1.1.0')), true]);
  });

  test.each([
    ['orders', 'orders-credentials'],
    ['queue', 'queue-redis-credentials'],
  ])('a rotation of %s meanwhile rolls the old image, and runs no migration', async (name, secret) => {
    const before = shop.password(secret);
    shop.xr(name).patch({ spec: { passwordRotation: 1 } });
    await shop.run();
    expect(shop.password(secret)).not.toBe(before);
    expect([shop.canLogIn('web'), shop.canLogIn('worker')]).toEqual([true, true]);
    expect([unready(), shop.migrations.length]).toEqual([['web'], 3]);
    expect(shop.images).toEqual(Array(3).fill(image('1.1.0')));
  });

  test('the fix is released', async () => {
    await release('1.2.0');
    expect([unready(), shop.migrations.length]).toEqual([[], 4]);
    expect(shop.images).toEqual(Array(3).fill(image('1.2.0')));
  });

  test('a lost database turns the app red, and a restored one gets new pods', async () => {
    const { apiVersion, kind, metadata } = shop.xr('orders').manifest;
    shop.xr('orders').delete();
    await shop.sim.settle({ healthy: true });
    expect(unready().sort()).toEqual(['web', 'worker']);

    const spec = { database: 'orders', restoreFrom: { archive: 'orders.orders.17' } };
    const orders = shop.sim.applyXr({
      apiVersion,
      kind,
      metadata: { name: metadata.name, namespace: 'default' },
      spec,
    });
    await shop.run();
    expect(unready()).toEqual([]);
    expect(orders.resource('remote-cluster').remote.field('spec.bootstrap.recovery.source')).toBe('archive');
    const { env } = shop.target.get(k8s.Deployment, 'web').field('spec.template.spec.containers[0]') as any;
    expect(env).toContainEqual({ name: 'DB_HOST', value: orders.status.host });
  });
});
