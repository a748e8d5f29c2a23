import type { IConstruct } from 'constructs';
import { isInApp } from '../crossplane/requests';
import { allEntries, type Entry, type Model } from './model';

/** Whether a construct, or one around it, has been taken out of a composition with `tryRemoveChild()`. */
export function isRemovedFrom(composition: IConstruct, construct: IConstruct): boolean {
  return !isInApp(construct, composition);
}

/** Takes out the entries whose constructs have been removed. Returns whether there were any. */
export function dropRemoved(model: Model, entries: Entry[] = model.entries): boolean {
  const before = allEntries(entries).length;
  entries.splice(0, entries.length, ...entries.filter(({ owner }) => !isRemovedFrom(model.owner, owner)));
  for (const entry of entries) if (entry.type === 'loop') dropRemoved(model, entry.entries);
  return allEntries(entries).length < before;
}
