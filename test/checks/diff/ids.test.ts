import { diff } from '../../../lib/checks/diff';
import { composition, configMap, store, xrd } from './platform';

test("an id keeps a loop key's own escapes, needs no quotes, and differs for each key", async () => {
  const keys = ['pull/a%40x.io+b', 'a#', 'a%23', 'a=23', "a:$b '"];
  const side = (some) => [
    ...[xrd(), store()],
    composition(Object.fromEntries(['kept', ...some].map((key, index) => [key, configMap(`map-${index}`)]))),
  ];
  const { changes } = await diff(side(keys), side([]));
  const ids = changes.filter(({ type }) => type === 'deleted').map(({ id }) => id);
  expect(ids.sort()).toEqual(
    ['pull/a%40x.io+b', 'a=23', 'a%23', 'a=3d23', 'a=3a=24b=20=27']
      .map((key) => `deleted:Store/shop/orders:${key}`)
      .sort(),
  );
});
