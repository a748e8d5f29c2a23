import type { Read } from '../reads/read';
import { type Candidates, overlap } from './candidates';
import type { Probe, Prober } from './prober';
import type { Hit, Search } from './search';
import { isSetting, type Move } from './variant';

/**
 * Tries the values of some reads for what no branch tells of: a difference between two sides, a failure, or with one side
 * each value that the XRD lists. Many fields are changed in one render, and only a render that shows something is divided.
 *
 * @param isSwitch - Whether a read decides a branch, so that taking its value away may hide what other values do.
 */
export function sweep(
  start: Probe,
  reads: readonly Read[],
  isSwitch: (read: Read) => boolean,
  { prober, search, candidates }: { readonly prober: Prober; readonly search: Search; readonly candidates: Candidates },
): void {
  const isAlone = prober.sides.length === 1;
  const groups: Move[][] = [];
  const switching: Move[][] = [];
  const seen = new Set<string>();
  for (const read of reads.filter(isSetting)) {
    for (const move of search.movesAt(read, start)) {
      const id = JSON.stringify(move.apply(start.variant));
      if (!move.field || seen.has(id) || id === JSON.stringify(start.variant)) continue;
      seen.add(id);
      if (isAlone && (move.label === undefined || candidates.cover(move.label))) continue;
      if (isSwitch(read) && (move.empties === true || move.label !== undefined)) switching.push([move]);
      else {
        const group = groups.find((one) => !one.some((other) => overlap(move, other)));
        if (group) group.push(move);
        else groups.push([move]);
      }
    }
  }

  function attempt(moves: readonly Move[]): void {
    if (prober.isSpent) return;
    const probe = prober.probeMoved(start, moves);
    const shows = (one: Probe) => [...one.marks].some((mark) => typeof mark === 'string' && !candidates.cover(mark));
    const hit: Hit | undefined = probe && { probe, moves };
    if (moves.length > 1 && (!probe || probe.failure !== undefined || shows(probe))) {
      attempt(moves.slice(0, moves.length >> 1));
      attempt(moves.slice(moves.length >> 1));
    }
    if (hit && (shows(hit.probe) || (isAlone && !hit.probe.failure))) candidates.pack(hit);
  }
  for (const moves of [...groups, ...switching]) attempt(moves);
}
