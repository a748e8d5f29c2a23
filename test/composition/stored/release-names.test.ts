// Clusters hold these names. Never update one: change the library until it gives them again.
import { createHash } from 'node:crypto';
import * as x from 'cdk8s-crossplane';
import { generatedValueKey } from '../../../lib/composition/stored/chart-names';
import { running } from '../platform';

const hash = (text) => createHash('sha256').update(text).digest('hex').slice(0, 8);

test("a release's default name in a loop", async () => {
  const chart = { repository: 'https://charts.example.org', name: 'cache', version: '1.0.0' };
  const { sim, xr } = running({}, (c, { target }) =>
    c.forEach(['eu'], { key: (one) => one }, (each) => new x.HelmRelease(each, 'cache', { target, chart })),
  );
  await sim.settle({ healthy: true });
  expect(xr.resource('cache/eu').manifest.metadata.annotations['crossplane.io/external-name']).toBe(
    `shop-cache-${hash('App.example.org/default/shop/["cache","eu"]')}`,
  );
});

test('the key that keeps a generated value', () => {
  expect(generatedValueKey(['auth', 'password'])).toBe('auth.password');
  expect(generatedValueKey(['a.b', 'C d'])).toBe(`a-b-c-d-${hash('["a.b","C d"]')}`);
});
