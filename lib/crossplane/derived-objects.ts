import { type ApiObjectProps, Chart } from 'cdk8s';
import { Construct, type IConstruct } from 'constructs';
import { ClusterObject, ManifestObject } from './manifest-object';

/** An object that nobody wrote. It is cluster-scoped unless it names a namespace. */
export interface Derived {
  /** The first construct that needed it, whose chart it goes in. */
  readonly neededBy: IConstruct;
  readonly manifest: ApiObjectProps & { readonly metadata: { readonly name: string } };
}

/** Keeps a set of derived objects in the construct tree, in an order that does not depend on when each was needed. */
export class DerivedObjects {
  private readonly folders = new Map<Chart, Construct>();
  private written: { chart: Chart; text: string }[] = [];

  /** Leaves the objects alone if they are as wanted, so that a user's patches of them stay. */
  replace(wanted: readonly Derived[]): void {
    const next = wanted.map(({ neededBy, manifest }) => ({
      chart: Chart.of(neededBy),
      text: JSON.stringify(manifest),
    }));
    const isSame = ({ chart, text }: (typeof next)[number], index: number) =>
      this.written[index]?.chart === chart && this.written[index].text === text;
    if (next.length === this.written.length && next.every(isSame)) return;
    this.written = next;

    for (const folder of this.folders.values()) {
      for (const child of folder.node.children) folder.node.tryRemoveChild(child.node.id);
    }
    const byId = new Map(wanted.map((one) => [idOf(one.manifest), one]));
    for (const [id, { neededBy, manifest }] of [...byId].sort(([a], [b]) => (a < b ? -1 : 1))) {
      const Type = manifest.metadata.namespace === undefined ? ClusterObject : ManifestObject;
      new Type(this.folderIn(Chart.of(neededBy)), id, manifest);
    }
  }

  private folderIn(chart: Chart): Construct {
    const folder = this.folders.get(chart) ?? new Construct(chart, 'crossplane-needs');
    this.folders.set(chart, folder);
    return folder;
  }
}

function idOf({ kind, metadata }: Derived['manifest']): string {
  return [kind, metadata.namespace, metadata.name].filter(Boolean).join('.');
}
