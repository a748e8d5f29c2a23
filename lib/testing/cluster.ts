import { groupKind, referenceTo } from '../kubernetes/manifest';
import { sortBy } from '../kubernetes/values';
import type { ManifestInput } from '../manifests/load';
import type { ApiServer } from '../simulator/api-server';
import type { ControlPlane } from '../simulator/control-plane';
import { loadApplicable } from './input';
import { requireKind } from './kind-argument';
import { type KindOf, SimulatedResource } from './resource';

/** A simulated cluster: the control plane, or a target of provider-kubernetes. */
export class SimulatedCluster {
  /** @internal */
  readonly _plane: ControlPlane;
  /** @internal */
  readonly _server: ApiServer;

  /** @internal */
  constructor(plane: ControlPlane, server: ApiServer) {
    [this._plane, this._server] = [plane, server];
    Object.defineProperties(this, { _plane: { enumerable: false }, _server: { enumerable: false } });
  }

  /**
   * Creates or updates resources, as a server-side apply does: XRs, what they look up, CRDs, or a new version of a
   * Composition. A `status` is kept. What the API server would refuse throws.
   */
  apply(input: ManifestInput): this {
    this._plane.apply(this._server, loadApplicable(input));
    return this;
  }

  /** A resource, whether or not it exists yet. A namespaced one is in `default` unless you say otherwise. */
  get<B = unknown, S = unknown>(kind: KindOf<B, S>, name: string, namespace?: string): SimulatedResource<B, S> {
    requireKind('get', kind);
    const home = namespace ?? (this._server.kinds.isNamespaced(kind) ? 'default' : undefined);
    const reference = { apiVersion: kind.apiVersion, kind: kind.kind, name, namespace: home };
    return new SimulatedResource(this._plane, this._server, reference);
  }

  /** The resources of a kind, or all of them, sorted. */
  list<B = unknown, S = unknown>(kind?: KindOf<B, S>): SimulatedResource<B, S>[] {
    if (kind !== undefined) requireKind('list', kind);
    const { index } = this._server;
    const references = (kind ? index.ofKind(groupKind(kind)) : [...index.objects.values()]).map(referenceTo);
    return sortBy(references, (reference) => this._server.idOf(reference)).map(
      (reference) => new SimulatedResource(this._plane, this._server, reference),
    );
  }
}
