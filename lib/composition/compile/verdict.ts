import { apply, quote, select } from '../../expr/go-template/syntax';
import { printField } from '../../expr/go-template/yaml';
import { freeRefs } from '../../expr/inspect';
import { literal, type Node } from '../../expr/node';
import { WORKING } from '../../readiness/kinds/composite';
import { META_API, READY } from '../annotations';
import type { CustomCondition } from '../model';
import type { Context } from './context';
import { switchedSource, whenArrived } from './waiting';

const MOST_PROBLEMS = 10;

/** Prints the XR's own document: its status, and whether something holds it back. */
export function printStatus(context: Context): void {
  const { out, model } = context;
  out.heading('the XR');
  for (const line of ['---', `apiVersion: ${model.kind.apiVersion}`, `kind: ${model.kind.kind}`]) out.text(line);
  if (model.status.size > 0) out.text('status:');
  out.at(2, () => {
    for (const [key, value] of model.status) {
      const last = select('$xr.status', [key]);
      const wait = () => {
        context.call('report', '$unit', '$problems');
        out.block([
          `if ${apply('ne', last, 'nil')}`,
          () => out.text(`  {{ ${quote(key)} | toJson }}: {{ ${last} | toJson }}`),
        ]);
      };
      // An optional field goes with a resource that is switched off.
      const mayGo = !model.contract.includes(key) && freeRefs(value).some((ref) => switchedSource(ref) !== undefined);
      whenArrived(
        context,
        { label: `status.${key}`, trees: [value] },
        (around) => printField(around, key, value, 2),
        mayGo ? () => out.block(['if not $unit.off', wait]) : wait,
      );
    }
  });
  // Crossplane counts only the resources that were rendered. Where that is the whole story, it is left to name them.
  out.block([
    'if or $problems.waiting $problems.lookUps',
    () => ['metadata:', '  annotations:', `    ${READY}: "False"`].forEach((line) => out.text(line)),
  ]);
}

export function printConditions(context: Context): void {
  const { out } = context;
  const lines = (...texts: string[]) => texts.forEach((text) => out.text(text));
  out.heading('conditions');
  out.action('$messages := concat $problems.unready $problems.waiting');
  out.block([
    `if gt (len $messages) ${MOST_PROBLEMS}`,
    () =>
      out.action(
        `$messages = append (slice $messages 0 ${MOST_PROBLEMS}) (printf "and %d more" (sub (len $messages) ${MOST_PROBLEMS}))`,
      ),
  ]);
  lines('---', `apiVersion: ${META_API}`, 'kind: ClaimConditions', 'conditions:', `  - type: ${WORKING}`);
  out.at(4, () => {
    out.block(
      [
        'if $messages',
        () =>
          lines(
            '    status: "False"',
            '    reason: {{ if $problems.waiting }}Waiting{{ else }}Unready{{ end }}',
            '    message: {{ join "; " $messages | toJson }}',
          ),
      ],
      ['else', () => lines('    status: "True"', '    reason: Available')],
    );
    for (const condition of context.model.conditions) printCondition(context, condition);
  });
}

function printCondition(context: Context, { type, status, reason, message }: CustomCondition): void {
  const { out } = context;
  const text: Node = { kind: 'when', test: status, then: literal('True'), otherwise: literal('False') };
  out.text(`  - type: ${quote(type)}`);
  whenArrived(
    context,
    { label: type, trees: [status, reason, message] },
    (around) =>
      Object.entries({ status: text, reason, message }).forEach(([key, value]) => printField(around, key, value, 4)),
    () =>
      [
        'status: Unknown',
        'reason: Waiting',
        'message: {{ join ", " (uniq $unit.missing) | print "waits for " | toJson }}',
      ].forEach((line) => out.text(`    ${line}`)),
  );
}
