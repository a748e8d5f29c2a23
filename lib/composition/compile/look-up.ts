import { mayWait } from '../../expr/inspect';
import { apply, code, dict, negated, select } from '../../go-template/tree';
import { type LookUpEntry, treesOf } from '../model';
import type { Absences } from './absences';
import { type Context, OBJECT, PASS } from './context';
import { defineRule } from './rule';
import { LOOK_UP, SEARCH } from './templates/look-ups';
import { REPORT } from './templates/waiting';
import { isWaiting, writeNeeds } from './waiting';

export function writeLookUp(context: Context, absences: Absences, entry: LookUpEntry): void {
  const { out } = context;
  const { match, kind, namespace } = entry;
  const state = context.state(entry);
  const lowering = context.lowering(entry.key, (ref) =>
    match.by === 'labels' && ref.root === match.item ? select(OBJECT, ...ref.path) : context.source(ref),
  );
  const trees = treesOf(entry);
  const wanted = match.by === 'name' ? match.name : match.labels;
  const request = () => ({
    [match.by]: lowering.within(match.by).lower(wanted),
    namespace: namespace.kind === 'absent' ? undefined : lowering.within('namespace').lower(namespace),
  });

  out.add({ kind: 'heading', text: `lookUp: ${entry.key}, kind: ${kind.kind}` });
  const fields = {
    pass: PASS,
    key: context.key(entry.key, entry.loop),
    apiVersion: kind.apiVersion,
    kind: kind.kind,
    ready: false,
    rule: match.by === 'name' ? defineRule(context, match.rule, entry) : undefined,
    optional: (match.by === 'name' && match.optional) || undefined,
    absences: absences.counts(entry) ? dict() : undefined,
  };
  out.declare(state, dict({ ...fields, ...(!mayWait(...trees) && request()) }));
  absences.inherit(entry);
  writeNeeds(context, { state, lowering }, ...trees);
  out.if(mayWait(...trees) ? negated(isWaiting(state)) : code(true), () => {
    for (const [key, value] of Object.entries(mayWait(...trees) ? request() : {}))
      if (value) out.set(state, key, value);
    absences.count(entry, lowering.within('request'), [wanted, namespace], entry.loop && select(state, 'key'));
    context.call(match.by === 'name' ? LOOK_UP : SEARCH, state);
    if (match.by === 'name') return;
    out.range([OBJECT], select(state, 'objects'), () => {
      const selecting = lowering.within('selected');
      const place = apply(
        'join',
        '/',
        apply('list', ...['namespace', 'name'].map((key) => select(OBJECT, 'metadata', key))),
      );
      absences.count(entry, selecting, [match.select], place);
      selecting.withPresent(match.select, (value) =>
        out.set(state, 'found', apply('append', select(state, 'found'), value)),
      );
    });
  });
  context.call(REPORT, state);
}
