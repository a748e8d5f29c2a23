import { compositionKind } from '../../kubernetes/crossplane-kinds';
import { groupKind, type KubeObject, type Manifest } from '../../kubernetes/manifest';
import { equal } from '../../kubernetes/values';
import type { LoadedManifest } from '../../manifests/load';
import { groupBy } from '../fields';
import type { CompositionEntry, Inventory } from '../inventory';
import type { Run } from '../runs';
import { codeOf } from '../step-files';
import { type Placed, placedAsWritten } from '../trials/placed';
import { platformFor } from '../trials/platform-for';
import { type Link, linksOf, Neighbours } from './links';

/** Manifests by what they name in a cluster. Where two name the same thing, the later wins, as in an apply. */
export function indexOf(inventory: Inventory, sources: readonly LoadedManifest[]): Map<string, LoadedManifest> {
  return new Map(sources.map((source) => [inventory.identityOf(source.manifest), source]));
}

/** Such as `Store/shop/orders`. */
export function pathOf({ kind, metadata }: Manifest): string {
  return [kind, metadata?.namespace, metadata?.name].filter(Boolean).join('/');
}

/** A manifest that is applied as it is written, if there is one. */
export function place(manifest: Manifest | undefined, cluster: string | undefined, key = ''): Placed[] {
  if (!manifest) return [];
  const { spec, ...rest } = { ...manifest, metadata: { name: '', ...manifest.metadata } } as KubeObject;
  // What a pipeline does shows in what it composes.
  const { pipeline, mode, resources, patchSets, ...settings } = spec ?? {};
  const body = spec === undefined ? rest : { ...rest, spec: groupKind(rest) === compositionKind ? settings : spec };
  return [{ target: cluster, ...placedAsWritten(key, body) }];
}

/** The manifests that are applied as they are, each with its identity as its key. */
export function neighboursOf(side: Inventory, sources = side.manifests, cluster?: string): Neighbours {
  const plain = sources.filter(({ manifest }) => !side.xrdOf(manifest));
  return new Neighbours(plain.flatMap(({ manifest }) => place(manifest, cluster, side.identityOf(manifest))));
}

/** A manifest that is added, changed or removed. */
export interface Revised {
  readonly old?: LoadedManifest;
  readonly now?: LoadedManifest;
  /** The new one, or else the old. */
  readonly manifest: Manifest;
}

/** One control plane before and after a change. */
export class Sides {
  /** The manifests, by identity. */
  readonly olds: ReadonlyMap<string, LoadedManifest>;
  readonly news: ReadonlyMap<string, LoadedManifest>;
  readonly revised: readonly Revised[];
  readonly changedKinds: ReadonlySet<string>;

  /** What the comparisons so far have done, so that the next need not. */
  readonly progress = {
    /** The identities of the manifests that some XR has looked up. */
    read: new Set<string>(),
    /** The resources, by composition and key, of which the readiness has been tried. */
    probed: new Set<string>(),
    /** For each composition, how many XRs in a row came out as they would if they were created today. */
    alike: new Map<CompositionEntry, number>(),
    /** For each composition, the compositions that suit its stand-in XRs. */
    suited: new Map<string, Map<string, string>>(),
    /** XRs as they come out when created on the new side, for the rules of `check`. */
    runs: [] as { readonly run: Run; readonly onOldSide?: () => Promise<Run> }[],
  };

  private readonly byPath: ReadonlyMap<string, readonly Manifest[]>;
  private statics: readonly [Neighbours, Neighbours] | undefined;
  private unmet: Sides['unmetLinks'] | undefined;
  private readonly definitions = new Map<CompositionEntry, readonly LoadedManifest[]>();

  /** @param functions - The keys of the simulator's `functions` option. */
  constructor(
    readonly before: Inventory,
    readonly after: Inventory,
    readonly functions: readonly string[] = [],
  ) {
    [this.olds, this.news] = [
      indexOf(before, [...before.manifests, ...before.claims]),
      indexOf(after, [...after.manifests, ...after.claims]),
    ];
    const code = (side: Inventory, source?: LoadedManifest) =>
      source?.manifest.kind === 'Composition' && side.compositions.filter((one) => one.source === source).map(codeOf);
    this.revised = [...new Map([...this.olds, ...this.news])]
      .map(([id, { manifest }]) => ({ old: this.olds.get(id), now: this.news.get(id), manifest }))
      .filter(({ old, now }) => !equal(old?.manifest, now?.manifest) || !equal(code(before, old), code(after, now)));
    this.changedKinds = new Set(this.revised.map(({ manifest }) => groupKind(manifest)));
    const manifests = [before, after]
      .flatMap((side) => [...side.manifests, ...side.claims])
      .map(({ manifest }) => manifest);
    this.byPath = groupBy(manifests, pathOf);
  }

  /** How an id names a manifest: with its group where a kind of another group has the same path. */
  nameOf(manifest: Manifest): string {
    const kind = groupKind(manifest);
    const isShared = this.byPath.get(pathOf(manifest))?.some((other) => groupKind(other) !== kind);
    return pathOf(isShared ? { ...manifest, kind } : manifest);
  }

  /** What each side applies as it is written. */
  get written(): readonly [before: Neighbours, after: Neighbours] {
    return (this.statics ??= [neighboursOf(this.before), neighboursOf(this.after)]);
  }

  /** The references that the new side's manifests make and do not meet, each with what makes it. */
  get unmetLinks(): readonly (readonly [Placed, Link])[] {
    const [before, after] = this.written;
    const isUnmet = (link: Link) => !link.holdsIn(before) && !link.holdsIn(after);
    return (this.unmet ??= after.resources.flatMap((placed) =>
      linksOf(placed)
        .filter(isUnmet)
        .map((link) => [placed, link] as const),
    ));
  }

  /** The definitions and packages that a composition of either side runs with. */
  definitionsOf(composition: CompositionEntry): readonly LoadedManifest[] {
    const side = this.before.compositions.includes(composition) ? this.before : this.after;
    const sources = this.definitions.get(composition) ?? platformFor(side, composition, this.functions).sources;
    this.definitions.set(composition, sources);
    return sources;
  }

  /** Whether a composition, or a definition or a package that it runs with, is not the same on the two sides. */
  compositionDiffers(old: CompositionEntry | undefined, now: CompositionEntry | undefined): boolean {
    const specs = (composition: CompositionEntry | undefined) =>
      composition && this.definitionsOf(composition).map(({ manifest }) => [manifest.metadata?.labels, manifest.spec]);
    const code = (side: Inventory, composition: CompositionEntry | undefined) =>
      composition &&
      side.compositions.filter(({ source }) => this.definitionsOf(composition).includes(source)).map(codeOf);
    return !equal(specs(old), specs(now)) || !equal(code(this.before, old), code(this.after, now));
  }
}
