import { freeRefs } from '../../expr/inspect';
import { literal, type Node } from '../../expr/node';
import { scalar } from '../../expr/template/scalars';
import { writeField } from '../../expr/template/yaml';
import { apply, code, negated, select } from '../../go-template/tree';
import type { CustomCondition } from '../model';
import { type Context, PASS, UNIT } from './context';
import { VERDICT } from './templates/verdict';
import { KEEP_STATUS } from './templates/waiting';
import { isWaiting, switchedSource, whenArrived } from './waiting';

/** Writes the XR's own documents: its status, whether something holds it back, and its conditions. */
export function writeVerdict(context: Context): void {
  const { out, model } = context;
  out.add({ kind: 'heading', text: `xr: ${model.kind.kind}` });
  for (const line of ['---', `apiVersion: ${model.kind.apiVersion}`, `kind: ${model.kind.kind}`, 'status:'])
    out.line(0, line);
  for (const [key, value] of model.status) {
    // An optional field goes with a resource that is switched off.
    const mayGo = !model.contract.includes(key) && freeRefs(value).some((ref) => switchedSource(ref) !== undefined);
    whenArrived(
      context,
      `status.${key}`,
      [value],
      (lowering) => writeField(lowering, key, value, { indent: 2 }),
      () => out.if(mayGo ? negated(select(UNIT, 'off')) : code(true), () => context.call(KEEP_STATUS, UNIT)),
    );
  }
  context.call(VERDICT, PASS);
  for (const condition of model.conditions) writeCondition(context, condition);
}

function writeCondition(context: Context, { type, status, reason, message }: CustomCondition): void {
  const { out } = context;
  const text: Node = { kind: 'when', test: status, then: literal('True'), otherwise: literal('False') };
  const awaited = apply('print', 'waits for ', apply('join', ', ', apply('uniq', isWaiting(UNIT))));
  out.line(0, '- type: ', scalar(type));
  whenArrived(
    context,
    type,
    [status, reason, message],
    (lowering) => {
      for (const [key, value] of Object.entries({ status: text, reason, message }))
        writeField(lowering, key, value, { indent: 2 });
    },
    () => {
      out.line(2, 'status: Unknown');
      out.line(2, 'reason: Waiting');
      out.line(2, 'message: ', apply('toJson', awaited));
    },
  );
}
