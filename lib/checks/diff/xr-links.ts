import { isTrue } from '../../kubernetes/conditions';
import { placedUnder } from '../trials/placed';
import type { Trial } from '../trials/trial';
import { danglingLinks, textsOfNewNames, withdrawnUsages } from './dangling';
import { Neighbours } from './links';
import { keptNames, renameOf } from './resource-changes';
import type { ResourceChange } from './result';

/** What a trial's XR composes, among what the XRs that it looks up compose and what is written out. */
export function neighboursIn({ sim, xr }: Trial, written: Neighbours, placed = placedUnder(xr)): Neighbours {
  const others = sim.xrs.filter((one) => one._object.metadata.uid !== xr._object.metadata.uid);
  return new Neighbours(
    placed,
    new Neighbours(
      others.flatMap((one) => placedUnder(one)),
      written,
    ),
  );
}

const isReady = ({ resources: [xr] }: Neighbours) => isTrue(xr?.object.status, 'Ready');

/**
 * What a change does to the names of an XR's resources, and to what refers to them.
 *
 * @param created - What the XR would have if it were created today.
 */
export function* linkChanges(was: Neighbours, is: Neighbours, created?: Neighbours): Generator<ResourceChange> {
  const renamed = keptNames(is.resources, created?.resources ?? []);
  yield* renamed.map(renameOf);
  yield* danglingLinks(was, is, created);
  yield* textsOfNewNames(was, is, renamed);
  yield* withdrawnUsages(was, is);
  for (const change of created && isReady(created) ? danglingLinks(was, created) : []) {
    yield { ...change, message: `In an XR that is created today: ${change.message}` };
  }
}
