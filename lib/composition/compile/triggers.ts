// restartOn() and renewOn(). A trigger is an annotation that keeps its last value, and is no part of the revision. So
// adding one that is absent changes nothing in a cluster, and it can change while the rest of its resource is held.
import { field, mapPresent } from '../../expr/field';
import { object, type ObjectNode, type Ref } from '../../expr/node';
import { apply, type Code, dict, select } from '../../go-template/tree';
import { own, type ResourceEntry, type Trigger } from '../model';
import { withField } from '../patch';
import { RENEWED_ON, RESTARTED_ON } from '../stored/annotations';
import type { Context } from './context';
import { AWAIT_TRIGGER, KEEP_WITH } from './templates/triggers';
import { KEEP } from './templates/waiting';
import { whenArrived } from './waiting';

const PLACES = {
  restart: { parent: ['spec', 'template', 'metadata', 'annotations'], name: RESTARTED_ON },
  renew: { parent: ['metadata', 'annotations'], name: RENEWED_ON },
} as const;

function annotation(context: Context, entry: ResourceEntry, { effect }: Trigger, at: 'writtenAt' | 'reportedAt'): Code {
  const { parent, name } = PLACES[effect];
  return select(context.state(entry), 'observed', ...(entry.carrier?.[at] ?? []), ...parent, name);
}

/** Sets the state's `trigger` to the annotation that the resource is to have, if any. */
export function writeTrigger(context: Context, entry: ResourceEntry): void {
  const { trigger } = entry;
  if (!trigger) return;
  const { out } = context;
  const state = context.state(entry);
  const last = select(state, 'trigger');
  out.set(state, 'trigger', annotation(context, entry, trigger, 'writtenAt'));
  whenArrived(context, `${entry.key}.${trigger.effect}On`, [trigger.value], (lowering) =>
    lowering.withPresent(trigger.value, (value) => {
      const given = value.kind === 'call' ? lowering.declare(value) : value;
      out.if(given, () => {
        if (trigger.effect === 'renew')
          out.set(apply('set', state, 'renews', apply('ne', last, given)), 'trigger', given);
        else {
          const merged = apply('mergeOverwrite', apply('fromJson', apply('default', '{}', last)), given);
          out.set(state, 'trigger', apply('toJson', merged));
        }
      });
    }),
  );
}

export function writeTriggerVerdict(context: Context, entry: ResourceEntry): void {
  const { trigger } = entry;
  if (trigger) context.call(AWAIT_TRIGGER, context.state(entry), annotation(context, entry, trigger, 'reportedAt'));
}

/** A generated value as it was stored, or false where it is to be made anew. */
export function unlessRenewed(context: Context, entry: ResourceEntry, stored: Code): Code {
  return entry.trigger ? apply('and', apply('not', select(context.state(entry), 'renews')), stored) : stored;
}

export function withTrigger({ trigger }: ResourceEntry, manifest: ObjectNode): ObjectNode {
  if (!trigger) return manifest;
  const { parent, name } = PLACES[trigger.effect];
  const value: Ref = { ...own('trigger'), absence: 'optional' };
  // An empty map of annotations would be a change of the pod template.
  const isAlone = trigger.effect === 'restart' && parent.reduce(field, manifest).kind === 'absent';
  return isAlone
    ? withField(
        manifest,
        parent,
        mapPresent(value, (text) => object({ [name]: text })),
      )
    : withField(manifest, [...parent, name], value);
}

/** Sends a resource as it was last applied, but for a restart. */
export function keepWithTrigger(context: Context, entry: ResourceEntry): void {
  const state = context.state(entry);
  const keep = () => context.call(KEEP, state);
  if (entry.trigger?.effect !== 'restart') {
    keep();
    return;
  }
  const value = select(state, 'trigger');
  const path = [...(entry.carrier?.writtenAt ?? []), ...PLACES.restart.parent, RESTARTED_ON];
  const change = path.reduceRight<Code>((inner, key) => dict({ [key]: inner }), value);
  context.out.if(value, () => context.call(KEEP_WITH, state, change), keep);
}
