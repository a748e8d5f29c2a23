import { Testing } from 'cdk8s';
import { Composition, get, k8s, waitFor, Xrd } from 'cdk8s-crossplane';
import { z } from 'zod';
import { scratchFolder } from '../manifests/scratch-folder';
import { runCommand } from './run-command';

/** A composition that reads a key of a ConfigMap that it looks up. No stand-in has a field that tells of a failure. */
function platform(key = 'copy', field = 'lastError') {
  const chart = Testing.chart();
  const xrd = new Xrd(chart, 'store', { group: 'example.org', kind: 'Store', spec: z.object({ site: z.string() }) });
  const composition = new Composition(chart, 'store-copy', { xrd });
  const site = composition.lookUp('site', k8s.ConfigMap, { name: composition.xr.spec.site });
  composition.resource(key, k8s.ConfigMap, { data: { copy: waitFor(get(site.observed.data, field)) } });
  return Testing.synth(chart);
}

const at = (name) => ({ name, namespace: 'shop' });
const store = { apiVersion: 'example.org/v1alpha1', kind: 'Store', metadata: at('orders'), spec: { site: 'north' } };
const site = { apiVersion: 'v1', kind: 'ConfigMap', metadata: at('north'), data: { lastError: 'none' } };
const folder = (...manifests) => scratchFolder({ 'all.json': JSON.stringify(manifests) });
const [definitions, renamed] = [platform(), platform('other')];
const WAITS = /waits for site\S*lastError/;
const FIX = 'Add the looked-up object, or an XR that names one, to the input.';

describe.each([
  ['a sample', []],
  ['an XR', [store]],
])('when %s waits for a look-up that is not in the input', (_, xrs) => {
  test('check reports the composition as not checked, once', async () => {
    const input = folder(...definitions, ...xrs);
    const { code, stdout } = await runCommand('check', input, '--fail-on', 'unchecked', '--format', 'json');
    expect(code).toBe(1);
    expect(JSON.parse(stdout).findings.filter(({ id }) => id === 'not-rendered')).toMatchObject([
      { level: 'unchecked', message: expect.stringMatching(WAITS), fix: expect.stringContaining(FIX) },
    ]);
  });

  test('audit says that it audited nothing, and why', async () => {
    const { stdout } = await runCommand('audit', folder(...definitions, ...xrs));
    expect(stdout).toMatch(WAITS);
    expect(stdout).toContain(FIX);
    expect(stdout).toMatch(
      /\nNothing was audited\. Not fully checked: 1 of 1 compositions\. Verdict: nothing-audited\.\n$/,
    );
  });

  test('diff gives the same fix', async () => {
    const { code, stdout } = await runCommand('diff', folder(...definitions, ...xrs), folder(...renamed, ...xrs));
    expect(code).toBe(1);
    expect(stdout).toMatch(WAITS);
    expect(stdout).toContain(FIX);
  });
});

test('a stand-in has any other key that is read, so nothing waits', async () => {
  const [before, after] = ['copy', 'other'].map((key) => folder(...platform(key, 'location'), store));
  expect((await runCommand('check', before, '--fail-on', 'unchecked')).stdout).not.toContain('not-rendered');
  expect((await runCommand('diff', before, after)).stdout).toContain('id: deleted:Store/shop/orders:copy');
});

test('the fix works, although the samples still wait', async () => {
  const input = folder(...definitions, store, site);
  expect((await runCommand('check', input)).stdout).not.toContain('not-rendered');
  expect((await runCommand('audit', input)).stdout).toMatch(/ in 1 resource\. Verdict: sound\.\n$/);
});

test('render --settle warns of what it still waits for', async () => {
  const render = (...more) =>
    runCommand('render', `${folder(store)}/all.json`, folder(...definitions, ...more), '--settle');
  const { code, stderr } = await render({ ...site, data: {} });
  expect(code).toBe(0);
  expect(stderr).toMatch(WAITS);
  expect(stderr).toMatch(/^warning: .* still waiting: .*CRD.*--observed-resources.*looked-up object/);
  expect((await render()).stderr).toContain('still waiting');
  expect((await render(site)).stderr).toBe('');
});

test('a looked-up object that is there, but lacks the key, is not called missing', async () => {
  const { stdout } = await runCommand('check', folder(...definitions, store, { ...site, data: {} }));
  expect(stdout).toMatch(WAITS);
  expect(stdout).toContain('Fix: For a field of a looked-up object, set it in the input.');
});
