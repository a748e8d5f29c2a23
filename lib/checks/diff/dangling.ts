import { usageKinds } from '../../kubernetes/crossplane-kinds';
import { leavesOf, printPath } from '../../kubernetes/field-path';
import { isBuiltIn } from '../../kubernetes/kinds';
import { groupKind, type KubeObject } from '../../kubernetes/manifest';
import { equal, fromBase64 } from '../../kubernetes/values';
import { at, textAt } from '../fields';
import { describePlaced, idOf, type Placed } from '../trials/placed';
import { keyWithoutRevision } from './bookkeeping';
import { breaking, DESCRIPTIVE } from './edits/edit';
import { type Link, linksOf, type Neighbours } from './links';
import { counterparts } from './pairing';
import type { ResourceChange } from './result';

const dangles = (placed: Placed, message: string): ResourceChange => ({
  ...breaking('dangling', message),
  key: keyWithoutRevision(placed),
  subject: describePlaced(placed),
});

/** Finds the old version of a resource, or of a Job that it replaces. */
function predecessors({ resources }: Neighbours, after: Neighbours): (placed: Placed) => Placed | undefined {
  const byId = counterparts(after.resources, resources);
  const byKey = new Map(resources.map((placed) => [keyWithoutRevision(placed), placed]));
  return (placed) => byId.get(placed) ?? byKey.get(keyWithoutRevision(placed));
}

/**
 * Whether a reference can only be meant for something of the XR's own: it has the XR's name in it, the XR did not give
 * it, and the XR composes nothing whose controller might make it.
 */
function isToOwnPart({ needs }: Link, holder: Placed, { resources }: Neighbours): boolean {
  const xr = resources.find(({ isXr }) => isXr)?.object;
  if (!xr || !needs.includes(xr.metadata.name) || holder.object.kind === 'Ingress') return false;
  const isGiven = leavesOf(xr.spec).some(([, value]) => typeof value === 'string' && needs.endsWith(` ${value}`));
  const isPlain = ({ object, isXr }: Placed) =>
    isXr === true || isBuiltIn(object) || usageKinds.includes(groupKind(object));
  return !isGiven && resources.every(isPlain);
}

/**
 * The references that would lead nowhere. One to something that neither side has is, as a rule, taken to be met elsewhere.
 *
 * @param fresh - What there would be if the resources were created today.
 */
export function* danglingLinks(before: Neighbours, after: Neighbours, fresh?: Neighbours): Generator<ResourceChange> {
  const predecessorOf = predecessors(before, after);
  for (const placed of after.resources) {
    const links = linksOf(placed);
    const broken = links.filter((link) => !link.holdsIn(after));
    if (broken.length === 0) continue;
    const old = predecessorOf(placed);
    const oldLinks = old ? linksOf(old) : [];
    const among = (others: readonly Link[], { field, needs }: Link) =>
      others.find((one) => one.field === field && one.needs === needs);
    const dropped = oldLinks.filter((link) => !among(links, link) && link.holdsIn(before));
    const isCausedByChange = (link: Link) =>
      among(oldLinks, link)?.holdsIn(before) ??
      (link.holdsIn(before) ||
        isToOwnPart(link, placed, after) ||
        link.isKnownIn?.(after) === true ||
        dropped.some(({ field }) => field === link.field));
    const link = broken.find((one) => isCausedByChange(one) || (fresh && one.holdsIn(fresh) && !among(oldLinks, one)));
    if (!link) continue;
    const cause =
      fresh && link.holdsIn(fresh)
        ? ' That is the name in a new XR, but the existing resource keeps its old one. Refer to its observed name.'
        : '';
    yield dangles(placed, `It needs ${link.needs}, and would find none.${cause}`);
  }
}

function textsOf(object: KubeObject): Map<string, string> {
  const texts = leavesOf(object).flatMap(([steps, value]) => {
    const path = printPath(steps);
    if (typeof value !== 'string' || DESCRIPTIVE.test(path) || /^metadata\.|\.name$|[sS]elector/.test(path)) return [];
    return [[path, object.kind === 'Secret' && steps[0] === 'data' ? fromBase64(value) : value] as const];
  });
  return new Map(texts);
}

/** Text, such as a host name, that follows a resource to a new name which the resource itself does not take. */
export function* textsOfNewNames(
  before: Neighbours,
  after: Neighbours,
  renamed: readonly (readonly [kept: Placed, fresh: Placed])[],
): Generator<ResourceChange> {
  const predecessorOf = predecessors(before, after);
  const names = (text: string | undefined, { object }: Placed) => text?.split(/[^\w-]+/).includes(object.metadata.name);
  for (const placed of renamed.length > 0 ? after.resources : []) {
    const old = predecessorOf(placed);
    if (!old) continue;
    const was = textsOf(old.object);
    for (const [path, text] of textsOf(placed.object)) {
      const [kept, fresh] =
        renamed.find(([from, to]) => names(text, to) && names(was.get(path), from) && !names(text, from)) ?? [];
      if (!kept || !fresh || (kept === placed && !placed.object.spec?.forProvider)) continue;
      yield dangles(placed, `${path} names ${fresh.object.metadata.name}, but ${describePlaced(kept)} keeps its name.`);
    }
  }
}

/** The Usages that go while what they guard stays, along with whatever uses it. */
export function* withdrawnUsages(before: Neighbours, after: Neighbours): Generator<ResourceChange> {
  const usagesIn = ({ resources }: Neighbours) =>
    resources.filter(({ object }) => usageKinds.includes(groupKind(object)));
  const endOf = ({ object }: Placed, end: string) =>
    ['kind', 'resourceRef.name'].map((field) => textAt(object, `spec.${end}.${field}`));
  const endsOf = (usage: Placed) => [endOf(usage, 'of'), endOf(usage, 'by')];
  const has = ({ resources }: Neighbours, [kind, name]: (string | undefined)[]) =>
    resources.some(({ object, carrier = object }) => carrier.kind === kind && carrier.metadata.name === name);
  const remaining = usagesIn(after);
  for (const usage of usagesIn(before)) {
    if (remaining.some((one) => idOf(one) === idOf(usage) || equal(endsOf(one), endsOf(usage)))) continue;
    if (endsOf(usage).some((end) => has(before, end) && !has(after, end))) continue;
    const [kind = 'resource', name = 'that it selects'] = endOf(usage, 'of');
    const when = at(usage.object, 'spec.by') ? ' while it is still in use' : '';
    const message = `With this Usage gone, the ${kind} ${name} can be deleted${when}.`;
    yield { ...breaking('protection-withdrawn', message), key: usage.key, subject: describePlaced(usage) };
  }
}

/** The references of manifests that are written out to something that an XR composed, and no longer does. */
export function* linksFromOutside(
  unmet: readonly (readonly [Placed, Link])[],
  before: Neighbours,
  after: Neighbours,
): Generator<ResourceChange> {
  for (const [placed, link] of unmet) {
    if (link.holdsIn(before) && !link.holdsIn(after))
      yield dangles(placed, `It needs ${link.needs}, and would find none.`);
  }
}
