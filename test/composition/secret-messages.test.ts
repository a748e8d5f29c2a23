import * as x from 'cdk8s-crossplane';
import { running, synth } from './platform';

const MARK = 'hunter2-marked';
const encoded = Buffer.from(MARK).toString('base64');
const never = (object) => x.eq(object.metadata.name, 'other');

test.each([
  ['the whole object', (object) => x.json(object)],
  ['a value', (object) => object.data.password],
  ['its annotations', (object) => x.json(object.metadata.annotations)],
])("a Secret's rule cannot give %s as its reason", (_, reason) => {
  const readiness = x.Readiness.rule(never, reason);
  const message = "is secret, so it cannot be in a readiness rule's reason";
  expect(() => synth({}, (c) => c.resource('s', x.k8s.Secret, {}, { readiness }))).toThrow(message);
  expect(() => synth({}, (c) => c.lookUp('s', x.k8s.Secret, { name: 's', readiness }))).toThrow(message);
});

test("a secret cannot be a key of a Secret's data", () => {
  const build = (c) => {
    const password = c.lookUp('s', x.k8s.Secret, { name: 's' }).secretValue('password');
    c.resource('copy', x.k8s.Secret, { stringData: x.toMap(x.split(password, ','), (part) => [part, 'x']) });
  };
  expect(() => synth({}, build)).toThrow("cannot be a key of a Secret's data");
});

const copying = (value) => (c) => {
  const source = c.lookUp('s', x.k8s.Secret, { name: 's' });
  c.resource('copy', x.k8s.Secret, { stringData: { value: value(source.secretValue('password'), source) } });
};

test.each([
  ['a match', copying((password) => x.match(password, { a: 'b' })), 'has no arm'],
  [
    'a match on its parts',
    copying((password) => x.json(x.map(x.split(password, ','), (part) => x.match(part, { a: 'b' })))),
    'has no arm',
  ],
  ['a loop over text', copying((password) => x.json(x.map(password, (one) => one))), 'is not a list or a map'],
  [
    'the entries of text',
    copying((_, source) => x.json(x.entries(source.observed.data.password))),
    'is not a list or a map',
  ],
  [
    "a match in a rule's test",
    (c) =>
      c.lookUp('s', x.k8s.Secret, {
        name: 's',
        readiness: x.Readiness.rule((o: any) => x.match(o.data.password, { a: true })),
      }),
    'has no arm',
  ],
])('%s fails without quoting the secret', async (_, build, cause) => {
  const { sim, xr } = running({}, build);
  sim.apply({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 's' }, data: { password: encoded } });
  await sim.step();
  expect(xr.error).toContain(cause);
  expect(xr.error).not.toMatch(new RegExp(`${MARK}|${encoded}`));
});
