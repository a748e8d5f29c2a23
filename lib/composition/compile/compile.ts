import { RENDERED_GENERATION } from '../../schema/ready-guard';
import { type Node, ref } from '../../expr/node';
import { printTemplate } from '../../go-template/print';
import { quote } from '../../go-template/quote';
import { simplify } from '../../go-template/simplify';
import { apply, dict, identity, mapCode, negated, select, type Statement, variable } from '../../go-template/tree';
import type { AssertionEntry, Entry, Model } from '../model';
import { ASSERTION_HEADING, SIGNATURE } from '../stored/headings';
import { Absences } from './absences';
import { Context, PASS, SHORTHANDS, XR } from './context';
import { writeLookUp } from './look-up';
import { writeCollect, writeLoop } from './loop';
import { checkChains, checkOrder, checkReads, inOrder } from './order';
import { checkOwners } from './ownership';
import { checkPresence } from './presence';
import { checkPreviousKeys } from './previous-keys';
import { ResourceWriter } from './resource';
import { PREVIOUS_KEY } from './templates/previous-keys';
import { CLAIM } from './templates/resource';
import { writeVerdict } from './verdict';
import { whenArrived } from './waiting';

/** Turns a composition into the two parts of a Go template: its resources, and the named templates that they call. */
export function compile(written: Model): [resources: string, definitions: string] {
  // `crossplane composition render` gives an XR no generation.
  const generation = ref(written.xr, ['metadata', 'generation'], 'optional');
  const model = { ...written, status: new Map([...written.status, [RENDERED_GENERATION, generation]]) };
  checkReads(model);
  checkPresence(model);
  checkOrder(model.entries);
  checkChains(model);
  const context = new Context(model);
  checkOwners(context);
  checkPreviousKeys(context.entries);

  const { out } = context;
  const body = out.capture(() => {
    writeEntries(context, new Absences(context), model.entries);
    writeVerdict(context);
  });
  writeStart(context);
  const shortened = withShorthands(simplify(body));
  const resources = printTemplate([...out.statements, ...shortened]).trimStart();
  const definitions = [...context.definitions].sort(([a], [b]) => (a < b ? -1 : 1));
  return [`${resources}\n`, definitions.map(([name, text]) => definition(name, text)).join('\n')];
}

function writeStart({ out, entries, definitions }: Context): void {
  const request = (...path: string[]) => select(variable('.'), ...path);
  const hasLookUps = entries.some(({ type }) => type === 'lookUp');
  out.add({ kind: 'heading', text: SIGNATURE });
  out.declare(XR, request('observed', 'composite', 'resource'));
  const fields = {
    xr: XR,
    observed: apply('default', dict(), request('observed', 'resources')),
    fetched: hasLookUps ? apply('default', dict(), request('requiredResources')) : undefined,
    owners: definitions.has(CLAIM.name) ? dict() : undefined,
    renamed: definitions.has(PREVIOUS_KEY.name) ? dict() : undefined,
    waiting: apply('list'),
    unready: apply('list'),
  };
  out.declare(PASS, dict(fields));
}

function withShorthands(statements: readonly Statement[]): Statement[] {
  const all = new Map(SHORTHANDS.map(({ name, path }) => [identity(select(XR, ...path)), name]));
  const declared = new Map<string, Statement>();
  const body = mapCode(statements, (value) => {
    const name = value.kind === 'field' ? all.get(identity(value)) : undefined;
    if (name) declared.set(name.name, { kind: 'declare', variable: name, value });
    return name ?? value;
  });
  return [...SHORTHANDS.flatMap(({ name }) => declared.get(name.name) ?? []), ...body];
}

function definition(name: string, text: string): string {
  return `{{- define ${quote(name)} }}\n${text}\n{{- end }}\n`;
}

function writeEntries(context: Context, absences: Absences, entries: readonly Entry[]): void {
  for (const entry of inOrder(entries)) {
    switch (entry.type) {
      case 'resource':
        new ResourceWriter(context, absences, entry).write();
        break;
      case 'lookUp':
        writeLookUp(context, absences, entry);
        break;
      case 'loop':
        writeLoop(context, absences, entry, () => writeEntries(context, absences, entry.entries));
        break;
      case 'collect':
        writeCollect(context, absences, entry);
        break;
      case 'assertion':
        writeAssertion(context, entry);
    }
  }
}

/** A failure ends the pass at once, so one that came before its look-ups had arrived would stop them arriving. */
function writeAssertion(context: Context, { test, message }: AssertionEntry): void {
  const { out } = context;
  out.add({ kind: 'heading', text: ASSERTION_HEADING });
  const failure: Node = { kind: 'when', test, then: { kind: 'absent' }, otherwise: message };
  whenArrived(context, 'an assertion', [failure], (lowering) =>
    out.if(negated(lowering.within('holds').lower(test)), () =>
      out.print(apply('fail', lowering.within('message').lower(message))),
    ),
  );
}
