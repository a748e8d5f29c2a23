import { textOf } from '../../go-template/print-code';
import { quote } from '../../go-template/quote';
import { apply, type Code } from '../../go-template/tree';
import { absenceOf } from '../inspect';
import type { Node } from '../node';
import type { ExpressionLowering } from './lowering';
import { scalar } from './scalars';

type Parts = (string | Code)[];

const LONGEST = 145;

/** A small map or list, on one line. Anything else has no such form. */
export function flowOf(lowering: ExpressionLowering, node: Node): Parts | undefined {
  if (!isSimple(lowering, node, 3)) return undefined;
  let parts: Parts = [];
  const statements = lowering.out.capture(() => (parts = partsOf(lowering.within(lowering.hint), node)));
  const length = parts.reduce(
    (sum, part) => sum + (typeof part === 'string' ? part : `{{ ${textOf(part)} }}`).length,
    0,
  );
  return statements.length === 0 && length <= LONGEST ? parts : undefined;
}

function isSimple(lowering: ExpressionLowering, node: Node, depth: number): boolean {
  if (node.kind === 'list') return node.items.every((item) => isSimple(lowering, item, depth) && item.kind !== 'list');
  if (node.kind === 'object') {
    return depth > 0 && [...node.fields.values()].every((value) => isSimple(lowering, value, depth - 1));
  }
  if (node.kind === 'literal') return !String(node.value).includes('\n');
  return node.kind === 'absent' || (absenceOf(node) === 'never' && lowering.isTotal(node));
}

function partsOf(lowering: ExpressionLowering, node: Node): Parts {
  const listed = (open: string, items: Parts[], close: string) =>
    items.length === 0
      ? [open.trim() + close.trim()]
      : [open, ...items.flatMap((item) => [', ', ...item]).slice(1), close];
  if (node.kind === 'literal') return [typeof node.value === 'string' ? text(node.value) : String(node.value)];
  if (node.kind === 'list') {
    return listed(
      '[',
      node.items.flatMap((item) => (item.kind === 'absent' ? [] : [partsOf(lowering, item)])),
      ']',
    );
  }
  if (node.kind !== 'object') return [apply('toJson', lowering.lower(node))];
  const fields = [...node.fields].filter(([, value]) => value.kind !== 'absent');
  return listed(
    '{ ',
    fields.map(([key, value]) => [text(key), ': ', ...partsOf(lowering, value)]),
    ' }',
  );
}

/** Between brackets, the function's YAML reader takes no colon in plain text. */
function text(value: string): string | Code {
  const plain = scalar(value);
  return plain === value && value.includes(':') ? quote(value) : plain;
}
