import { compositeLabel } from '../kubernetes/crossplane-kinds';
import type { KubeObject } from '../kubernetes/manifest';
import { equal } from '../kubernetes/values';
import { coreManager } from './composer';
import type { Revision } from './compositions';
import type { PlaneState } from './plane-state';
import { ReconcileError, wrapping } from './reconcile-error';
import type { Definition, Machinery } from './xrd';

/** The part of one pass that chooses an XR's composition and revision, and notes them on the XR. */
export class Selection {
  constructor(
    private readonly plane: PlaneState,
    public xr: KubeObject,
    private readonly xrd: Definition,
  ) {}

  select(random: () => number): Revision {
    this.selectComposition(random);
    const revision = this.selectRevision();
    this.configure(revision);
    return revision;
  }

  private selectComposition(random: () => number): void {
    const candidates = this.plane.compositions.candidates(this.xr, this.xrd);
    const name = candidates[candidates.length > 1 ? Math.floor(random() * candidates.length) : 0];
    if (name === undefined) throw new ReconcileError('cannot select Composition: no compatible Compositions found');
    if (candidates.length > 1) {
      const fix = 'Give the XRD a default composition, or the XR a reference or a narrower selector.';
      const message = `Crossplane draws one of the compositions ${candidates.join(', ')} at random. ${fix}`;
      this.plane.journal.warn(this.xr, 'Simulator', message);
    }
    this.record('cannot select Composition', { compositionRef: { name } });
  }

  private selectRevision(): Revision {
    const { compositionRevisionRef, compositionRevisionSelector } = this.machinery;
    const fallback = this.xrd.spec.defaultCompositionRevisionSelector;
    if (fallback && !compositionRevisionRef && !compositionRevisionSelector) {
      this.record('cannot select CompositionRevision', { compositionRevisionSelector: fallback });
    }
    const revision = wrapping('cannot fetch Composition', () => this.plane.compositions.revisionFor(this.machinery));
    this.record('cannot fetch Composition', { compositionRevisionRef: { name: revision.name } });
    return revision;
  }

  private configure({ spec: { compositeTypeRef, writeConnectionSecretsToNamespace: namespace } }: Revision): void {
    const context = 'cannot configure composite resource';
    if (compositeTypeRef.apiVersion !== this.xr.apiVersion || compositeTypeRef.kind !== this.xr.kind) {
      throw new ReconcileError(`${context}: referenced composition is not compatible with this composite resource`);
    }
    const { labels, name, uid = '' } = this.xr.metadata;
    if (!labels?.[compositeLabel]) {
      this.xr = this.plane.server.patch(this.xr, coreManager, { metadata: { labels: { [compositeLabel]: name } } });
    }
    if (this.xrd.legacy && namespace && !this.machinery.writeConnectionSecretToRef) {
      this.record(context, { writeConnectionSecretToRef: { name: uid, namespace } });
    }
  }

  private get machinery(): Machinery {
    return this.xrd.machineryOf(this.xr);
  }

  private record(context: string, fields: Machinery): void {
    const now = this.machinery;
    if (Object.entries(fields).every(([field, value]) => equal(now[field as keyof Machinery], value))) return;
    const write = () => this.plane.server.patch(this.xr, coreManager, this.xrd.place(fields));
    this.xr = wrapping(`${context}: cannot update composite resource`, write);
  }
}
