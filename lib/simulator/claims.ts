import {
  available,
  type Condition,
  conditionsOf,
  deleting,
  findCondition,
  isTrue,
  paused,
  synced,
  unsynced,
  withConditions,
} from '../kubernetes/conditions';
import { connectionSecretType, externalNameAnnotation, isPaused } from '../kubernetes/crossplane-kinds';
import { controllerOf, type KubeObject, referenceTo } from '../kubernetes/manifest';
import type { Fields } from '../kubernetes/values';
import { claimedXr, claimOf, xrReferenceOf } from './claimed-xr';
import { connectionDetailsOf, publishConnectionDetails, secretOf } from './connection-secrets';
import type { PlaneState } from './plane-state';
import { attempt, ReconcileError, wrapping } from './reconcile-error';
import type { Definition } from './xrd';

const finalizer = 'finalizer.apiextensions.crossplane.io';
const manager = 'apiextensions.crossplane.io/claim';
const waiting: Condition = {
  type: 'Ready',
  status: 'False',
  reason: 'Waiting',
  message: 'Claim is waiting for composite resource to become Ready',
};

/** Crossplane's controller for the claims of v1 XRDs. */
export class Claims {
  constructor(private readonly plane: PlaneState) {}

  reconcile(claim: KubeObject, xrd: Definition): void {
    if (isPaused(claim)) {
      const message = 'Reconciliation (including deletion) is paused via the pause annotation';
      this.mark(claim, [{ ...paused, message }]);
      return;
    }
    const marks: Condition[] = [];
    const error = attempt(() => {
      const xr = this.boundXr(claim, xrd);
      if (claim.metadata.deletionTimestamp) this.release(claim, xr, marks);
      else this.report(claim, this.sync(claim, xrd, xr), marks);
    });
    if (error) this.plane.journal.warn(claim, 'BindCompositeResource', error.message);
    this.mark(claim, [error ? unsynced(error.message) : synced, ...marks]);
  }

  private boundXr(claim: KubeObject, xrd: Definition): KubeObject | undefined {
    const xr = this.plane.server.get(xrReferenceOf(claim, xrd));
    const holder = xr && claimOf(xr);
    if (!holder || (holder.name === claim.metadata.name && holder.namespace === claim.metadata.namespace)) return xr;
    const what = `composite resource "${xr.metadata.name}" that is not bound to this claim`;
    throw new ReconcileError(`refusing to operate on ${what}: bound to claim "${holder.name}"`);
  }

  private release(claim: KubeObject, xr: KubeObject | undefined, marks: Condition[]): void {
    const { server } = this.plane;
    const cascade = claim.spec?.compositeDeletePolicy === 'Foreground' ? 'foreground' : 'background';
    marks.push(deleting);
    if (xr) wrapping('cannot delete bound composite resource', () => server.delete(referenceTo(xr), cascade));
    if (!xr || cascade === 'background') server.removeFinalizer(claim, finalizer);
  }

  /** Notes on the claim what was chosen for its XR, and applies the XR. */
  private sync(claim: KubeObject, xrd: Definition, xr: KubeObject | undefined): KubeObject {
    const { server } = this.plane;
    const context = 'cannot bind and sync claim with composite resource';
    const [own, chosen] = [xrd.machineryOf(claim), xr ? xrd.machineryOf(xr) : {}];
    const { compositionRef, compositionRevisionSelector, compositionRevisionRef } = chosen;
    const externalName = xr?.metadata.annotations?.[externalNameAnnotation];
    const isEnforced = xrd.spec.enforcedCompositionRef !== undefined;
    const noted: Fields = {
      ...(externalName && { metadata: { annotations: { [externalNameAnnotation]: externalName } } }),
      spec: {
        resourceRef: xrReferenceOf(claim, xrd),
        ...(compositionRef && (isEnforced || !own.compositionRef) && { compositionRef }),
        ...(compositionRevisionSelector && !own.compositionRevisionSelector && { compositionRevisionSelector }),
        ...(compositionRevisionRef && chosen.compositionUpdatePolicy === 'Automatic' && { compositionRevisionRef }),
      },
    };
    server.addFinalizer(claim, finalizer);
    wrapping(`${context}: cannot update claim`, () => server.patch(claim, manager, noted));
    const fields = claimedXr(claim, xrd, xr);
    return wrapping(`${context}: cannot apply composite resource`, () => server.apply(manager, fields));
  }

  /** The claim gets its XR's own status fields and the conditions meant for it, and once that is Ready, its Secret. */
  private report(claim: KubeObject, xr: KubeObject, marks: Condition[]): void {
    const { conditions, connectionDetails, claimConditionTypes = [], ...fields } = xr.status ?? {};
    if (xr.status) this.plane.server.setStatus(claim, { ...fields, conditions: conditionsOf(claim.status) });
    marks.push(...(claimConditionTypes as string[]).flatMap((type) => findCondition(xr.status, type) ?? []));
    const isReady = isTrue(xr.status, 'Ready');
    if (isReady) wrapping('cannot propagate connection details from composite resource', () => this.copy(xr, claim));
    marks.push(isReady ? available : waiting);
  }

  private copy(xr: KubeObject, claim: KubeObject): void {
    const { server } = this.plane;
    const [from, to] = [secretOf(xr), secretOf(claim)];
    if (!from || !to) return;
    const [source, existing] = [server.get(from), server.get(to)];
    if (!source) {
      throw new ReconcileError(`cannot get composite resource's connection secret: Secret "${from.name}" not found`);
    }
    if (controllerOf(source)?.uid !== xr.metadata.uid) {
      throw new ReconcileError('cannot establish control of existing connection secret');
    }
    wrapping('cannot create or update connection secret', () => {
      if (existing && !controllerOf(existing) && existing.type !== connectionSecretType) {
        const type = JSON.stringify(existing.type ?? 'Opaque');
        throw new ReconcileError(`refusing to modify uncontrolled secret of type ${type}`);
      }
      publishConnectionDetails(server, claim, connectionDetailsOf(server, xr));
    });
  }

  private mark(claim: KubeObject, conditions: readonly Condition[]): void {
    const { server, now } = this.plane;
    const current = server.get(referenceTo(claim));
    if (!current) return;
    const stamped = conditions.map((condition) => ({ ...condition, observedGeneration: current.metadata.generation }));
    server.setStatus(current, withConditions(current.status, now, stamped));
  }
}
