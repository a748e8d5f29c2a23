import { CHANNEL_LABELS } from '../../composition/stored/annotations';
import { type KubeObject, matchesLabels } from '../../kubernetes/manifest';
import { mapAt } from '../fields';
import type { CompositionEntry, Inventory } from '../inventory';
import { breaking } from './edits/edit';
import type { Draft } from './result';
import type { Sides } from './sides';

type Labels = Record<string, string>;

const labelsOf = (selector: unknown) => mapAt(selector, 'matchLabels') as Labels;
const defaultOf = ({ xrd }: CompositionEntry) => labelsOf(xrd?.definition.spec.defaultCompositionRevisionSelector);
const selects = (labels: Labels, { source }: CompositionEntry) => matchesLabels(source.manifest as KubeObject, labels);

/** The revision selectors that a composition's XRs are written with. */
function writtenSelectors(side: Inventory, { xrd, type, name }: CompositionEntry): Labels[] {
  return side
    .xrsOf(type)
    .filter((xr) => side.compositionsFor(xr).some((one) => one.name === name))
    .map(({ manifest }) => labelsOf(xrd?.definition.machineryOf(manifest as KubeObject).compositionRevisionSelector))
    .filter((labels) => Object.keys(labels).length > 0);
}

/** The revision selectors that matched a composition and no longer do, unless it is released to another channel first. */
export function* abandonedSelectors({ before, after }: Sides): Generator<Draft> {
  for (const now of after.compositions) {
    const old = before.compositions.find(({ name }) => name === now.name);
    if (!old) continue;
    const written = writtenSelectors(after, now);
    const isFollowed =
      CHANNEL_LABELS.canary in mapAt(now.source.manifest, 'metadata.labels') ||
      written.some((one) => selects(one, now) && !selects(one, old));
    // Once the default selector matches a release, it is no longer a canary, and no later promotion will follow.
    const isCanary = isFollowed && (Object.keys(defaultOf(now)).length === 0 || !selects(defaultOf(now), now));
    // An XR keeps the default selector that it was created with.
    const matched = [
      ...(selects(defaultOf(old), old) ? [defaultOf(old), defaultOf(now)] : []),
      ...written.filter((one) => selects(one, old)),
    ];
    const isHeldBack = (labels: Labels) => isCanary && selects(labels, old);
    const lost = matched.find((labels) => !selects(labels, now) && !isHeldBack(labels));
    if (!lost) continue;
    yield {
      ...breaking(
        'dangling',
        `The revision selector ${JSON.stringify(lost)} no longer matches it. XRs that have that selector get no later ` +
          'change, and on a control plane that is set up anew they get no revision at all. Keep those labels on the composition.',
      ),
      at: [`Composition/${now.name}`],
      subject: `Composition ${now.name}`,
      origin: now.source.origin,
    };
  }
}
