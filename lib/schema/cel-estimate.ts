import { own } from '../kubernetes/values';
import { wireFieldName } from './cel-names';
import { celTypeOf, mostElements } from './cel-sizes';
import { callOf, childrenOf, isBoolean, optionalSelect, textOf, type CelExpr } from './cel-syntax';
import { type OpenApiSchema, valuesOf } from './openapi';

/**
 * What the API server's compiler works out about an expression. Where we cannot tell, the type is `dyn` and the numbers
 * are low, so that nothing is refused here that it would accept.
 */
export interface Estimate {
  readonly type: string;
  readonly cost: number;
  /** The most bytes, items or entries. */
  readonly size: number;
  /** For a part of `self` or `oldSelf`. */
  readonly schema?: OpenApiSchema;
}

/** An expression that the API server's type checker refuses. */
export class CelTypeError extends Error {}

type Scope = Readonly<Record<string, Estimate>>;

const unknown: Estimate = { type: 'dyn', cost: 0, size: 0 };

export function valueOf(schema: OpenApiSchema | undefined): Estimate {
  return schema ? { type: celTypeOf(schema) ?? 'dyn', cost: 0, size: mostElements(schema), schema } : unknown;
}

const constants: Readonly<Record<string, string>> = {
  boolValue: 'bool',
  doubleValue: 'double',
  int64Value: 'int',
  stringValue: 'string',
};

/** Infinity stands for Go's saturated maximum, and that times zero is zero. */
export const times = (a: number, b: number): number => (a === 0 || b === 0 ? 0 : a * b);

export function estimate(expr: CelExpr | undefined, scope: Scope): Estimate {
  const node = expr?.exprKind;
  if (!expr || !node) return unknown;
  switch (node.case) {
    case 'constExpr': {
      const type = constants[node.value.constantKind.case ?? ''] ?? 'dyn';
      return { type, cost: 0, size: textOf(expr)?.length ?? 1 };
    }
    case 'identExpr':
      return { ...(own(scope, node.value.name) ?? unknown), cost: 1 };
    case 'selectExpr': {
      const operand = estimate(node.value.operand, scope);
      const field = select(operand, node.value.field);
      if (node.value.testOnly) return { type: 'bool', cost: operand.cost, size: 1 };
      return { ...field, cost: operand.cost + (operand.type === 'dyn' ? 0 : 1) };
    }
    case 'comprehensionExpr': {
      const { iterRange, iterVar, accuVar, accuInit, loopCondition, loopStep } = node.value;
      const range = estimate(iterRange, scope);
      if (!['list', 'map', 'dyn'].includes(range.type))
        throw new CelTypeError(`loops over a value of type ${range.type}`);
      const item = range.type === 'map' ? { ...unknown, type: 'string' } : valueOf(range.schema?.items);
      const inner = { ...scope, [iterVar]: item, [accuVar]: unknown };
      const pass = estimate(loopCondition, inner).cost + estimate(loopStep, inner).cost;
      const cost = range.cost + times(range.size, pass);
      return accuInit?.exprKind.case === 'listExpr'
        ? { type: 'list', cost, size: range.size }
        : { type: 'bool', cost, size: 1 };
    }
    case 'callExpr': {
      const { name = '', operands = [] } = callOf(expr) ?? {};
      const values = operands.map((operand) => estimate(operand, scope));
      if (name === optionalSelect) select(values[0] ?? unknown, textOf(operands[1]) ?? '');
      const { type = isBoolean(expr) ? 'bool' : 'dyn', cost = 1, size = 0, schema } = call(name, values);
      const costs = values.map((value) => value.cost);
      // Only one branch of a conditional runs.
      const run = name === '_?_:_' ? [costs[0] ?? 0, Math.max(...costs.slice(1))] : costs;
      return { type, size, schema, cost: run.reduce((sum, one) => sum + one, cost) };
    }
    case 'listExpr':
    case 'structExpr':
    case undefined: {
      const parts = childrenOf(expr).map((child) => estimate(child, scope));
      const cost = parts.reduce((sum, part) => sum + part.cost, 10);
      return node.case === 'listExpr' ? { type: 'list', cost, size: parts.length } : { ...unknown, cost };
    }
  }
}

function select({ type, schema }: Estimate, name: string): Estimate {
  if (type === 'dyn' || type === 'map') return valueOf(valuesOf(schema));
  if (type !== 'object') throw new CelTypeError(`reads .${name} of a value of type ${type}, which has no fields`);
  if (schema?.['x-kubernetes-embedded-resource'] && ['apiVersion', 'kind', 'metadata'].includes(name)) return unknown;
  const field = own(schema?.properties, wireFieldName(name));
  if (field && celTypeOf(field)) return valueOf(field);
  if (field) throw new CelTypeError(`reads .${name}, a free-form value that CEL cannot see. Give it a type`);
  const known = Object.keys(schema?.properties ?? {}).join(', ') || 'none';
  throw new CelTypeError(`reads .${name}, and there is no such field. The fields there are: ${known}`);
}

const scan = (size: number) => Math.ceil(size / 10);
const numeric = ['int', 'double'];

/** A call's own cost and its result, by the API server's price list. */
function call(name: string, [a = unknown, b = unknown, c = unknown]: readonly Estimate[]): Partial<Estimate> {
  const demandSameType = (mixesNumbers: boolean) => {
    const types = [a.type, b.type];
    const fine = types.includes('dyn') || a.type === b.type || types.some((type) => /timestamp|duration/.test(type));
    if (fine || (mixesNumbers && types.every((type) => numeric.includes(type)))) return;
    const operator = name.replaceAll('_', '');
    throw new CelTypeError(
      `applies ${operator} to the types ${a.type} and ${b.type}. Convert one, as with ${a.type}()`,
    );
  };
  switch (name) {
    case '_&&_':
    case '_||_':
    case '!_': {
      const other = [a, b].find(({ type }) => type !== 'bool' && type !== 'dyn');
      if (other) throw new CelTypeError(`uses a value of type ${other.type} as a condition. Compare it, or use has()`);
      return { cost: name === '!_' ? 1 : 0 };
    }
    case '_?_:_':
      return {
        type: b.type === c.type && b.type !== 'object' ? b.type : 'dyn',
        cost: 0,
        size: Math.max(b.size, c.size),
      };
    case '_==_':
    case '_!=_':
      demandSameType(false);
      return { cost: scan(Math.min(a.size, b.size)) };
    case '_<_':
    case '_<=_':
    case '_>_':
    case '_>=_':
      demandSameType(true);
      return { cost: a.type === 'string' ? scan(Math.min(a.size, b.size)) : 1 };
    case '_+_':
      demandSameType(false);
      if (a.type === 'string') return { type: 'string', cost: scan(a.size + b.size), size: a.size + b.size };
      return numeric.includes(a.type) ? { type: a.type, size: 1 } : {};
    case '_[_]':
      return { ...valueOf(a.schema?.items ?? valuesOf(a.schema)), cost: 1 };
    case '@in':
      return { cost: b.type === 'list' ? b.size : 1 };
    case 'size':
    case 'int':
      return { type: 'int', size: 1 };
    case 'string':
      // The compiler puts no bound on the length of these two results.
      return { type: 'string', size: numeric.includes(a.type) ? Infinity : a.size };
    case 'orValue':
      return b.type === 'string' ? { type: 'string', size: Infinity } : {};
    case 'matches':
    case 'find':
    case 'findAll':
      return { cost: times(scan(a.size + 1), Math.ceil(b.size / 4)) };
    case 'contains':
      return { cost: times(scan(a.size), scan(b.size)) };
    case 'startsWith':
    case 'endsWith':
      return { cost: scan(b.size) };
    case 'lowerAscii':
    case 'upperAscii':
    case 'substring':
    case 'trim':
      return { type: 'string', cost: scan(a.size), size: a.size };
    case 'replace':
      return { type: 'string', cost: scan(2 * a.size) };
    case 'split':
      return { type: 'list', cost: scan(2 * a.size), size: c === unknown ? a.size : 0 };
    case 'isSorted':
    case 'sum':
    case 'min':
    case 'max':
      return { cost: times(a.size, 1 + (a.schema?.items?.type === 'string' ? scan(mostElements(a.schema.items)) : 0)) };
    case 'quantity':
    case 'isQuantity':
    case 'semver':
    case 'isSemver':
    case 'url':
    case 'cidr':
    case 'isCIDR':
    case 'isIP':
      return { cost: scan(a.size) };
    default:
      return {};
  }
}
