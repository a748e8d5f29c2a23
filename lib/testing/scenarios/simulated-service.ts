import { valueAt } from '../../kubernetes/field-path';
import type { Manifest } from '../../kubernetes/manifest';
import { fromBase64 } from '../../kubernetes/values';
import { InputError } from '../../manifests/input-error';
import type { CompositionSpec } from '../../simulator/compositions';
import { type Changes, describeChange } from '../../simulator/journal';
import type { SimulatorOptions } from '../../simulator/options';
import type { SimulatedCluster } from '../cluster';
import type { StepOptions } from '../options';
import type { SimulatedResource } from '../resource';
import { Simulator } from '../simulator';
import type { SimulatedXr } from '../xr';

interface Options extends SimulatorOptions, Pick<StepOptions, 'healthy'> {
  readonly spec?: Readonly<Record<string, unknown>>;
}

const NAMESPACE = 'default';
const STATUS = ['host', 'port', 'database', 'username', 'secretName', 'target', 'tls', 'caCertificate'];

/** One XR of a backing in a simulator of its own, and what is required of it. */
export class SimulatedService {
  readonly sim: Simulator;
  private name = 'service';

  constructor(
    platform: Manifest[],
    private readonly composition: Manifest,
    private readonly options: Options,
  ) {
    this.sim = new Simulator(platform, options);
  }

  get xr(): SimulatedXr {
    return this.sim.xr(this.type, this.name, NAMESPACE);
  }

  get prober(): SimulatedResource {
    return this.xr.resource(this.xr.keys.includes('prober') ? 'prober' : 'remote-prober');
  }

  /** The password that applications get. */
  get password(): string | undefined {
    const { target, secretName } = this.xr.status;
    const secret = this.secretNamed(
      String(secretName),
      target === 'local' ? this.sim : this.sim.target(String(target)),
    );
    const value = secret.exists ? secret.field('data.password') : undefined;
    return typeof value === 'string' ? fromBase64(value) : undefined;
  }

  private get cloudResources(): SimulatedResource[] {
    const { xr } = this;
    return xr.keys.map((key) => xr.resource(key)).filter((one) => one._plane.states.cloud.has(one._object));
  }

  secretNamed(name: string, cluster: SimulatedCluster = this.sim): SimulatedResource {
    return cluster.get({ apiVersion: 'v1', kind: 'Secret' }, name, NAMESPACE);
  }

  apply(spec: object = {}, name = this.name): SimulatedXr {
    this.name = name;
    const crossplane = { compositionRef: { name: this.composition.metadata?.name } };
    const metadata = { name, namespace: NAMESPACE };
    return this.sim.applyXr({ ...this.type, metadata, spec: { ...this.options.spec, ...spec, crossplane } });
  }

  /** Tells whether admission let the edit in. */
  tryEdit(spec: Record<string, unknown>): boolean {
    try {
      this.xr.patch({ spec });
      return true;
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  }

  require(holds: boolean, rule: string): void {
    if (holds) return;
    const { xr } = this;
    const why = [xr.error ?? xr.waitingFor.join('; '), xr._fixForWaiting].filter(Boolean).join('\n');
    throw new InputError(`${this.composition.metadata?.name ?? ''}: ${rule}.${why && `\n${why}`}`);
  }

  /** It is Ready, publishes all that an application needs, and its cloud has the password that applications get. */
  async requireWorking(when: string): Promise<void> {
    this.requireNoDeletion(await this.sim.settle({ healthy: this.options.healthy ?? true }), when);
    const { xr } = this;
    this.require(xr.ready, `it must be Ready ${when}`);
    const missing = STATUS.filter((name) => valueAt(xr.status, name) === undefined);
    this.require(missing.length === 0, `its status lacks ${missing.join(', ')} ${when}`);
    const { password } = this;
    this.require(Boolean(password), `the Secret that its status names must have a password ${when}`);
    const stale = this.cloudResources.find((one) => (one.cloudPassword ?? password) !== password);
    this.require(
      !stale,
      `the cloud of ${String(stale)} has not been sent the Secret's password ${when}. A provider sends a password ` +
        'only when it changes, so start with another one, in firstValues',
    );
  }

  async requireWorkingAfterMaintenance(when: string): Promise<void> {
    await this.requireWorking(when);
    for (const resource of this.cloudResources) resource.become('maintained');
    await this.requireWorking(`${when}, and the cloud has done maintenance`);
  }

  /** Gives what the XR says. */
  async requireFailing(when: string): Promise<string> {
    this.requireNoDeletion(await this.sim.settle(), when);
    const { xr } = this;
    this.require(xr.error === undefined && !xr.ready, `its passes must work, and it must not be Ready, ${when}`);
    return xr.waitingFor.join('\n');
  }

  private get type() {
    return (this.composition.spec as CompositionSpec).compositeTypeRef;
  }

  /** The key of what is replaced on change, such as a Job, ends in its revision. */
  private requireNoDeletion({ deleted }: Changes, when: string): void {
    const lost = deleted.filter(({ key }) => key !== undefined && !/\/[0-9a-f]{8}$/.test(key)).map(describeChange);
    this.require(lost.length === 0, `it deletes ${lost.join(', ')} ${when}`);
  }
}
