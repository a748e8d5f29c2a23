import { type KubeObject, matchesLabels, type TypeName } from '../kubernetes/manifest';
import { sortBy } from '../kubernetes/values';
import type { LoadedManifest } from '../manifests/load';
import { canonicalJson } from '../schema/identity';
import { sha256 } from './identity';
import { legacyPipeline } from './legacy-composition';
import { ReconcileError } from './reconcile-error';
import type { Step } from './step';
import type { Definition, Machinery } from './xrd';

export interface CompositionSpec {
  readonly compositeTypeRef: TypeName;
  readonly mode?: string;
  readonly pipeline?: readonly Step[];
  readonly writeConnectionSecretsToNamespace?: string;
}

export interface Revision {
  readonly name: string;
  readonly composition: KubeObject;
  readonly spec: CompositionSpec;
  readonly source: LoadedManifest;
}

/** The Compositions that have been applied, each with its revisions from the oldest to the newest. */
export class Compositions {
  private readonly revisions = new Map<string, readonly Revision[]>();

  /** Going back to an earlier content makes that revision the newest again. */
  add(composition: KubeObject, source: LoadedManifest): void {
    const { name, labels = {}, annotations = {} } = composition.metadata;
    const hash = sha256(canonicalJson([labels, annotations, composition.spec]));
    const legacy = legacyPipeline(composition.spec ?? {});
    const spec = { ...composition.spec, ...(legacy && { mode: 'Resources', pipeline: legacy }) } as CompositionSpec;
    const revision = { name: `${name}-${hash.slice(0, 7)}`, composition, spec, source };
    const others = this.revisions.get(name)?.filter((old) => old.name !== revision.name) ?? [];
    this.revisions.set(name, [...others, revision]);
  }

  remove(name: string): void {
    this.revisions.delete(name);
  }

  /** The newest revision of each composition of a type, by name. */
  of({ apiVersion, kind }: TypeName): Revision[] {
    const newest = [...this.revisions.values()].flatMap((revisions) => revisions.slice(-1));
    const fitting = newest.filter(
      ({ spec: { compositeTypeRef: to } }) => to.apiVersion === apiVersion && to.kind === kind,
    );
    return sortBy(fitting, ({ composition }) => composition.metadata.name);
  }

  /** The compositions that an XR may get. Crossplane draws one of them at random. */
  candidates(xr: KubeObject, xrd: Definition): string[] {
    const { compositionRef, compositionSelector } = xrd.machineryOf(xr);
    const fallback = compositionSelector ? undefined : xrd.spec.defaultCompositionRef;
    const named = xrd.spec.enforcedCompositionRef ?? compositionRef ?? fallback;
    if (named) return [named.name];
    return this.of(xr)
      .filter(({ composition }) => matchesLabels(composition, compositionSelector?.matchLabels ?? {}))
      .map(({ composition }) => composition.metadata.name);
  }

  revisionFor(machinery: Machinery): Revision {
    const { compositionRef, compositionRevisionRef: pinned, compositionUpdatePolicy: policy } = machinery;
    const missing = (kind: string, name = '') =>
      new ReconcileError(`cannot get ${kind}: ${kind}.apiextensions.crossplane.io "${name}" not found`);
    if (pinned && policy === 'Manual') {
      const revision = this.revisions.get(pinned.name.slice(0, -8))?.find(({ name }) => name === pinned.name);
      if (!revision) throw missing('CompositionRevision', pinned.name);
      return revision;
    }
    const revisions = this.revisions.get(compositionRef?.name ?? '');
    if (!revisions) throw missing('Composition', compositionRef?.name);
    const labels = policy === 'Automatic' ? machinery.compositionRevisionSelector?.matchLabels : undefined;
    const revision = revisions.findLast(({ composition }) => matchesLabels(composition, labels ?? {}));
    if (!revision) throw new ReconcileError('no compatible CompositionRevisions found');
    return revision;
  }
}
