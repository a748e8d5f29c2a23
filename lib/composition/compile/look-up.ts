import { Printer, type Surroundings } from '../../expr/go-template/printer';
import { apply, quote, select } from '../../expr/go-template/syntax';
import { printField } from '../../expr/go-template/yaml';
import { mayWait } from '../../expr/inspect';
import { literal } from '../../expr/node';
import { META_API } from '../annotations';
import { type LookUpEntry, treesOf } from '../model';
import { type Context, print } from './context';
import { firstReason, ruleCode } from './rule';
import { plainUnit, printNeeds } from './waiting';

/**
 * Prints a look-up. Not fetched, not found and found are three states: only in the last two is anything known, and
 * `found` is set only for what may be used.
 */
export function printLookUp(context: Context, entry: LookUpEntry): void {
  const { out } = context;
  const it = context.variable(entry);
  const unit = plainUnit(context, entry.key, it);
  const trees = treesOf(entry);
  const body = () => (entry.match.by === 'name' ? byName : byLabels)(context, entry, unit.around);

  out.heading(`${entry.key}: look up ${entry.kind.kind}`);
  out.action(
    `${it} := ${apply('dict', '"key"', context.key(entry.key, entry.loop), '"kind"', quote(entry.kind.kind), '"ready"', 'false', '"known"', 'false')}`,
  );
  printNeeds(context, unit, ...trees);
  if (mayWait(...trees)) out.block([`if not ${it}.missing`, body]);
  else body();
  context.call('report', it, '$problems');
  if (entry.match.by === 'name') out.block([`if ${it}.why`, () => out.effect('set $problems "lookUps" true')]);
}

function byName(context: Context, entry: LookUpEntry, around: Surroundings): void {
  if (entry.match.by !== 'name') return;
  const { out } = context;
  const { name, rule, optional } = entry.match;
  const it = context.variable(entry);
  const set = (field: string, code: string) => () => out.effect(apply('set', it, quote(field), code));

  const fetch = () => {
    request(context, entry, around, `${it}.name`, () => out.text(`    matchName: {{ ${it}.name | toJson }}`));
    out.action('$found := (first ((index $fetched $id).items | default list)).resource');
    out.block(
      ['if not (hasKey $fetched $id)', set('why', '"it has not been fetched"')],
      [
        'else if not $found',
        optional ? () => out.effect(`set (set ${it} "off" true) "known" true`) : set('why', '"it was not found"'),
      ],
      ['else if $found.metadata.deletionTimestamp', set('why', '"it is being deleted"')],
      [
        'else',
        () => {
          const use = () => out.effect(`set (set (set ${it} "found" $found) "known" true) "ready" true`);
          const reasons = ruleCode(context, rule, '$found', entry);
          if (reasons.length === 0) {
            use();
            return;
          }
          set('why', firstReason(reasons))();
          out.block([`if not ${it}.why`, use]);
        },
      ],
    );
  };

  set('name', print(around, name, 'name'))();
  // An empty name would turn into a search for everything.
  if (name.kind === 'literal' && name.value !== '') fetch();
  else out.block([`if ${it}.name`, fetch], ['else', () => out.effect(`set (set ${it} "off" true) "known" true`)]);
}

function byLabels(context: Context, entry: LookUpEntry, around: Surroundings): void {
  if (entry.match.by !== 'labels') return;
  const { out } = context;
  const { labels, item, select: selection } = entry.match;
  const it = context.variable(entry);

  out.effect(apply('set', it, '"labels"', print(around, labels, 'labels')));
  request(context, entry, around, `toJson ${it}.labels | sha256sum | trunc 8`, () =>
    out.text(`    matchLabels: {{ ${it}.labels | toJson }}`),
  );
  const inner = {
    ...around,
    read: (ref) => (ref.root === item ? select('$seen.resource', ref.path) : around.read(ref)),
  } satisfies Surroundings;
  const collect = () =>
    new Printer(inner, 'selected').withPresent(selection, (code) =>
      out.effect(apply('set', it, '"found"', apply('append', `${it}.found`, code))),
    );
  const inNamespace = () =>
    out.block([`if ${apply('eq', '$seen.resource.metadata.namespace', print(around, entry.namespace))}`, collect]);
  out.block([
    'if hasKey $fetched $id',
    () => {
      out.effect(`set (set ${it} "found" list) "known" true`);
      // The function drops the namespace from a search by label.
      out.block([
        'range $seen := (index $fetched $id).items',
        entry.namespace.kind === 'absent' ? collect : inNamespace,
      ]);
    },
  ]);
}

/** The request's key says what is asked for, so that an answer to an earlier request is never taken for this one's. */
function request(
  context: Context,
  entry: LookUpEntry,
  around: Surroundings,
  what: string,
  printMatch: () => void,
): void {
  const { out } = context;
  const { namespace, kind } = entry;
  const isImplied =
    namespace.kind === 'absent' || (namespace.kind === 'ref' && namespace.path.join() === 'metadata,namespace');
  const place = isImplied ? [] : [print(around, namespace, 'namespace'), '"/"'];
  out.action(`$id := ${apply('print', `${context.variable(entry)}.key`, '"/"', ...place, what)}`);
  for (const line of ['---', `apiVersion: ${META_API}`, 'kind: ExtraResources', 'requirements:', '  {{ toJson $id }}:'])
    out.text(line);
  printField(around, 'apiVersion', literal(kind.apiVersion), 4);
  printField(around, 'kind', literal(kind.kind), 4);
  printMatch();
  printField(around, 'namespace', namespace, 4);
}
