import { createHash } from 'node:crypto';
import type { Reading } from '../../manifests/load';
import type { Unknown } from './kustomizations';

const WHY = {
  excluded: 'it is excluded',
  test: 'it is taken for part of a test',
  'not-a-manifest': 'it is not a manifest as it stands',
};

function passedOverIn({ reader }: Reading) {
  return new Map(
    [...reader.skipped].map(([path, reason]) => {
      const digest = createHash('sha256').update(reader.tree.read(path)).digest('hex');
      return [reader.placeOf(path), { reason, digest }];
    }),
  );
}

/** The files that were passed over and have changed. Something may apply them all the same, so they block. */
export function* changedPassedOver(before: Reading, after: Reading): Generator<Unknown> {
  const [olds, news] = [passedOverIn(before), passedOverIn(after)];
  for (const [name, { reason }] of new Map([...olds, ...news])) {
    if (olds.get(name)?.digest === news.get(name)?.digest) continue;
    yield { kind: 'File', name, message: `It has changed, and was not read, since ${WHY[reason]}.`, blocking: true };
  }
}
