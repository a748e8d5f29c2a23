import { FUNCTIONS, UNSUPPORTED } from '../../../lib/go-template/engine/functions';
import { type Case, fragment, seeded, SPEC, step } from './cases';

/** What depends on chance, the clock or the request. The corpus covers these. */
const UNPREDICTABLE = /^(rand|uuid|shuffle|bcrypt|htpasswd|now|ago|keys|values|include|get[A-Z])/;
const NAMES = [...FUNCTIONS.keys()].filter((name) => !UNPREDICTABLE.test(name) && !UNSUPPORTED.includes(name)).sort();

const PIECES = [
  ...'a b Z foo Bar HTTP x1 0 1 42 007 -3 1.5 1e3 0x1F 0o10 on null true é ß 世 😀 " \' \\ {{ }} --- : # , . / _ - * % < & = | ~ [ ] ?'.split(
    ' ',
  ),
  ...[' ', ' ', '  ', '\n', '\n', '\t', '\r', '\u2028', '\u00a0', '\u0085', '\x7f', ': ', '- '],
];
const REALS = '0.0 0.5 1.0 -2.5 0.125 3.14159 1e6 123456.789 1e-5 1e21 99.995'.split(' ');
const REGEXES =
  String.raw`a . ^ $ \d+ [a-z]+ (a|b)* (\w)(\w)? \s* \b (?i)foo [^a] .*? (?P<n>\pL) (?m)^. (?s).{2} [[:punct:]] ( [ a** \8 x{1001} [z-a] \ ) + \pX`.split(
    ' ',
  );
const LAYOUTS = [
  '2006-01-02',
  '2006-01-02T15:04:05Z07:00',
  'Mon Jan _2 3:04PM MST 06',
  '20060102150405',
  'January 2, 2006',
  '15:04:05.000 -0700',
];
const DATES = [
  '2024-02-29',
  '2024-05-06T07:08:09.5-03:00',
  'Tue Mar  5 12:30AM UTC 99',
  '20231231235960',
  'may 7, 1969',
  '01:02:03.456 +0100',
  '2024-2-3',
];

class Generator {
  private readonly random;
  private variables: string[] = [];

  constructor(seed: number) {
    this.random = seeded(seed);
  }

  below = (count: number) => Math.floor(this.random() * count);
  pick = <T>(items: readonly T[]): T => items[this.below(items.length)]!;
  either = (...makers: (() => string)[]): string => this.pick(makers)();
  some = (most: number, make: () => string, separator = '') =>
    Array.from({ length: this.below(most + 1) }, make).join(separator);
  oneOf = (words: string) => this.pick(words.split(' '));
  rawText = () => this.some(5, () => this.pick(PIECES));
  text = () => JSON.stringify(this.rawText());
  damaged = (text: string, pieces = PIECES) => {
    const at = this.below(text.length + 1);
    const characters = Array.from(text);
    characters.splice(
      at,
      this.below(3),
      this.some(1, () => this.pick(pieces)),
    );
    return characters.join('');
  };
  sometimesDamaged = (text: string) => JSON.stringify(this.below(3) ? text : this.damaged(text));
  version = (numbers = '0 0 1 1 2') =>
    [
      this.oneOf(numbers),
      this.some(2, () => `.${this.oneOf(numbers)}`),
      this.pick(['', '', '', '', '-rc.1', '-rc.10', '-0', '+b']),
    ].join('');

  value(type: string, depth: number): string {
    const inner = () => this.value('any', depth - 1);
    const key = () => `"${this.oneOf('a b c a1 a10 a2 B')}"`;
    if (this.below(30) === 0) type = 'any';
    switch (type) {
      case 'string':
        return this.below(5)
          ? this.text()
          : this.either(
              () => this.oneOf('$.name $.uni $.lines $.empty'),
              () => `(toString ${inner()})`,
            );
      case 'int':
        return String(this.below(12) - 2);
      case 'float64':
        return this.pick(REALS);
      case 'bool':
        return this.oneOf('true false $.yes $.no');
      case 'time.Time':
        return `(toDate "2006-01-02T15:04:05Z07:00" "${this.oneOf('2024-02-29T23:59:59.12Z 1969-07-20T20:17:00-05:00')}")`;
      case 'list':
        return this.below(3)
          ? `(list ${this.some(4, inner, ' ')})`
          : this.pick(['$.tags', '$.mixed', '$.none', '(until 3)', '(splitList "" "cab")']);
      case 'map[string]interface {}':
        return this.below(4)
          ? `(dict ${this.some(3, () => `${key()} ${inner()}`, ' ')})`
          : `(deepCopy ${this.oneOf('$.labels $.nested $.blank')})`;
    }
    const leaves = [
      this.text,
      () => this.value('int', 0),
      () => this.pick(REALS),
      () => `$.${this.pick([...Object.keys(SPEC), 'missing'])}`,
      () => this.pick(['nil', 'true', 'false', '""', '0', ...this.variables, ...this.variables]),
    ];
    const composites = [
      () => this.value('list', depth),
      () => this.value('map[string]interface {}', depth),
      () => `(${this.call(depth - 1)})`,
    ];
    return this.either(...leaves, ...(depth > 0 ? composites : []));
  }

  /** Arguments that mean something to a function whose Go types alone do not say so. */
  private fitting(name: string, depth: number): string[] | undefined {
    const any = () => this.value('any', depth);
    const list = () => this.value('list', depth);
    const json = () => JSON.stringify(this.pick([SPEC.mixed, SPEC.nested, SPEC.tiny, this.rawText()]));
    const bare = name
      .replace(/^must_?/, '')
      .toLowerCase()
      .replaceAll('_', '');
    const seconds = () => String(this.below(2e9));
    const zone = () => `"${this.oneOf('UTC Local America/New_York Nowhere')}"`;
    const span = () => this.sometimesDamaged(this.oneOf('1h -1.5h 90m30s 100ms 0 800h'));
    const directive = () =>
      `${this.pick(['', 'a', ' '])}%${this.some(2, () => this.pick([...'+-# 0']))}${this.pick(['', '', '7', '.2', '9.3', '.0', '[1]'])}${this.pick([...'vvvssddqxXfegtTcboU%'])}`;
    const term = () => this.pick(['', '=', '!=', '>', '<', '>= ', '<=', '~', '^']) + this.version('0 0 1 1 2 x');
    if (/^(first|last|rest|initial|reverse|compact|uniq|sortalpha|tostrings)$/.test(bare)) return [list()];
    if (/^(append|push|prepend|without)$/.test(bare)) return [list(), any()];
    if (/^(htmldate|date)(inzone)?$/.test(bare)) {
      return [
        ...(bare.startsWith('date') ? [`"${this.pick(LAYOUTS)}"`] : []),
        seconds(),
        ...(bare.endsWith('zone') ? [zone()] : []),
      ];
    }
    const index = this.below(LAYOUTS.length);
    const table: Record<string, () => string[]> = {
      has: () => [any(), list()],
      join: () => [this.text(), list()],
      chunk: () => [String(1 + this.below(3)), list()],
      concat: () => [list(), list()],
      // Past its length a Go slice may have spare room, which is not modelled.
      slice: () => [`(list 1 "a" ${any()})`, this.some(2, () => String(this.below(5) - 1), ' ')],
      dig: () => [
        this.some(2, () => `"${this.oneOf('a b n list')}"`, ' '),
        '"a"',
        any(),
        this.value('map[string]interface {}', depth),
      ],
      index: () => [
        this.pick(['$.nested', '$.mixed', '$.uni', any()]),
        this.some(2, () => this.oneOf('"a" "list" 0 1 6 nil'), ' '),
      ],
      printf: () => [JSON.stringify(directive() + this.some(2, directive)), any(), this.some(2, any, ' ')],
      todate: () => [`"${LAYOUTS[index]}"`, this.sometimesDamaged(DATES[this.below(4) ? index : index + 1]!)],
      datemodify: () => [span(), this.value('time.Time', 0)],
      durationround: () => [span()],
      fromjson: () => [this.sometimesDamaged(json())],
      fromyaml: () => [`(toYaml (list ${JSON.stringify(this.rawText().replace(/[\u2028\n]/g, ''))} $.nested))`],
      b64dec: () => [this.sometimesDamaged(Buffer.from(this.rawText()).toString('base64'))],
      b32dec: () => [this.sometimesDamaged(this.oneOf('MY====== MZXQ==== MZXW6=== MZXW6YQ= MZXW6YTBOI======'))],
      semver: () => [this.sometimesDamaged(this.version())],
      semvercompare: () => [
        `"${term()}${this.some(1, () => this.pick([' ', ', ', ' || ', ' - ']) + term())}"`,
        `"${this.version()}"`,
      ],
      urlparse: () => [
        this.sometimesDamaged(this.oneOf('https://u:p@example.org:8443/a/b?q=1#f s3://bucket/key a/b?c urn:a:b')),
      ],
      urljoin: () => [
        `(dict ${this.some(4, () => `"${this.oneOf('scheme host path query fragment')}" ${this.text()}`, ' ')})`,
      ],
    };
    return Object.hasOwn(table, bare) ? table[bare]!() : undefined;
  }

  call(depth: number, name = this.pick(NAMES)): string {
    const { params, rest } = FUNCTIONS.get(name)!;
    const types = [...params, ...Array.from({ length: rest ? this.below(4) : 0 }, () => rest!)];
    const fitting = this.fitting(name, depth);
    const args = fitting ?? types.map((type) => this.value(type, depth));
    if (/regex(?!Quote)/i.test(name)) args[0] = JSON.stringify(this.pick(REGEXES));
    if (/regexReplaceAll/i.test(name))
      args[2] = JSON.stringify(this.some(2, () => this.oneOf('$1 ${1}x $0 $n $$ $ - $2a')));
    if (!fitting && this.below(40) === 0) args.pop();
    const last = args.at(-1);
    return !fitting && last && this.below(4) === 0
      ? `${last} | ${name} ${args.slice(0, -1).join(' ')}`
      : `${name} ${args.join(' ')}`;
  }

  action = (body: string) => `{{${this.pick([' ', ' ', '', '- '])}${body}${this.pick([' ', ' ', '', ' -'])}}}`;

  statements(depth: number, inRange = false): string {
    const outer = [...this.variables];
    const value = () => this.value('any', 1).replace(/^nil$/, '.');
    const declare = () => this.variables[this.variables.push(`$${this.oneOf('a b c')}`) - 1]!;
    const arms = (keyword: string, head: string, range = inRange) => {
      const body = this.statements(depth - 1, range);
      const chained =
        keyword === 'range'
          ? ''
          : this.some(1, () => this.action(`else ${keyword} ${value()}`) + this.statements(depth - 1, inRange));
      return (
        this.action(`${keyword} ${head}`) +
        body +
        chained +
        this.some(1, () => this.action('else') + this.statements(depth - 1, inRange)) +
        this.action('end')
      );
    };
    const simple = [
      () => this.pick([' ', '\n', ' x ', 'é\n  ', '{{/* c */}}']),
      () => this.action(value()),
      () => this.action(this.oneOf('. . . .a .id .a.b')),
      () =>
        this.action(
          [value(), this.variables.length && this.below(2) ? `${this.pick(this.variables)} =` : `${declare()} :=`]
            .reverse()
            .join(' '),
        ),
      () => (inRange ? this.action(this.oneOf('break continue')) : ''),
    ];
    const range = () => {
      const over = this.either(
        () => this.value('list', 1),
        () => this.value('map[string]interface {}', 1),
        () => this.oneOf('2 $.count $.missing'),
      );
      return arms(
        'range',
        this.either(
          () => '',
          () => `${declare()} := `,
          () => `${declare()}, ${declare()} := `,
        ) + over,
        true,
      );
    };
    const compound = [
      () => arms('if', value()),
      () => arms('with', value()),
      () => arms('if', `${this.oneOf('and or eq')} ${value()} ${value()}`),
      range,
      range,
    ];
    const text = this.some(4, () => {
      const known = [...this.variables];
      if (depth <= 0 || this.below(2)) return this.either(...simple);
      const control = this.either(...compound);
      this.variables = known;
      return control;
    });
    this.variables = outer;
    return text;
  }
}

const SYNTAX = [
  ...'(){}|$.,:="`\'-_ \n\\#1ex',
  '{{',
  '}}',
  ':=',
  '{{ end }}',
  '{{ else }}',
  '/*',
  '*/',
  ' -}}',
  'if ',
  'é',
  '0x',
  'nil',
];

/** A template with damaged syntax. */
export function mutant(seed: number): string {
  const generator = new Generator(seed);
  const source = `{{ define "d" }}{{ . }}{{ end }}${generator.statements(2)}{{ template "d" 1 }}`;
  return generator.damaged(generator.damaged(source, SYNTAX), SYNTAX);
}

/**
 * In turn: three calls that go through all the functions, a call of printf or toYaml, a nest of control structures, a
 * damaged template, and a value written into a document.
 */
export function generatedCase(seed: number): Case {
  const generator = new Generator(seed);
  const kind = seed % 7;
  if (kind === 6) {
    const printer = generator.pick(['toString', 'toString', 'quote', 'squote', 'toJson', 'toYaml | nindent 4']);
    // Unescaped, these are among the documented differences.
    const escapes = printer === 'quote' || printer === 'toJson';
    const value = generator.value('string', 1).replace(/\u2028|\\[rt]/g, (found) => (escapes ? found : ''));
    const action = `{{ ${value} | ${printer} }}`;
    const head = 'kind: A\nmetadata:\n  annotations:\n    {{ setResourceNameAnnotation "a" }}';
    return step(action, `${head}\nspec:\n  value: ${action}\n  next: 1\n`);
  }
  if (kind === 5) {
    // Only parsing is compared, since the damage could call anything.
    const source = `{{ fail "parsed" }}${mutant(seed)}`;
    return step(source, source);
  }
  if (kind === 4) return fragment(generator.statements(3));
  const name = kind === 3 ? generator.oneOf('printf toYaml') : NAMES[(Math.floor(seed / 7) * 3 + kind) % NAMES.length];
  return fragment(`{{ $v := ${generator.call(2, name)} }}{{ typeOf $v }} {{ $v }} {{ toJson $v }}`);
}

/** How many seeds, from 0, are recorded. */
export const RECORDED_SEEDS = 3500;
