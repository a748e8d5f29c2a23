// The named templates that observe and judge a resource. Each sort of carrier has a pair of its own.
import type { NamedTemplate } from '../../expr/functions/description';
import { apply, type Code, dict, negated, select, variable } from '../../go-template/tree';
import type { Carrier } from '../model';
import { REVISION_CODE } from '../stored/revision';
import { type Context, IT } from './context';
import { sharedReasons, firstReason } from './rule';
import { CURRENT, NOT_SENT } from './templates/readiness';

const DOT = variable('.');

/** Crossplane keeps the name that a resource has, and so must whatever refers to it. */
export function observing(context: Context, carrier: Carrier | undefined): NamedTemplate {
  const { out } = context;
  return context.template(`observe${carrier?.kind.kind ?? ''}`, () => {
    const found = select(apply('index', select(DOT, 'pass', 'observed'), select(DOT, 'key')), 'resource');
    out.set(apply('set', DOT, 'ready', false), 'observed', apply('default', dict(), found));
    const name = select(DOT, 'observed', ...(carrier?.writtenAt ?? []), 'metadata', 'name');
    out.set(DOT, 'name', apply('or', carrier ? ifUpdated(DOT, name) : name, select(DOT, 'name')));
  });
}

/** It is given the resource's state, and then what its revision is made of, unless it has one. */
export function judging(context: Context, carrier: Carrier | undefined): NamedTemplate {
  const { out } = context;
  const observed = select(IT, 'observed');
  const reported = select(observed, ...(carrier?.reportedAt ?? []));
  const current = (object: Code) => context.include(CURRENT, object, select(IT, 'revision'));
  const rule = select(IT, 'rule');
  const { name, text } = context.template(`judge${carrier?.kind.kind ?? ''}`, () => {
    const reasons = [
      ...(carrier ? [apply('and', negated(select(observed, 'status')), NOT_SENT)] : []),
      current(observed),
      ...sharedReasons(context, carrier?.before ?? [], observed),
      ...(carrier ? [ifUpdated(IT, current(reported))] : []),
      apply('and', rule, apply('include', rule, apply('list', reported, select(IT, 'pass', 'xr')))),
      ...sharedReasons(context, carrier?.after ?? [], observed),
    ];
    out.set(IT, 'why', firstReason(reasons));
    out.set(IT, 'ready', negated(apply('or', select(IT, 'why'), select(IT, 'held'))));
  });
  const start = `{{- $it := first . }}\n{{- $_ := set $it "revision" (or $it.revision (${REVISION_CODE})) }}`;
  return { name, text: `${start}\n${text}` };
}

/** An object that is only created or observed never shows a new revision, and may be given a new name. */
function ifUpdated(state: Code, value: Code): Code {
  return apply('and', negated(select(state, 'neverUpdated')), value);
}
