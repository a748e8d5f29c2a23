import { FUNCTIONS } from './functions';
import { children } from './inspect';
import { argument, type Call, type Node, type Shape } from './node';

/** As much as is known at synth of a value's type. */
export function shapeOf(node: Node): Shape | undefined {
  switch (node.kind) {
    case 'literal':
      return { type: Number.isInteger(node.value) ? 'integer' : typeof node.value };
    case 'list':
      return { type: 'array' };
    case 'object':
      return { type: 'object' };
    case 'ref':
      return node.shape;
    case 'call':
      return node.shape ?? resultOf(node);
    case 'each':
      if (node.op === 'filter') return shapeOf(node.list);
      if (node.op === 'find') return shapeOf(node.list)?.items;
      return { type: { map: 'array', toMap: 'object', some: 'boolean', every: 'boolean' }[node.op] };
    case 'when':
    case 'match': {
      const arms = children(node).filter((arm, index) => index > 0 && arm.kind !== 'absent');
      const types = new Set(arms.map((arm) => shapeOf(arm)?.type));
      return types.size === 1 ? { type: [...types][0] } : undefined;
    }
    case 'absent':
    case 'invalid':
      return undefined;
  }
}

function resultOf(call: Call): Shape | undefined {
  if (call.fn === 'require') return shapeOf(argument(call, 0));
  const { result } = FUNCTIONS[call.fn];
  return result === 'varies' ? undefined : { type: result };
}
