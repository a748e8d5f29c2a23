import { k8s, RemoteObject, str } from 'cdk8s-crossplane';
import { z } from 'zod';
import { diff } from '../../../lib/checks/diff';
import { printDiff } from '../../../lib/checks/diff/print';
import { platform as typedPlatform } from '../../composition/platform';
import { lines, object, platform } from './platform';

const IMAGE = 'spec.template.spec.containers[0].image';
const job = (image, args?) => ({
  spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'run', image, args }] } } },
});

const fields = { tag: z.string().default('1'), note: z.string().optional(), names: z.array(z.string()).default([]) };
const app = (spec = {}) => ({
  apiVersion: 'example.org/v1alpha1',
  kind: 'App',
  metadata: { name: 'web', namespace: 'shop' },
  spec,
});
const side = (build, xr: any = app()) => [typedPlatform(fields, build).app, xr];
const rerunsIn = ({ changes }) => changes.filter(({ type }) => type === 'rerun');

const FORMS = {
  native: (scope, _tools, key, body) => scope.resource(key, k8s.Job, body),
  remote: (scope, { target }, key, body) =>
    new RemoteObject(scope, key, { target, key, manifest: { kind: k8s.Job, ...body } }),
};

describe.each(Object.entries(FORMS))('a %s Job', (_, add) => {
  const tagged = (c, tools) => add(c, tools, 'migrate', job(str`web:${tools.spec.tag}`));
  const fixed = (key) => (c, tools) => add(c, tools, key, job('web:1'));

  test('runs again for a new image, which needs no acknowledgement', async () => {
    const result = await diff(side(tagged), side(tagged, app({ tag: '2' })));
    expect(result.ok).toBe(true);
    expect(lines(result).filter((line) => line.includes('migrate'))).toEqual(['safe rerun:App/shop/web:migrate']);
    expect(rerunsIn(JSON.parse(printDiff.json(result)))).toMatchObject([
      { cause: 'manifest', fields: [{ path: IMAGE, before: 'web:1', after: 'web:2' }] },
    ]);
    expect(printDiff.text(result)).toMatch(
      / {2}rerun Job shop\/web-migrate-.*\n {4}It runs again, because its manifest changes\.\n.*"web:1" -> "web:2"\n/,
    );
  });

  test('runs again when only its revision changes', async () => {
    const result = await diff(side(fixed('migrate')), side(tagged));
    expect(rerunsIn(result)).toMatchObject([{ id: 'rerun:App/shop/web:migrate', cause: 'revision', fields: [] }]);
  });

  test('runs again under another key', async () => {
    const result = await diff(side(fixed('migrate')), side(fixed('upgrade')));
    expect(rerunsIn(result)).toMatchObject([{ id: 'rerun:App/shop/web:upgrade', cause: 'key', fields: [] }]);
  });

  test('does not run again for an edit that it does not read', async () => {
    const result = await diff(side(tagged), side(tagged, app({ note: 'new' })));
    expect(lines(result)).toEqual(['safe changed:App/shop/web']);
  });

  test("in a loop, runs again for an item that stays, and not for one that takes another's place", async () => {
    const looped = (c, tools) =>
      c.forEach(tools.spec.names, { key: (name) => name }, (each, name) =>
        add(each, tools, 'seed', job(str`web:${tools.spec.tag}`, [name])),
      );
    const result = await diff(
      side(looped, app({ names: ['a', 'b'] })),
      side(looped, app({ names: ['a', 'c'], tag: '2' })),
    );
    expect(rerunsIn(result).map(({ id }) => id)).toEqual(['rerun:App/shop/web:seed/a']);
  });
});

test('where only one sample shows a new field, that field is the cause', async () => {
  const noted =
    (args) =>
    (c, { spec }) =>
      c.resource('migrate', k8s.Job, job('web:1', args(spec)));
  const result = await diff(
    side(
      noted(() => []),
      [],
    ),
    side(
      noted((spec) => [spec.note]),
      [],
    ),
  );
  expect(result.compared.samples).toBeGreaterThan(1);
  expect(rerunsIn(result)).toMatchObject([{ cause: 'manifest', fields: [{ path: expect.stringContaining('args') }] }]);
});

test("another kind that is replaced on change is listed once, and 0.1.0's id still acknowledges its deletion", async () => {
  const secret = (token) => (c) =>
    c.resource('login', k8s.Secret, { stringData: { token } }, { replaceOnChange: true });
  const sides = [side(secret('first-value')), side(secret('second-value'))] as const;
  const result = await diff(...sides);
  expect(result.ok).toBe(false);
  expect(result.changes).toMatchObject([
    {
      type: 'deleted',
      cause: 'manifest',
      message: expect.stringMatching(
        /^Secret shop.web-login-\S+ replaces it, because its manifest changes. Its values are lost.$/,
      ),
      fields: [{ path: 'data.token', before: '<secret>', after: '<secret>' }],
    },
  ]);
  const acknowledge = ['deleted:App/shop/web:login/e65b81df'];
  expect(await diff(...sides, { acknowledge })).toMatchObject({ ok: true, unusedAcknowledgements: [] });
});

describe('a hand-written Job', () => {
  const written = (name, image, annotations = {}) => ({
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name, namespace: 'shop', annotations },
    ...job(image),
  });

  test('runs again under a new name in its Object', async () => {
    const sent = (name) => platform({ migrate: object(written(name, 'web:1')) });
    expect(rerunsIn(await diff(sent('one'), sent('two')))).toMatchObject([
      { id: 'rerun:Store/shop/orders:migrate', cause: 'manifest', fields: [{ path: 'metadata.name' }] },
    ]);
  });

  test('runs again when Flux forces its update, and not when the update is refused', async () => {
    const between = (annotations) =>
      diff(...(['web:1', 'web:2'].map((image) => platform({}, written('smoke', image, annotations))) as [any, any]));
    expect(lines(await between({ 'kustomize.toolkit.fluxcd.io/force': 'enabled' }))).toEqual([
      'safe rerun:Job/shop/smoke',
    ]);
    expect(lines(await between({}))).toEqual(['breaking refused:Job/shop/smoke']);
  });
});
