import { apply } from '../../go-template/tree';
import { describe } from '../inspect';
import { argument, type NumberFn } from '../node';
import { direct, type FunctionDescription, operator, type ToTemplate } from './description';

const arithmetic = (template: ToTemplate, symbol?: string): FunctionDescription => ({
  result: 'integer',
  isTotal: false,
  template,
  cel: symbol === undefined ? 'none' : operator(symbol),
});

const division =
  (name: string): ToTemplate =>
  (lowering, call) => {
    const dividend = lowering.lower(argument(call, 0));
    const divisor = lowering.once(argument(call, 1));
    if (divisor.kind !== 'constant') {
      const isZero = apply('eq', apply('int64', divisor), 0);
      lowering.failIf(isZero, 'cannot divide by %s, which is 0.', describe(argument(call, 1)));
    }
    return apply(name, dividend, divisor);
  };

const ordering = (name: string, symbol: string): FunctionDescription => ({
  result: 'boolean',
  isTotal: false,
  template(lowering, { args }) {
    // Go refuses to compare an integer with a float.
    const areIntegers = args.every((arg) => lowering.shapeOf(arg)?.type === 'integer');
    const values = args.map((arg) => lowering.lower(arg));
    return apply(name, ...(areIntegers ? values : values.map((value) => apply('float64', value))));
  },
  cel: operator(symbol),
});

export const NUMBER_FUNCTIONS: Readonly<Record<NumberFn, FunctionDescription>> = {
  add: arithmetic(direct('add'), '+'),
  subtract: arithmetic(direct('sub'), '-'),
  multiply: arithmetic(direct('mul'), '*'),
  divide: arithmetic(division('div'), '/'),
  modulo: arithmetic(division('mod'), '%'),
  min: arithmetic(direct('min')),
  max: arithmetic(direct('max')),
  lt: ordering('lt', '<'),
  lte: ordering('le', '<='),
  gt: ordering('gt', '>'),
  gte: ordering('ge', '>='),
  // Kubernetes writes times in UTC, so their texts sort as they do.
  notBefore: { result: 'boolean', isTotal: false, template: direct('ge'), cel: operator('>=') },
};
