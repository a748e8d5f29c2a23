import { isAppliedServerSide, syncOf, syncsOf } from '../delivery';
import { doubted } from '../doubts';
import type { StaticRule } from '../rule';
import { isWholeRepository } from '../variants';

const LIMIT = 256 * 1024;

export const nearAnnotationLimit: StaticRule = {
  id: 'near-annotation-limit',
  level: 'warning',
  finds: 'An object whose JSON is near 256 KiB, or over it.',
  because: 'Client-side apply keeps a copy of the object in an annotation, and annotations stop at 256 KiB.',
  fix:
    'Apply it server-side: with Argo CD, annotate it argocd.argoproj.io/sync-options: ServerSideApply=true. Or ' +
    'split it.',

  *check({ inventory }) {
    const syncs = syncsOf(inventory);
    for (const source of inventory.manifests) {
      const size = Buffer.byteLength(JSON.stringify(source.manifest));
      if (size < LIMIT * 0.8) continue;
      const sync = syncOf(syncs, source);
      if (isAppliedServerSide(source, sync)) continue;
      const verdict = size > LIMIT ? 'over' : 'near';
      const message = `It is ${Math.round(size / 1024)} KiB of JSON, ${verdict} the 256 KiB that client-side apply can hold.`;
      yield doubted(
        { at: { source }, message },
        isWholeRepository(inventory) && !sync && 'How it is applied is not known.',
      );
    }
  },
};
