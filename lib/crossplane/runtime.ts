import type { ApiObjectProps } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { KeyedRequests } from './requests';
import type { PackageSettings, ResourceAmounts } from './settings-props';

/** What a construct needs of a package's pod. Calls add up, in any order. */
export interface RuntimeSettings {
  /** Each is `--flag` or `--flag=value`. */
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** ConfigMaps of Crossplane's namespace, mounted read-only. */
  readonly volumes?: readonly RuntimeVolume[];
  /** The memory request, in `Mi` or `Gi`. The largest wins. */
  readonly memory?: string;
  readonly requests?: ResourceAmounts;
  readonly limits?: ResourceAmounts;
  readonly podLabels?: Readonly<Record<string, string>>;
  /** Runs the pod on an account of ours, named like the runtime, with these annotations. */
  readonly serviceAccount?: Readonly<Record<string, string>>;
}

interface RuntimeVolume {
  readonly name: string;
  readonly mountPath: string;
  readonly configMap: { readonly name: string; readonly items?: readonly { key: string; path: string }[] };
}

type Section = 'args' | 'env' | 'volumes' | 'requests' | 'limits' | 'podLabels' | 'serviceAccount';
type RuntimeObject = ApiObjectProps & { metadata: { name: string } };

/** The pod settings of one package, or of a whole provider family: a DeploymentRuntimeConfig, and its account. */
export class Runtime {
  private readonly values = new Map<Section, KeyedRequests<unknown>>();
  /** Each amount of memory that is asked for, in MiB. */
  private readonly memories = new KeyedRequests<number>();
  private readonly accounts = new KeyedRequests<true>();

  constructor(readonly name: string) {}

  get isEmpty(): boolean {
    return [...this.values.values(), this.memories, this.accounts].every(({ keys }) => keys.length === 0);
  }

  /** Returns whether anything was new. */
  add(by: IConstruct, settings: RuntimeSettings): boolean {
    const { memory, serviceAccount } = settings;
    const sections = ['env', 'requests', 'limits', 'podLabels', 'serviceAccount'] as const;
    return [
      this.put(by, 'args', Object.entries(byFlag(by, settings.args))),
      this.put(by, 'volumes', settings.volumes?.map((volume) => [volume.name, volume]) ?? []),
      ...sections.map((section) => this.put(by, section, Object.entries(settings[section] ?? {}))),
      serviceAccount !== undefined && this.accounts.add(by, this.name, true),
      memory !== undefined && this.memories.add(by, memory, mebibytes(by, memory)),
    ].includes(true);
  }

  /** The settings in force, with the team's own laid over the derived ones. */
  resolve(scope: IConstruct, team: PackageSettings = {}) {
    const [memory] = this.memories.entries.sort(([, a], [, b]) => b.value - a.value)[0] ?? [];
    return {
      args: sorted({ ...this.get<string>('args'), ...byFlag(scope, team.args) }).map(([, arg]) => arg),
      env: { ...this.get<string>('env'), ...team.env },
      volumes: sorted(this.get<RuntimeVolume>('volumes')).map(([, volume]) => volume),
      requests: { ...this.get<string>('requests'), ...(memory && { memory }), ...team.requests },
      serviceAccount: this.accounts.get(this.name) || team.serviceAccountAnnotations ? this.name : undefined,
    };
  }

  /** None when the pod needs nothing but Crossplane's defaults. */
  manifests(scope: IConstruct, namespace: string, team: PackageSettings = {}): RuntimeObject[] {
    const { args, env, volumes, requests, serviceAccount } = this.resolve(scope, team);
    const container = {
      args: some(args),
      env: some(sorted(env).map(([name, value]) => ({ name, value }))),
      resources: some({ requests: some(requests), limits: some({ ...this.get<string>('limits'), ...team.limits }) }),
      volumeMounts: some(volumes.map(({ name, mountPath }) => ({ name, mountPath, readOnly: true }))),
    };
    const metadata = some({ labels: some(this.get('podLabels')) });
    if (!some(container) && !metadata && serviceAccount === undefined) return [];

    const spec = {
      // Not serviceAccountTemplate: providers that share one take the account from each other many times a second.
      serviceAccountName: serviceAccount,
      containers: [{ name: 'package-runtime', ...container }],
      volumes: some(volumes.map(({ name, configMap }) => ({ name, configMap }))),
    };
    const config = {
      apiVersion: 'pkg.crossplane.io/v1beta1',
      kind: 'DeploymentRuntimeConfig',
      metadata: { name: this.name },
      spec: { deploymentTemplate: { spec: { selector: {}, template: { metadata, spec } } } },
    };
    if (serviceAccount === undefined) return [config];
    const annotations = { ...this.get<string>('serviceAccount'), ...team.serviceAccountAnnotations };
    return [
      config,
      { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: this.name, namespace, annotations } },
    ];
  }

  private put(by: IConstruct, section: Section, entries: readonly (readonly [string, unknown])[]): boolean {
    const known = this.values.get(section) ?? new KeyedRequests<unknown>();
    this.values.set(section, known);
    let isNew = false;
    for (const [key, value] of entries) {
      const first = known.get(key) ?? { value, by };
      if (JSON.stringify(first.value) !== JSON.stringify(value)) {
        throw new Error(
          `${by.node.path}: ${this.name} has one pod, and ${first.by.node.path} already set ${key} (${section}) to ` +
            `${JSON.stringify(first.value)}, not ${JSON.stringify(value)}. Make them agree.`,
        );
      }
      if (known.add(by, key, value)) isNew = true;
    }
    return isNew;
  }

  private get<T>(section: Section): Record<string, T> {
    return Object.fromEntries((this.values.get(section)?.entries ?? []).map(([key, { value }]) => [key, value as T]));
  }
}

/** Arguments by their flag, so that one can replace another. */
export function byFlag(scope: IConstruct, args: readonly string[] = []): Record<string, string> {
  return Object.fromEntries(
    args.map((arg) => {
      if (!arg.startsWith('-')) {
        throw new Error(
          `${scope.node.path}: the argument "${arg}" is not a flag. Write a flag and its value as --flag=value.`,
        );
      }
      return [arg.replace(/=.*/s, '').replace(/^--no-/, '--'), arg];
    }),
  );
}

function mebibytes(scope: IConstruct, memory: string): number {
  const [, amount, unit] = /^(\d+(?:\.\d+)?)(Mi|Gi)$/.exec(memory) ?? [];
  if (amount === undefined) throw new Error(`${scope.node.path}: memory is "${memory}". Write it like 512Mi or 2Gi.`);
  return Number(amount) * (unit === 'Gi' ? 1024 : 1);
}

function sorted<T>(record: Record<string, T>): [string, T][] {
  return Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1));
}

function some<T extends object>(value: T): T | undefined {
  return Object.values(value).some((entry) => entry !== undefined) ? value : undefined;
}
