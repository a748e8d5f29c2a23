import fc from 'fast-check';
import { parseTemplate } from '../../lib/go-template/engine';
import { printTemplate } from '../../lib/go-template/print';
import { simplify } from '../../lib/go-template/simplify';
import { apply, code, isNil, isNotNil, negated, select, variable } from '../../lib/go-template/tree';

const [a, b] = [variable('$a'), variable('$b')];
const say = (value): any => ({ kind: 'print', code: code(value) });
const when = (test, then, otherwise: any[] = []): any => ({ kind: 'if', test, then, otherwise });
const simplified = (...statements) => printTemplate(simplify(statements));

test('a known test is dropped, in either arm', () => {
  const inner = when(isNil(a), [say('none')], [say('some')]);
  expect(simplified(when(isNotNil(a), [inner], [inner]))).toBe('{{- if ne $a nil }}some\n{{- else }}none{{ end }}');
});

test('a test is not known once its variable may have changed', () => {
  const change = { kind: 'template', name: 'await', argument: apply('list', a, 'x') };
  const test = select(a, 'missing');
  expect(simplified(when(negated(test), [change, when(test, [say('late')])]))).toContain('if $a.missing');
});

test('nested tests are joined, and an empty arm is turned round', () => {
  expect(simplified(when(a, [when(apply('lt', b, 1), [], [say('yes')])]))).toBe(
    '{{- if and $a (ge $b 1) }}yes{{ end }}',
  );
});

test('simplifying never changes what a template prints', () => {
  const name = fc.constantFrom(a, b);
  const { statements } = fc.letrec((tie) => ({
    value: fc.oneof(
      { depthSize: 'small', maxDepth: 3 },
      fc.oneof(name, name.map(isNil), name.map(isNotNil), fc.constantFrom(true, false, 'x', '').map(code)),
      tie('value').map(negated as any),
      fc
        .tuple(fc.constantFrom('and', 'or'), fc.array(tie('value'), { minLength: 1, maxLength: 3 }))
        .map(([fn, args]: any) => apply(fn, ...args)),
      fc.tuple(tie('value'), tie('value'), tie('value')).map(([x, y, z]: any) => apply('ternary', x, y, negated(z))),
    ),
    statements: fc.array(
      fc.oneof(
        { maxDepth: 3 },
        tie('value').map((value: any) => say(apply('toJson', value))),
        fc.tuple(name, tie('value')).map(([target, value]) => ({ kind: 'assign', variable: target, value })),
        fc.tuple(tie('value'), tie('statements'), tie('statements')).map(([test, x, y]: any) => when(test, x, y)),
      ),
      { maxLength: 3 },
    ),
  }));
  const given = fc.constantFrom(true, false, 'text', '', undefined);
  const run = (body, data) =>
    parseTemplate(`{{- $a := .a }}{{ $b := .b }}\n${printTemplate(body)}{{- "" }}`).render(data, {
      random: () => 0,
    } as any);
  fc.assert(
    fc.property(statements, given, given, (body: any, first, second) => {
      const data = JSON.parse(JSON.stringify({ a: first, b: second }));
      expect(run(simplify(body), data)).toBe(run(body, data));
    }),
    { seed: 1, numRuns: 400 },
  );
});
