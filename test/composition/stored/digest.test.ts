// Clusters hold hashes of these texts, which 0.1.0 gave. Never update one.
import { digest, encode } from '../../../lib/composition/stored/digest';
import { FUNCTION_NAMES } from '../../../lib/composition/stored/value-names';
import { ABSENT, call, literal, object, ref } from '../../../lib/expr/node';

const one = literal(1);
const ONE = '{"kind":"literal","value":1}';
const texts = ref({ kind: 'xr', label: 'any wording' }, ['spec', 'texts'], 'optional', { type: 'array' });
const TEXTS = '{"kind":"ref","root":{"kind":"xr","label":""},"path":["spec","texts"]}';

const NODES: [any, string][] = [
  [literal('a"\n'), '{"kind":"literal","value":"a\\"\\n"}'],
  [ABSENT, '{"kind":"absent"}'],
  [{ kind: 'list', items: [one, ABSENT] }, `{"kind":"list","items":[${ONE},{"kind":"absent"}]}`],
  [object({ b: one, a: texts, c: ABSENT }), `{"kind":"object","fields":[["a",${TEXTS}],["b",${ONE}]]}`],
  [texts, TEXTS],
  [{ ...call('first', texts), absence: 'optional' }, `{"kind":"call","fn":"first","args":[${TEXTS}]}`],
  [
    { kind: 'when', test: texts, then: one, otherwise: ABSENT },
    `{"kind":"when","test":${TEXTS},"then":${ONE},"otherwise":{"kind":"absent"}}`,
  ],
  [
    { kind: 'match', on: texts, arms: object({ b: one, a: one, c: ABSENT }).fields },
    `{"kind":"match","on":${TEXTS},"arms":[["a",${ONE}],["b",${ONE}]]}`,
  ],
  [
    { kind: 'each', op: 'map', list: texts, item: { kind: 'item', label: 'any wording', list: texts }, body: one },
    `{"kind":"each","op":"map","list":${TEXTS},"item":{"kind":"item","label":"spec.texts[]"},"body":${ONE}}`,
  ],
];

test.each(NODES.map(([node, text]) => [node.kind, node, text]))(
  'the text of a %s node, whatever the order of its properties',
  (_, node, text) => {
    expect(encode(node)).toBe(text);
    expect(encode({ added: true, ...Object.fromEntries(Object.entries(node).reverse()) } as any)).toBe(text);
  },
);

test('a digest is 8 digits of the hash of the list of texts', () => expect(digest([one, texts])).toBe('4345c895'));

test('no two functions have one stored name', () => {
  const names = Object.values(FUNCTION_NAMES);
  expect([...new Set(names)]).toEqual(names);
});
