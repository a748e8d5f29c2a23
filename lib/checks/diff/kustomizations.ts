import { dirname, relative } from 'node:path';
import { groupKind } from '../../kubernetes/manifest';
import { equal } from '../../kubernetes/values';
import type { Kustomization } from '../../manifests/kustomization';
import type { LoadedManifest, Reading } from '../../manifests/load';
import { copiesIn } from '../clashes';
import { groupBy } from '../fields';
import { chartsOf, RENDER_CHART } from '../helm-charts';
import type { Inventory } from '../inventory';
import { listed } from '../rule';
import { pathOf } from './sides';

/** A part of the input whose effect is not known. */
export interface UncheckedInput {
  readonly kind: string;
  readonly name: string;
  readonly message: string;
  readonly blocking: boolean;
}

const BUILD = 'Compare the output of `kustomize build` for both sides.';

const byFolder = ({ reader }: Reading) =>
  new Map(reader.kustomizations.map((one) => [dirname(reader.placeOf(one.path)), one]));

/**
 * The new side without what its Kustomizations have stopped listing. That is still there, and would be read as if
 * something else applied it: a folder with a Kustomization of its own, or a file beside a list that has become empty.
 */
export function withoutDropped(before: Reading, after: Reading): Reading {
  const staying = byFolder(after);
  const wereListed = new Set(
    [...byFolder(before)]
      .filter(([folder]) => staying.has(folder))
      .flatMap(([, { resources }]) => resources.map((path) => before.reader.placeOf(path))),
  );
  const isDropped = (source: LoadedManifest): boolean => {
    const [root] = source.kustomized?.by ?? [];
    const path = root === undefined ? after.reader.pathOf(source) : dirname(root);
    return path !== undefined && wereListed.has(after.reader.placeOf(path));
  };
  return { ...after, sources: after.sources.filter((source) => !isDropped(source)) };
}

/** For each object, the folders of the Kustomizations that do something to it that was not built. */
function unbuiltAround({ sources, reader }: Reading): Map<string, string[]> {
  const unbuilt = new Set(reader.kustomizations.filter(({ isWhole }) => !isWhole).map(({ path }) => path));
  const objects = groupBy(sources, ({ manifest }) =>
    [groupKind(manifest), manifest.metadata?.namespace, manifest.metadata?.name].join('/'),
  );
  const foldersOf = ({ kustomized }: LoadedManifest) =>
    (kustomized?.by ?? []).filter((path) => unbuilt.has(path)).map((path) => dirname(reader.placeOf(path)));
  return new Map([...objects].map(([id, copies]) => [id, copies.flatMap(foldersOf)]));
}

/** The folders of the Kustomizations into or out of which an object has moved. */
function foldersWithMoves(before: Reading, after: Reading): Set<string> {
  const earlier = unbuiltAround(before);
  return new Set(
    [...unbuiltAround(after)].flatMap(([id, now]) => {
      const old = earlier.get(id) ?? now;
      return [...old, ...now].filter((folder) => old.includes(folder) !== now.includes(folder));
    }),
  );
}

/** The settings that differ, and the files that they name whose content does. */
function unbuiltChanges(
  before: Reading,
  old: Kustomization | undefined,
  after: Reading,
  now: Kustomization | undefined,
) {
  const settings = Object.keys({ ...old?.unbuilt, ...now?.unbuilt });
  const files = [...(old?.parts ?? [])].filter(([name, path]) => {
    const successor = now?.parts.get(name);
    return (
      successor === undefined || Buffer.compare(before.reader.tree.read(path), after.reader.tree.read(successor)) !== 0
    );
  });
  const added = [...(now?.parts.keys() ?? [])].filter((name) => !old?.parts.has(name));
  const changed = settings.filter((key) => !equal(old?.unbuilt[key], now?.unbuilt[key]));
  return changed.length > 0 ? changed : [...files.map(([name]) => name), ...added];
}

/** What Kustomize would do that was not built. It blocks where it has changed. */
export function* unbuiltKustomizations(before: Reading, after: Reading): Generator<UncheckedInput> {
  const [olds, news] = [byFolder(before), byFolder(after)];
  const moved = foldersWithMoves(before, after);
  for (const name of new Set([...olds.keys(), ...news.keys()])) {
    const [old, now] = [olds.get(name), news.get(name)];
    const unknown = (message: string, blocking: boolean) => ({ kind: 'Kustomization', name, message, blocking });
    const changes = unbuiltChanges(before, old, after, now);
    const settings = listed(Object.keys({ ...old?.unbuilt, ...now?.unbuilt }));
    // What it has stopped listing shows as deleted.
    const wereListed = old?.resources.map((path) => relative(dirname(old.path), path)) ?? [];
    const unlisted = ((now && after.reader.unlisted.get(now.path)) ?? []).filter((one) => !wereListed.includes(one));
    if (changes.length > 0) {
      const cause = (now && after.reader.whyUnbuilt.get(now.path)) ?? (old && before.reader.whyUnbuilt.get(old.path));
      const why = cause ? ` It was not built, since ${cause}.` : '';
      yield unknown(`It has changed in what only Kustomize can build: ${listed(changes)}.${why} ${BUILD}`, true);
    } else if (moved.has(name)) {
      yield unknown(`An object has moved into or out of it, and its ${settings} were not built. ${BUILD}`, true);
    } else if (settings !== '') {
      yield unknown(`Its objects were compared without these settings, which have not changed: ${settings}.`, false);
    } else if (unlisted.length > 0) {
      yield unknown(`It does not list ${listed(unlisted)}, so nothing there is applied.`, false);
    }
  }
}

/** A Helm chart blocks where it has changed. Even one that was rendered may be released with other values. */
export function* unbuiltCharts(before: Reading, after: Reading): Generator<UncheckedInput> {
  const [olds = [], news = []] = [before, after].map(({ reader }) => chartsOf(reader));
  for (const { name, gap } of new Map([...olds, ...news].map((chart) => [chart.name, chart])).values()) {
    const [old, now] = [olds, news].map((charts) => charts.find((chart) => chart.name === name)?.readFiles());
    const blocking = !equal(old, now);
    if (!blocking && gap === undefined) continue;
    const message = gap ?? 'It was compared only with its default values.';
    yield {
      kind: 'Helm chart',
      name,
      message: blocking ? `It has changed. ${message} ${RENDER_CHART}` : message,
      blocking,
    };
  }
}

/** The objects that are defined twice in one control plane, where the copies have changed. Only the last was compared. */
export function* changedClashes(before: Inventory, after: Inventory): Generator<UncheckedInput> {
  const ids = new Set([before, after].flatMap((side) => [...copiesIn(side).keys()]));
  if (ids.size === 0) return;
  const [olds, news] = [before, after].map((side) => groupBy(side.manifests, (one) => side.identityOf(one.manifest)));
  for (const id of ids) {
    const [old = [], now = []] = [olds?.get(id), news?.get(id)];
    const [was, is] = [old, now].map((copies) => copies.map(({ manifest }) => manifest));
    const last = now.at(-1) ?? old.at(-1);
    // Where every copy says the same, it does not matter which is applied.
    const agree = [...old, ...now].every(({ manifest }) => equal(manifest, last?.manifest));
    if (!last || equal(was, is) || (agree && now.length >= old.length)) continue;
    const files = listed([...old, ...now].flatMap(({ origin }) => origin.file ?? origin.constructPath ?? []));
    const message = `It is defined more than once, so what a cluster gets is not known. Its copies have changed: ${files}.`;
    yield {
      kind: 'Object',
      name: pathOf(last.manifest),
      message,
      blocking: true,
    };
  }
}
