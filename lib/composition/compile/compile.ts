import { RENDERED_GENERATION } from '../../schema/ready-guard';
import { apply, negated } from '../../expr/go-template/syntax';
import { ref } from '../../expr/node';
import { allEntries, type AssertionEntry, type Entry, type Model } from '../model';
import { Context, print } from './context';
import { printLookUp } from './look-up';
import { printCollect, printLoop } from './loop';
import { checkChains, checkReads, inOrder } from './order';
import { ResourcePrinter } from './resource';
import { printConditions, printStatus } from './verdict';
import { whenArrived } from './waiting';

/** Turns a composition into the text of a Go template. */
export function compile(written: Model): string {
  // `crossplane composition render` gives an XR no generation.
  const generation = ref(written.xr, ['metadata', 'generation'], 'optional');
  const model = { ...written, status: new Map([...written.status, [RENDERED_GENERATION, generation]]) };
  checkReads(model);
  const context = new Context(model);
  const { out } = context;
  const entries = allEntries(model.entries);
  for (const entry of entries) context.declare(entry);

  out.action('$xr := .observed.composite.resource');
  out.action('$observed := .observed.resources | default dict');
  if (entries.some((entry) => entry.type === 'lookUp')) out.action('$fetched := .requiredResources | default dict');
  out.action('$problems := dict "waiting" list "unready" list');
  printEntries(context, model.entries);
  checkChains(model);
  printStatus(context);
  printConditions(context);

  for (const [name, text] of [...context.definitions].sort(([a], [b]) => (a < b ? -1 : 1))) {
    out.text('');
    out.text(`{{- define ${JSON.stringify(name)} }}`);
    // Output must start its line, so only actions are indented.
    out.text(text.replace(/^(?= |\{\{-)/gm, '  '));
    out.text('{{- end }}');
  }
  return `${out.lines.join('\n')}\n`;
}

function printEntries(context: Context, entries: readonly Entry[]): void {
  for (const entry of inOrder(entries)) {
    switch (entry.type) {
      case 'resource':
        new ResourcePrinter(context, entry).print();
        break;
      case 'lookUp':
        printLookUp(context, entry);
        break;
      case 'loop':
        printLoop(context, entry, () => printEntries(context, entry.entries));
        break;
      case 'collect':
        printCollect(context, entry);
        break;
      case 'assertion':
        printAssertion(context, entry);
    }
  }
}

/** A failure ends the pass at once, so one that came before its look-ups had arrived would stop them arriving. */
function printAssertion(context: Context, { test, message }: AssertionEntry): void {
  const { out } = context;
  out.heading('assertion');
  const failure = { kind: 'when', test, then: { kind: 'absent' }, otherwise: message } as const;
  whenArrived(context, { label: 'an assertion', trees: [failure] }, (around) =>
    out.block([
      `if ${negated(print(around, test, 'holds'))}`,
      () => out.action(apply('fail', print(around, message, 'message'))),
    ]),
  );
}
