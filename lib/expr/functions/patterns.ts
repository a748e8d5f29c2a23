import { apply } from '../../go-template/tree';
import { argument, literalNumber, literalText, type PatternFn } from '../node';
import { type FunctionDescription, templateOnly, subjectLast } from './description';

/** A pattern that matches the whole of any text in which this one is found, and has the same groups. */
export const spanning = (pattern: string) => `\\A(?s:.*?)(?:${pattern})(?s:.*)`;

export const PATTERN_FUNCTIONS: Readonly<Record<PatternFn, FunctionDescription>> = {
  regexTest: {
    result: 'boolean',
    isTotal: false,
    template: subjectLast('regexMatch'),
    cel: {
      isCompound: false,
      print: (cel, call) => `${cel.operand(argument(call, 0))}.matches(${cel.print(argument(call, 1))})`,
    },
  },
  regexFind: templateOnly('string', (lowering, call) => {
    const text = lowering.once(argument(call, 0));
    const [pattern = '', group = 0] = [literalText(call.args[1]), literalNumber(call.args[2])];
    // sprig finds "" where there is no match, and gives a group only in a replacement.
    const found =
      group === 0
        ? apply('regexFind', pattern, text)
        : apply('regexReplaceAll', spanning(pattern), text, `\${${group}}`);
    const result = lowering.declare(null);
    lowering.out.if(apply('regexMatch', pattern, text), () => lowering.out.assign(result, found));
    return result;
  }),
  regexReplace: templateOnly('string', (lowering, call) => {
    const [text, pattern, replacement] = [argument(call, 0), argument(call, 1), argument(call, 2)];
    const replace = replacement.kind === 'literal' ? 'regexReplaceAll' : 'regexReplaceAllLiteral';
    return apply(replace, ...[pattern, text, replacement].map((arg) => lowering.lower(arg)));
  }),
};
