import { compareSync } from 'bcryptjs';
import { goTemplating } from '../../../lib/simulator/functions/go-templating';
import { parseTemplate, TemplateCoverage, TemplateError, TemplateRefusal } from '../../../lib/go-template/engine';
import { UNSUPPORTED } from '../../../lib/go-template/engine/functions';
import { LIMITS } from '../../../lib/go-template/engine/session';
import { contextOf, frozen, inline } from './cases';

const render = (source: string, data: unknown = {}, more = {}) =>
  parseTemplate(source).render(data, { ...contextOf(), ...more });

function thrownBy(attempt: () => unknown): any {
  try {
    attempt();
  } catch (error) {
    return error;
  }
  throw new Error('Nothing was thrown.');
}

describe('parsing alone', () => {
  test('runs nothing, and gives the tree of each template', () => {
    const { definitions } = parseTemplate('{{ define "a" }}x{{ end }}{{ fail "no" }}');
    expect([...definitions].map(([name, body]) => [name, body[0].kind])).toEqual([
      ['a', 'text'],
      ['manifests', 'action'],
    ]);
  });

  test('names the line and column of a mistake', () => {
    const error = thrownBy(() => parseTemplate('a: 1\r\nb: {{ .x | uper }}'));
    expect(error).toBeInstanceOf(TemplateError);
    expect(error).toMatchObject({ line: 2, column: 12, message: 'template: manifests:2: function "uper" not defined' });
  });

  test('happens once for a source and its delimiters', () => {
    expect(parseTemplate('[[ 1 ]]')).toBe(parseTemplate('[[ 1 ]]'));
    expect(parseTemplate('[[ 1 ]]', { left: '[[', right: ']]' }).render({}, contextOf())).toBe('1');
  });
});

describe('chance and the clock', () => {
  const source = '{{ randAlphaNum 12 }} {{ uuidv4 }} {{ randBytes 6 }}';

  test('follow the seed', () => {
    expect(render(source)).toBe(render(source));
    expect(render(source, {}, contextOf(2))).not.toBe(render(source));
    expect(render('{{ now }} {{ now | dateModify "-90m" | ago }}')).toBe('2030-01-02 03:04:05 +0000 UTC 1h30m0s');
  });

  test('each generated secret is reported once, also when the template fails', () => {
    const secrets: string[] = [];
    const more = { onGenerated: (secret: string) => secrets.push(secret) };
    expect(render(`${source}{{ $_ := set . "a" 1 }}`, {}, more).split(' ')).toEqual(secrets);
    const { message } = thrownBy(() => render('{{ randAlpha 9 | fail }}', {}, more));
    expect(secrets.slice(3)).toEqual([message.slice(-9)]);
  });

  test('a template that writes to its data gives the same on its first run as later, and leaves the data alone', () => {
    const data = frozen({ spec: { a: 1 } });
    const writing = '{{ randAlpha 8 }} {{ set .spec "b" 2 }} {{ randAlpha 8 }}';
    const first = render(writing, data);
    expect(first).toMatch(/^\w{8} map\[a:1 b:2\] \w{8}$/);
    expect(render(writing, data)).toBe(first);
  });

  test('keys come in no fixed order, as in Go, unless sorted', () => {
    const orders = (text: string) =>
      new Set([1, 2, 3, 4, 5].map((seed) => render(text, { a: 1, b: 1, c: 1 }, contextOf(seed))));
    expect(orders('{{ keys . }}').size).toBeGreaterThan(1);
    expect([...orders('{{ keys . | sortAlpha }}')]).toEqual(['[a b c]']);
  });

  test('htpasswd hashes the password', () => {
    expect(compareSync('pässword', render('{{ htpasswd "u" "pässword" }}').slice('u:'.length))).toBe(true);
  });
});

describe('refusals', () => {
  test.each(UNSUPPORTED)('%s is refused by name', (name) => {
    expect(() => render(`\n{{ ${name} }}`)).toThrow(`manifests:2:3: the function ${name} is not supported.`);
  });

  const doubled = '{{ $a := list 1 }}{{ range 60 }}{{ $a = list $a $a }}{{ end }}';
  test.each([
    ['{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}', 'template "a" recurses past the limit of 250'],
    ['{{ block "a" . }}{{ template "a" }}{{ end }}', 'template "a" recurses past the limit of 250'],
    ['{{ range 9000000000 }}{{ end }}', 'limit of 5000000 steps'],
    ['{{ until 9000000000 }}', 'limit of 5000000 steps'],
    ['{{ randAlpha 9000000000 }}', 'limit of 5000000 steps'],
    ['{{ $a := repeat 9000000 "a" }}{{ range 9000 }}{{ $_ := sha1sum $a }}{{ end }}', 'limit of 5000000 steps'],
    ['{{ $a := list 1 }}{{ range 60 }}{{ $a = concat $a $a }}{{ end }}', 'limit of 5000000 steps'],
    ['{{ repeat 9000000000 "a" }}', 'limit of 16777216 characters'],
    ['{{ $a := "a" }}{{ range 60 }}{{ $a = print $a $a }}{{ end }}', 'limit of 16777216 characters'],
    ['{{ $a := repeat 9000 "a" }}{{ range 9000 }}{{ $a }}{{ end }}', 'limit of 16777216 characters'],
    ['{{ $a := dict }}{{ set $a "a" $a }}', 'a value that holds itself'],
    ['{{ fromYaml "&a [*a]" }}', 'manifests:1:12'],
    ['{{ 1i }}', 'the complex number 1i is not supported'],
    ['{{ (now.Sub now).Hours }}', 'the method Hours of time.Duration is not supported'],
    ['{{ now.Zone }}', 'the method Zone of time.Time is not supported'],
  ])('%s', (source, reason) => {
    const error = thrownBy(() => render(source));
    expect(error).toBeInstanceOf(TemplateRefusal);
    expect(error.message).toContain(reason);
  });

  test.each(['toJson $a', 'toYaml $a', '$a'])('%s counts its steps, on a list that doubles 60 times', (action) => {
    const { steps } = LIMITS;
    let error;
    try {
      Object.assign(LIMITS, { steps: 50_000 });
      error = thrownBy(() => render(`${doubled}{{ ${action} }}`));
    } finally {
      Object.assign(LIMITS, { steps });
    }
    expect(error).toBeInstanceOf(TemplateRefusal);
    expect(error.message).toContain('limit of 50000 steps');
  });

  test('recursion up to the limit runs', () => {
    const source =
      '{{ define "a" }}{{ if . }}{{ include "a" (sub . 1) | int | add1 }}{{ end }}{{ end }}{{ include "a" 248 }}';
    expect(render(source)).toBe('248');
  });

  test('a template that is too deep or too long does not parse', () => {
    expect(() => parseTemplate(`{{ ${'('.repeat(20_000)}`)).toThrow('limit of 200');
    expect(() => parseTemplate('{{ if 1 }}'.repeat(20_000))).toThrow('limit of 200');
    expect(() => parseTemplate('a'.repeat(5_000_000))).toThrow('limit of 4194304 characters');
  });

  test('a refusal is thrown, so that no test mistakes it for a fatal result', () => {
    const run = (input: Record<string, unknown>) => () => goTemplating({ input }, contextOf());
    expect(run(inline('{{ genCA "a" 1 }}'))).toThrow(TemplateRefusal);
    expect(run(inline('a: b\u2028c'))).toThrow('bare U+2028');
    expect(run({ source: 'FileSystem', fileSystem: { dirPath: '/templates' } })).toThrow(/\/templates.*source: Inline/);
  });
});

test('output that is not YAML is fatal, with its line', async () => {
  const { results } = await goTemplating({ input: inline('kind: A\n---\nkind: B\na: b: c\n') }, contextOf());
  expect(results?.[0].message).toContain("line 4 (document 2, line 2) near: 'a: b: c'");
});

test('a caller may change a response without changing the next', async () => {
  const input = inline(
    'kind: A\nmetadata:\n  annotations:\n    {{ setResourceNameAnnotation "a" }}\nspec: {list: [1]}',
  );
  const list = async () => ((await goTemplating({ input }, contextOf())).desired as any).resources.a.resource.spec.list;
  (await list()).push(2);
  expect(await list()).toEqual([1]);
});

test('coverage gathers branches and assertions over renders', () => {
  const source = [
    '{{ if .a }}',
    '{{ else if .b }}',
    '  {{ "stop" | fail }}',
    '{{ else }}{{ end }}',
    '{{ range .list }}{{ end }}',
    '{{ define "unused" }}{{ with . }}{{ end }}{{ end }}',
  ].join('\n');
  const coverage = new TemplateCoverage();
  const unreached = () => coverage.unreached().map(({ line, kind }) => `${line} ${kind}`);

  render(source, { a: true }, { coverage });
  expect(unreached()).toEqual(['2 if', '3 fail', '4 else', '5 range', '6 with']);
  expect(coverage.unreached()[1]).toMatchObject({ source, text: '{{ "stop" | fail }}', column: 15 });

  render(source, { list: [1] }, { coverage });
  expect(() => render(source, { b: true }, { coverage })).toThrow('stop');
  expect(unreached()).toEqual(['6 with']);
  expect(coverage.branches(source)).toHaveLength(6);
  expect(coverage.branches('another')).toEqual([]);
});

describe('fromYaml', () => {
  const read = (text: string) => render('{{ $v := fromYaml .text }}{{ printf "%T %v" $v $v }}', { text });

  test.each([
    ['a: 1\n---\n]', 'map[string]interface {} map[a:1]'],
    ['1: a', 'map[interface {}]interface {} map[1:a]'],
    ['a: &x { b: 1 }\nc: { <<: *x, d: yes }', 'map[string]interface {} map[a:map[b:1] c:map[b:1 d:yes]]'],
    ['[a, b: 0x10, "0x10", !!float 1e7]', '[]interface {} [a map[b:16] 0x10 1e+07]'],
  ])('reads %j', (text, value) => expect(read(text)).toBe(value));

  test.each([
    ['a: 1\n\n"a": 2', 'line 3: mapping key "a" already defined at line 1'],
    ['[a]: b', 'invalid map key'],
    ['a: *x', "unknown anchor 'x' referenced"],
  ])('fails on %j', (text, message) => expect(() => read(text)).toThrow(message));
});
