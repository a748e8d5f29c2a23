import { apply, type Code, code, negated } from '../../go-template/tree';
import { describe } from '../inspect';
import { argument, type TextFn } from '../node';
import { checkedCount } from './arguments';
import { direct, type FunctionDescription, templateOnly, subjectLast, type ToTemplate } from './description';
import { FIT_NAME, HASHED_NAME } from './name-templates';
import { sliced } from './positions';

export const LONGEST_PADDING = 1000;

const text = (template: ToTemplate) => templateOnly('string', template);

// Go's len and sprig's substr count bytes.
const characters = (value: Code) => apply('splitList', '', value);

const padding = (side: 'start' | 'end') =>
  text((lowering, call) => {
    const value = lowering.once(argument(call, 0));
    const length = checkedCount(lowering, argument(call, 1), `${call.fn}() takes a length`, LONGEST_PADDING);
    const lacking = apply('int', apply('max', 0, apply('sub', length, apply('len', characters(value)))));
    const filling = apply('repeat', lacking, lowering.lower(argument(call, 2)));
    return side === 'start' ? apply('print', filling, value) : apply('print', value, filling);
  });

const test = (sprig: string, method: string): FunctionDescription => ({
  result: 'boolean',
  isTotal: false,
  template: subjectLast(sprig),
  cel: {
    isCompound: false,
    print: (cel, call) => `${cel.operand(argument(call, 0))}.${method}(${cel.print(argument(call, 1))})`,
  },
});

export const TEXT_FUNCTIONS: Readonly<Record<TextFn, FunctionDescription>> = {
  format: {
    result: 'string',
    isTotal: true,
    template(lowering, { args }) {
      const computed = args.filter((arg) => arg.kind !== 'literal');
      const escape = (part: string) => (computed.length === 0 ? part : part.replaceAll('%', '%%'));
      const format = args.map((arg) => (arg.kind === 'literal' ? escape(String(arg.value)) : '%v')).join('');
      // Go prints a large fraction with an exponent; JSON does not.
      const values = computed.map((arg) =>
        lowering.shapeOf(arg)?.type === 'number' ? apply('toJson', lowering.lower(arg)) : lowering.lower(arg),
      );
      if (values.length === 0) return code(format);
      return args.length === 1 ? apply('print', ...values) : apply('printf', format, ...values);
    },
    cel: 'none',
  },
  join: text(subjectLast('join')),
  split: templateOnly('array', subjectLast('splitList')),
  lower: text(direct('lower')),
  upper: text(direct('upper')),
  replace: text(subjectLast('replace')),
  trim: text(direct('trim')),
  trimPrefix: text(subjectLast('trimPrefix')),
  trimSuffix: text(subjectLast('trimSuffix')),
  // sprig's trunc counts bytes.
  truncate: text((lowering, call) =>
    apply('printf', `%.${describe(argument(call, 1))}s`, lowering.lower(argument(call, 0))),
  ),
  sliceText: text((lowering, call) =>
    apply('join', '', sliced(lowering, lowering.declare(characters(lowering.lower(argument(call, 0)))), call)),
  ),
  padStart: padding('start'),
  padEnd: padding('end'),
  sha256: text(direct('sha256sum')),
  base64: text(direct('b64enc')),
  fromBase64: text((lowering, call) => {
    // b64dec returns its error as the value.
    const decoded = lowering.declare(direct('b64dec')(lowering, call));
    const failed = apply('hasPrefix', 'illegal base64 data at input byte ', decoded);
    lowering.failIf(failed, '%s is not base64.', describe(argument(call, 0)));
    return decoded;
  }),
  startsWith: test('hasPrefix', 'startsWith'),
  endsWith: test('hasSuffix', 'endsWith'),
  contains: test('contains', 'contains'),
  fitName: text((lowering, { args }) => lowering.include(FIT_NAME, ...args.map((arg) => lowering.lower(arg)))),
  hashedName: text((lowering, { args }) => lowering.include(HASHED_NAME, ...args.map((arg) => lowering.lower(arg)))),
  toInt: {
    result: 'integer',
    isTotal: false,
    template(lowering, call) {
      const digits = lowering.once(argument(call, 0));
      const isInteger = apply('regexMatch', '^-?[0-9]{1,15}$', digits);
      lowering.failIf(negated(isInteger), '%s is not a whole number.', describe(argument(call, 0)));
      return apply('atoi', digits);
    },
    cel: 'none',
  },
};
