import { createHash } from 'node:crypto';
import type { Reading } from '../../manifests/load';
import type { UncheckedInput } from './kustomizations';

const WHY = {
  excluded: 'it is excluded',
  test: 'it is taken for part of a test',
  'not-a-manifest': 'it is not a manifest as it stands',
};

/** Files that were not read, by their places, which are the same on both sides. */
function byPlace<T>({ reader }: Reading, files: ReadonlyMap<string, T>) {
  return new Map(
    [...files].map(([path, reason]) => {
      const bytes = reader.tree.typeOf(path) === 'file' ? reader.tree.read(path) : '';
      return [reader.placeOf(path), { reason, digest: createHash('sha256').update(bytes).digest('hex') }];
    }),
  );
}

/** The files that were passed over and have changed. Something may apply them all the same, so they block. */
export function* changedPassedOver(before: Reading, after: Reading): Generator<UncheckedInput> {
  const [olds, news] = [byPlace(before, before.reader.skipped), byPlace(after, after.reader.skipped)];
  for (const [name, { reason }] of new Map([...olds, ...news])) {
    if (olds.get(name)?.digest === news.get(name)?.digest) continue;
    yield {
      kind: 'File',
      name,
      message: `It has changed, and was not read, since ${WHY[reason]}. Review it by hand.`,
      blocking: true,
    };
  }
}

/** Throws if the change breaks a file or edits a broken one. A file that it mends blocks, since its old content is not known. */
export function brokenFiles(before: Reading, after: Reading): UncheckedInput[] {
  const [olds, news] = [byPlace(before, before.reader.broken), byPlace(after, after.reader.broken)];
  for (const [name, { reason, digest }] of news) if (olds.get(name)?.digest !== digest) throw reason;
  return [...olds].map(([name, { reason }]) => {
    const blocking = !news.has(name);
    const cause = blocking ? 'It has changed, and its old text cannot be read' : 'It is unchanged, and cannot be read';
    return { kind: 'File', name, message: `${cause}: ${reason.message}`, blocking };
  });
}
