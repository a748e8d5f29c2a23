import { diff } from '../../../lib/checks/diff';
import { blocking, composition, configMap, store, xrd } from './platform';
import { RELEASED } from './released-ids';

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

test.each(RELEASED)("0.1.0's ids still acknowledge %s", async (_, before, after, acknowledge) => {
  expect((await diff(before, after)).ok).toBe(false);
  const { changes, notChecked, ok, unusedAcknowledgements } = await diff(before, after, { acknowledge });
  const left = blocking({ changes, notChecked }).filter(({ acknowledged }) => !acknowledged);
  expect({ ok, left: left.map(({ id }) => id), unusedAcknowledgements }).toEqual({
    ok: true,
    left: [],
    unusedAcknowledgements: [],
  });
});
