import { apply, type Code, code, isNil, isNotNil, negated } from '../../go-template/tree';
import { describe } from '../inspect';
import { argument, type LogicFn, type Ref } from '../node';
import { type CelForm, direct, type FunctionDescription, templateOnly, operator, type ToTemplate } from './description';

/** `and` and `or` stop early, and so must the statements that their later arguments need. */
const shortCircuit =
  (name: 'and' | 'or'): ToTemplate =>
  (lowering, { args }) => {
    const { out } = lowering;
    let sofar: Code[] = [];
    for (const arg of args) {
      let value = code(null);
      const statements = out.capture(() => (value = lowering.lower(arg)));
      if (statements.length === 0 || sofar.length === 0) {
        out.add(...statements);
        sofar.push(value);
        continue;
      }
      const result = lowering.declare(apply(name, ...sofar));
      out.if(name === 'and' ? result : negated(result), () => {
        out.add(...statements);
        out.assign(result, value);
      });
      sofar = [result];
    }
    return sofar.length === 0 ? code(name === 'and') : apply(name, ...sofar);
  };

/** sprig's dig takes a null for a value. The API server leaves none in an XR, unless its schema allows that. */
function isNeverNull({ root, path, shape }: Ref): boolean {
  const list = root.kind === 'item' && typeof root.list !== 'string' ? root.list : undefined;
  const isOfXr = root.kind === 'xr' || (list?.kind === 'ref' && isNeverNull(list));
  return isOfXr && path.length > 0 && shape !== undefined && !shape.nullable;
}

const conjunction: CelForm = { isCompound: true, print: (cel, call) => cel.conjunction(call) };

export const LOGIC_FUNCTIONS: Readonly<Record<LogicFn, FunctionDescription>> = {
  eq: {
    result: 'boolean',
    isTotal: false,
    template(lowering, { args }) {
      // Go's eq fails on lists, maps and mixed types, and JSON has none of those troubles.
      const shapes = args.map((arg) => lowering.shapeOf(arg));
      const types = shapes.flatMap((shape) => shape?.type ?? []);
      const isPlain =
        types.every((type) => type === types[0]) &&
        (types[0] === 'integer' ? types.length === 2 : types[0] === 'string' || types[0] === 'boolean') &&
        !shapes.some((shape) => shape !== undefined && shape.type === undefined);
      const values = args.map((arg) => lowering.lower(arg));
      return apply('eq', ...(isPlain ? values : values.map((value) => apply('toJson', value))));
    },
    cel: conjunction,
  },
  and: { result: 'boolean', isTotal: false, template: shortCircuit('and'), cel: conjunction },
  or: {
    result: 'boolean',
    isTotal: false,
    template: shortCircuit('or'),
    cel: {
      isCompound: true,
      print: (cel, call) =>
        call.args.length === 1 ? cel.print(argument(call, 0)) : operator('||').print(cel, call) || 'false',
    },
  },
  not: {
    result: 'boolean',
    isTotal: false,
    template: direct('not'),
    cel: { isCompound: false, print: (cel, call) => `!${cel.operand(argument(call, 0))}` },
  },
  isPresent: {
    result: 'boolean',
    isTotal: true,
    template: (lowering, call) => isNotNil(lowering.lower(argument(call, 0))),
    cel: conjunction,
  },
  kindOf: { result: 'string', isTotal: false, template: direct('kindOf'), cel: 'none' },
  orElse: {
    result: 'varies',
    isTotal: true,
    template(lowering, call) {
      const [value, otherwise] = [argument(call, 0), argument(call, 1)];
      // sprig's default replaces 0, false and "" too, which is harmless only if that is the fallback.
      const isZero = otherwise.kind === 'literal' && !otherwise.value;
      if (isZero && lowering.shapeOf(value)?.type === lowering.shapeOf(otherwise)?.type) {
        return apply('default', otherwise.value, lowering.lower(value));
      }
      if (lowering.isTotal(otherwise)) {
        if (value.kind === 'ref' && isNeverNull(value)) {
          return apply('dig', ...value.path, lowering.lower(otherwise), lowering.lower({ ...value, path: [] }));
        }
        const given = lowering.once(value);
        return apply('ternary', given, lowering.lower(otherwise), isNotNil(given));
      }
      const result = lowering.declare(lowering.lower(value));
      lowering.out.if(isNil(result), () => lowering.out.assign(result, lowering.lower(otherwise)));
      return result;
    },
    cel: {
      isCompound: false,
      print: (cel, call) => cel.orElse(argument(call, 0), cel.orElse(argument(call, 1), 'null')),
    },
  },
  // Whatever holds it waits until the value is there, so by now it is.
  waitFor: templateOnly('varies', (lowering, call) => lowering.lower(argument(call, 0))),
  require: {
    result: 'varies',
    isTotal: false,
    template(lowering, call) {
      const value = lowering.once(argument(call, 0));
      lowering.failIf(isNil(value), '%s is absent. Give it a fallback with orElse().', describe(argument(call, 0)));
      return value;
    },
    cel: { isCompound: false, print: (cel, call) => cel.operand(argument(call, 0)) },
  },
};
