import fc from 'fast-check';
import { InputError } from '../../lib/manifests/input-error';
import { printYaml } from '../../lib/manifests/print';
import { parseYaml } from '../../lib/manifests/yaml';
import { SCALARS } from './scalar-cases';

describe('parseYaml', () => {
  test.each(SCALARS)('reads %j as kubectl does', (text, value) => {
    expect(parseYaml(`value: ${text}\n`)).toEqual([{ value }]);
  });

  test('keeps quoted and block scalars as text', () => {
    expect(parseYaml(`a: "no"\n'on': '010'\nc: |-\n  1e3\n`)).toEqual([{ a: 'no', on: '010', c: '1e3' }]);
  });

  test('drops empty documents, and splits only at the start of a line', () => {
    const text = '---\n# nothing\n--- # one\na: |\n  ---\n---\n---\nnull\n---\nb: 2\n...\n---';
    expect(parseYaml(text)).toEqual([{ a: '---\n' }, { b: 2 }]);
  });

  test('reads JSON objects that follow each other, and flow-style YAML', () => {
    expect(parseYaml('{"a": "}\\"\\/"}\n{\n\t"b": 2\n}')).toEqual([{ a: '}"/' }, { b: 2 }]);
    expect(parseYaml('{a: yes}\n---\n{"b": 2}')).toEqual([{ a: true }, { b: 2 }]);
  });

  test('gives each alias a copy of its own', () => {
    const [{ a, b }] = parseYaml('a: &x {k: 1}\nb: *x\n') as any;
    expect(b).toEqual({ k: 1 });
    expect(b).not.toBe(a);
  });

  test('keeps __proto__ as a field', () => {
    const [document] = parseYaml('<<: {a: 1}\n__proto__: {b: 2}\n');
    expect(JSON.stringify(document)).toBe('{"a":1,"__proto__":{"b":2}}');
  });

  test('takes what only looks like a refused escape or key', () => {
    expect(parseYaml(`a: "\\\\/"\nb: x\\/y\n"null": '\\/'\n`)).toEqual([{ a: '\\/', b: 'x\\/y', null: '\\/' }]);
  });

  const laughs = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`).join('\n');

  test.each(
    [
      ['a: 1\n---\nb: 1\n  c: 2\n', 'f.yaml:4: this is not valid YAML: bad indentation'],
      ['a:\n\tb: 1\n', 'f.yaml:2: this is not valid YAML: tab characters'],
      [
        'a: 1\nb: *hunter2\n',
        'f.yaml:2: this is not valid YAML: unidentified alias. Quote a value that starts with * or !.',
      ],
      [
        'b: !a!hunter2 x\n',
        'f.yaml:1: this is not valid YAML: undeclared tag handle. Quote a value that starts with * or !.',
      ],
      ['a: 1\n--- b: 2\n', 'f.yaml:2: only a comment may follow ---'],
      ['a: 1\nb: .inf\n', 'f.yaml:2: .inf is a number that JSON cannot hold'],
      ['a: 1\nnull: 2\n', 'f.yaml:2: this key is read as null'],
      ['a: 1\nb: {{ c }}\n', 'f.yaml:2: a key here is read as a mapping'],
      ['a: [{{ c }}]\n', 'f.yaml:1: a key here is read as a mapping'],
      ['a: 1\nb: "x\\/y"\n', "f.yaml:2: Kubernetes' YAML has no escape \\/"],
      ['a: "\\ud83d\\ude00"\n', 'has no escape \\ud83d'],
      ['a: 1\nb: "\x7f"\n', 'f.yaml:2: control characters are not allowed. Remove U+007f'],
      ['<<: 1\n', 'f.yaml:1: the value of << must be a mapping'],
      [`a0: &a0 x\n${laughs}`, 'aliases add more than 4 MiB'],
      ['a: &a [*a]\n', 'an alias contains itself'],
      [`a: ${'['.repeat(100_000)}`, 'nests more than 200 levels'],
      ['{"a":'.repeat(100_000), 'nests more than 200 levels'],
    ].map(([text, message]) => [message, text]),
  )('refuses with "%s"', (message, text) => {
    expect(() => parseYaml(text, 'f.yaml')).toThrow(InputError);
    expect(() => parseYaml(text, 'f.yaml')).toThrow(message);
  });
});

describe('printYaml', () => {
  test('sorts keys, folds nothing, writes blocks, and leaves out what is undefined', () => {
    const long = 'word '.repeat(40).trim();
    const shared = { k: 1 };
    expect(printYaml([{ z: 'a\nb\n', long, gone: undefined }, [shared, shared]])).toBe(
      `long: ${long}\nz: |\n  a\n  b\n---\n- k: 1\n- k: 1\n`,
    );
  });

  test.each(['no', 'y', '010', '0o10', '1e3', '1_000', '1:30', '2024-01-02', '~', '=', '<<', ''])(
    'quotes %j',
    (text) => {
      expect(printYaml([{ [text]: text }])).toBe(`"${text}": "${text}"\n`);
    },
  );

  test('prints what reads back the same', () => {
    const unit = fc.constantFrom(...'01_.-e:#"\' \n\t\r\\/yn~é\x85\x7f\u2028', '---', '<<', 'null', '😀');
    const value = fc.jsonValue({ stringUnit: unit, maxDepth: 3 });
    fc.assert(
      fc.property(fc.array(fc.record({ value })), (documents) => {
        expect(parseYaml(printYaml(documents))).toEqual(JSON.parse(JSON.stringify(documents)));
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
