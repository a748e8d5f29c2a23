import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Case, fragment, inline, step } from './cases';

const lines = readFileSync(join(__dirname, 'language.txt'), 'utf8').split(/\r?\n/).filter(Boolean);

const options = ['zero', 'error', 'invalid'].flatMap((mode) =>
  [
    '{{ .missing }}',
    '{{ .missing.deeper }}',
    '{{ (.nothing).x }}',
    '{{ (split "," "a")._7 }}',
    '{{ index . "missing" }}',
  ].map((text) => fragment(text, { options: [`missingkey=${mode}`] })),
);

const multiline = [
  'a\n{{ if\n 1 }}\r\n {{- .name.x }}{{ end }}',
  '\n{{ print\n"a\n }}',
  '{{ `a\r\nb` }}',
  '{{/*\n*/}}\n{{ nope }}',
];

const NAME = 'gotemplating.fn.crossplane.io/composition-resource-name';
const READY = 'gotemplating.fn.crossplane.io/ready';
const resource = (annotations: string, rest = '') =>
  `apiVersion: v1\nkind: Thing\nmetadata:\n  annotations: {${annotations}}\n${rest}`;
const named = (name: string, rest = '') => resource(`${NAME}: ${name}`, rest);
const meta = (kind: string, rest: string) =>
  `apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1\nkind: ${kind}\n${rest}\n`;
const xr = (rest: string) => `apiVersion: example.org/v1\nkind: App\n${rest}\n`;
const all = (...documents: string[]) => documents.join('\n---\n');

const earlier = {
  meta: { tag: 'tag' },
  context: {
    kept: 1,
    deep: { a: 1, list: [1] },
    'apiextensions.crossplane.io/extra-resources': { old: { items: [] } },
  },
  desired: {
    composite: {
      resource: { status: { kept: 1, deep: { a: 1, b: 1 }, list: [1], text: 'a', gone: 1, map: { a: 1 } } },
      connectionDetails: { old: 'YQ==' },
      ready: 'READY_FALSE',
    },
    resources: { old: { resource: { kind: 'Old' }, ready: 'READY_TRUE', connectionDetails: { a: 'YQ==' } } },
  },
} as const;
const found = { some: { items: [{ resource: { kind: 'Found', n: 1 } }] }, none: {} };
const environment = (template: unknown) => ({ context: { 'apiextensions.crossplane.io/environment': { template } } });
const fromEnvironment = (key: string) => ({ source: 'Environment', environment: { key } });
const lookUp = (rest: string) => meta('ExtraResources', `requirements:\n  a: {apiVersion: v1, kind: Secret, ${rest}}`);

const steps = [
  step('no input', undefined),
  step('unknown source', { source: 'Git' }),
  step('no template', { source: 'Inline', inline: {} }),
  step('no folder', { source: 'FileSystem' }),
  step('unknown field', inline('a', { template: 'a' })),
  step('unknown inner field', { source: 'Inline', inline: { templat: 'a' } }),
  step('mistyped field', { source: 'Inline', inline: 'a' }),
  step('mistyped option', inline('a', { options: [1] })),
  step('unknown option', inline('a', { options: ['missingkey=loud'] })),
  step('empty option', inline('a', { options: [''] })),
  step('several templates', {
    apiVersion: 'a/b',
    kind: 'GoTemplate',
    metadata: { name: 'a' },
    source: 'Inline',
    inline: { templates: [`{{ $a := 1 }}${named('a')}`, named('b{{ $a }}')] },
  }),
  step('delimiters', inline(named('a', 'a: "{{ [[- 1 -]] }}[[/* c */]]"'), { delims: { left: '[[', right: ']]' } })),
  step('one delimiter', inline(named('a', 'a: "{{ 1 }}"'), { delims: { left: '[[' } })),
  step('environment', fromEnvironment('template'), environment(named('a'))),
  step('no environment', fromEnvironment('template')),
  step('no environment key', fromEnvironment('')),
  step('missing environment key', fromEnvironment('other'), environment('')),
  step('mistyped environment key', fromEnvironment('template'), environment(1)),
  step('unclosed action', 'a\n{{ print\n1'),
  step('stray end', '{{ end }}'),
  step('redefined root', `{{ define "manifests" }}${named('a')}{{ end }}`),
  step('fatal keeps the request', '{{ fail "stop" }}', earlier),
  step('nothing rendered', '{{/* none */}}'),
  step('nothing rendered after another step', '# none\n---\n---\nnull', earlier),
  step(
    'readiness',
    all(
      ...['True', 'False', 'Unspecified'].map((value) => resource(`${NAME}: r${value}, ${READY}: "${value}", kept: a`)),
    ),
  ),
  step('bad readiness', resource(`${NAME}: a, ${READY}: "true"`)),
  step('unquoted readiness', resource(`${NAME}: a, ${READY}: True`)),
  step('null annotation', resource('a: null')),
  step('null annotations', 'apiVersion: a/v1\nkind: A\nmetadata:\n  annotations:\n'),
  step('listed annotations', 'kind: A\nmetadata:\n  annotations: [a]\n'),
  step('mistyped metadata', 'kind: A\nmetadata: 1\n'),
  step('no name', resource('')),
  step('odd names', all(named('""'), named('constructor'))),
  step('a name twice', all(named('old', 'a: 1'), named('old', 'a: 2')), earlier),
  step('no kind', 'apiVersion: v1\nb: "<"\na: 1'),
  step('no apiVersion', `kind: A\nmetadata: {annotations: {${NAME}: a}}`),
  step('bad apiVersion', 'apiVersion: a/b/c\nkind: A'),
  step('a list', '- a'),
  step('a scalar', 'text'),
  step('broken YAML', all(named('a'), named('b', 'a: b: c'))),
  step('tab indentation', named('b', 'a:\n\tb: c')),
  step('text after a separator', `--- a: 1\n${named('a')}`),
  step('comment after a separator', `--- # a\n${named('a')}\n...\n---\n`),
  step('half a character', named('a', 'a: {{ trunc 1 "é" }}')),
  step('a key twice', named('a', 'a: 1\na: 2\nm: {x: 1}\nm: {z: 1}')),
  step(
    'scalars',
    named(
      'a',
      'v: [on, n, 0o10, 010, 1e3, 1_0, 0x1f, 1:30, ~, 2024-01-02, 1.0, 12345678901234567890, <no value>]\non: 1\n1: a',
    ),
  ),
  step('an unended block scalar', named('a', 'a: |\n  text')),
  step('Windows line ends', all(named('a', 'a: |\n  x\n  y\n'), named('b')).replaceAll('\n', '\r\n')),
  step(
    'JSON',
    `{"kind":"A","metadata":{"annotations":{"${NAME}":"a"} } } {"kind":"A","metadata":{"annotations":{"${NAME}":"b"} } }`,
  ),
  step(
    'status',
    all(
      xr('status: {deep: {a: 0, c: ""}, list: [], text: {a: 1}, gone: null, map: 1}'),
      xr('status: {more: false}\nspec: {a: 1}'),
    ),
    earlier,
  ),
  step('no status', xr(`metadata: {annotations: {${READY}: "True"}}`)),
  step('null status', xr('status:')),
  step('mistyped status', xr('status: a')),
  step('an XR of its own kind', xr(`metadata: {annotations: {${NAME}: child}}`)),
  step('connection details', meta('CompositeConnectionDetails', 'data: {a: YQ==, bad: YWJj!, empty: ""}'), earlier),
  step('mistyped connection details', meta('CompositeConnectionDetails', 'data: {a: YQ==, b: 1}')),
  step('null connection details', meta('CompositeConnectionDetails', 'data: {a: YQ==, b: null}')),
  step(
    'context',
    all(meta('Context', 'data: {deep: {b: 2}}'), meta('Context', 'data: {deep: {c: 3}, kept: null}')),
    earlier,
  ),
  step('first context', all(meta('Context', 'data: {deep: {b: 2}, a: 1}'), meta('Context', 'data: {deep: {c: 3}}'))),
  step('context with no data', meta('Context', '')),
  step('mistyped context', meta('Context', 'data: [1]')),
  step(
    'conditions',
    meta(
      'ClaimConditions',
      'conditions: [{type: A, status: "True", reason: R, message: m, target: CompositeAndClaim}, {type: B, status: "False"}, {}]',
    ),
  ),
  step('reserved condition', meta('ClaimConditions', 'conditions: [{type: A}, {type: Ready}]')),
  step('unquoted condition status', meta('ClaimConditions', 'conditions: [{type: A, status: True}]')),
  step('mistyped conditions', meta('ClaimConditions', 'conditions: {}')),
  step('look-up by name', lookUp('matchName: a, namespace: ns')),
  step('look-up by label', lookUp('matchLabels: {a: b}, namespace: ns')),
  step('look-up of everything', lookUp('')),
  step('mistyped label', lookUp('matchLabels: {a: 1}')),
  step('mistyped name', lookUp('matchName: 1')),
  step('a look-up twice', all(lookUp('matchName: a'), lookUp('matchName: b'))),
  step('a namespaced look-up twice', all(lookUp('matchName: a, namespace: ns'), lookUp('matchName: b, namespace: ns'))),
  step(
    'found resources',
    named(
      'a',
      'a: {{ list (getExtraResources . "some") (getExtraResources . "none") .extraResources (getExtraResourcesFromContext . "old") | toJson }}',
    ),
    { ...earlier, requiredResources: found },
  ),
  step('found resources, both spellings', named('a', 'a: {{ getExtraResources . "other" | toJson }}'), {
    requiredResources: found,
    extraResources: { other: found.some },
  }),
  step(
    'a write to the request is not returned',
    '{{ $_ := set .context "a" 1 }}{{ $_ := set .desired.composite.resource "a" 1 }}',
    earlier,
  ),
  step('a write to found resources', named('a', '{{ $_ := set .requiredResources "a" 1 }}a: {{ .extraResources.a }}'), {
    requiredResources: found,
  }),
  step('unknown meta kind', meta('Nope', '')),
];

/** Cases chosen one by one: the language, every kind of error, and the function around the template. */
export const CORPUS: readonly Case[] = [
  ...[...lines, ...multiline].map((text) => fragment(text)),
  ...options,
  ...steps,
];
