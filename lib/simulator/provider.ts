import { findCondition, isTrue } from '../kubernetes/conditions';
import { type KubeObject, type Reference, referenceTo } from '../kubernetes/manifest';
import { canonicalJson } from '../schema/identity';
import type { ApiServer } from './api-server';
import { ObjectReconciler, type ProviderFlags } from './object-reconciler';
import type { PlaneState } from './plane-state';
import { attempt } from './reconcile-error';
import type { States } from './states';
import { wrappedManifest } from './targets';

/** All that a reconcile which changed nothing had read. */
interface IdleReads {
  readonly target: ApiServer;
  readonly remote: Reference;
  readonly live: KubeObject;
  readonly flags: ProviderFlags;
}

/** provider-kubernetes: decides which Objects to reconcile. */
export class Provider {
  private readonly resting = new WeakMap<KubeObject, IdleReads>();
  private known: { configs: readonly KubeObject[]; flags: ProviderFlags } | undefined;

  constructor(private readonly plane: PlaneState & { readonly states: States }) {}

  /** Without `poll`, it sees only what would wake it. */
  run(poll: boolean): void {
    const { server, states, journal, targets } = this.plane;
    const flags = this.flags();
    for (const listed of this.plane.objects()) {
      const object = server.get(referenceTo(listed));
      if (!object || this.isResting(object, flags) || states.isHeld(object)) continue;
      if (!poll && !this.isDueBeforePoll(object, flags)) continue;
      const writes = journal.writes.length;
      const quiet = new ObjectReconciler(this.plane, object, flags).reconcile() && journal.writes.length === writes;
      const { references, connectionDetails, writeConnectionSecretToRef } = object.spec ?? {};
      if (!quiet || (references ?? connectionDetails ?? writeConnectionSecretToRef)) continue;
      attempt(() => {
        const [target, remote] = [targets.of(object), referenceTo(wrappedManifest(object))];
        const live = target.get(remote);
        if (live) this.resting.set(object, { target, remote, live, flags });
      });
    }
  }

  /** Whether another reconcile would read just what the last one did, and so change nothing. */
  private isResting(object: KubeObject, flags: ProviderFlags): boolean {
    const rest = this.resting.get(object);
    if (rest?.flags !== flags || !rest.target.reachable || rest.target.get(rest.remote) !== rest.live) return false;
    return this.plane.targets.isConfigured(object) && this.plane.targets.of(object) === rest.target;
  }

  private isDueBeforePoll(object: KubeObject, { watches }: ProviderFlags): boolean {
    const sync = findCondition(object.status, 'Synced');
    if (sync?.status !== 'True' || sync.observedGeneration !== object.metadata.generation) return true;
    if (!isTrue(object.status, 'Ready')) return true;
    return watches && object.spec?.watch === true && this.plane.targets.of(object).reachable;
  }

  /** Only provider-kubernetes has these flags, so any runtime config that sets one is its own. */
  private flags(): ProviderFlags {
    const configs = this.plane.server.index.ofKind('DeploymentRuntimeConfig.pkg.crossplane.io');
    const { known } = this;
    if (known?.configs.length === configs.length && known.configs.every((one, i) => one === configs[i])) {
      return known.flags;
    }
    const text = canonicalJson(configs.map(({ spec }) => spec));
    const isSet = (flag: string): boolean => {
      const variable = `"name":"${flag.toUpperCase().replaceAll('-', '_')}","value":"true"`;
      return [`"--${flag}"`, `"--${flag}=true"`, variable].some((form) => text.includes(form));
    };
    const given = this.plane.options.provider;
    const flags = {
      sanitizeSecrets: given?.sanitizeSecrets ?? isSet('sanitize-secrets'),
      watches: given?.watches ?? isSet('enable-watches'),
    };
    this.known = { configs, flags };
    return flags;
  }
}
