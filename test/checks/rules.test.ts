import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { RULES } from '../../lib/checks/catalogue';
import { check } from '../../lib/checks/check';
import { loadInventories } from '../../lib/checks/load-inventories';
import { renderAll } from '../../lib/checks/trials/render-all';
import { InputError } from '../../lib/manifests/input-error';
import { leavesOf, printPath, withValueAt } from '../../lib/kubernetes/field-path';
import { cases } from './cases';
import { api, composition, doc, status, text, xr, xrd } from './manifests';

const found = async (id, input) => (await check(input)).findings.filter((finding) => finding.id === id);

test.each(cases)('%s reports "%s", and not its correction', async (id, says, build) => {
  const findings = await found(id, build(true));
  expect(findings.map(({ message }) => message).join('\n')).toMatch(says);
  expect(findings.map(({ level }) => level).includes('unchecked')).toBe(/not-(rendered|built)$/.test(id));
  expect(await found(id, build(false))).toEqual([]);
});

test('each rule has a file of its name, and a case', () => {
  const ids = RULES.map(({ id }) => id).sort();
  const files = readdirSync(join(__dirname, '../../lib/checks/rules')).map((file) => file.replace('.ts', ''));
  expect(files.sort()).toEqual(ids);
  expect([...new Set(cases.map(([id]) => id))].sort()).toEqual(ids);
});

test('a field of the wrong type gives findings or a refusal, and never a crash', async () => {
  const inputs = cases.map(([, , build]) => [build(true)].flat(3)).filter((all) => all.every((one) => one.kind));
  const odd = fc.constantFrom<unknown>(null, 7, 'text', '', [], [null], {}, true);
  const property = fc.asyncProperty(
    fc.constantFrom(...inputs),
    fc.nat(),
    fc.nat(),
    fc.nat(),
    odd,
    async (all, which, leaf, depth, value) => {
      const victim = all[which % all.length];
      const leaves = leavesOf(victim);
      const [path] = leaves[leaf % leaves.length];
      const broken = withValueAt(victim, printPath(path.slice(0, 1 + (depth % path.length))), value);
      const outcome = await check(all.map((one) => (one === victim ? broken : one))).catch((error) => error);
      if (!(outcome instanceof InputError))
        expect(outcome).toEqual(expect.objectContaining({ findings: expect.any(Array) }));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 80, endOnFailure: true });
});

test('a canary is rendered, though its XRs follow the stable channel', async () => {
  const stable = { defaultCompositionRevisionSelector: { matchLabels: { channel: 'stable' } } };
  const canary = composition(status('status: { host: a }'), { metadata: { labels: { channel: 'canary' } } });
  const { findings } = await check([xrd({}, { more: stable }), canary, xr()]);
  expect(findings.filter(({ level }) => level !== 'unchecked').map(({ id }) => id)).toEqual(['status-undeclared']);
});

test('the saved output of a render is not taken for an XR to apply', async () => {
  const platform = [xrd({ image: text }, { required: ['image'] })];
  expect(await found('xr-refused', [platform, xr()])).toHaveLength(1);
  expect(await found('xr-refused', [platform, { ...xr(), status: { conditions: [] } }])).toEqual([]);
});

test('a provider reports a field that is read, also inside an object that was asked for', async () => {
  const cache = {
    apiVersion: 'cache.azure.m.upbound.io/v1',
    kind: 'Redis',
    spec: { forProvider: { db: { tls: true } } },
  };
  const port = '{{ dig "resources" "cache" "resource" "status" "atProvider" "db" "port" "" .observed }}';
  const platform = api(doc('cache', cache) + status(`status: { port: "${port}" }`), {}, { status: { port: text } });
  const { runs } = await renderAll(loadInventories(platform)[0], {});
  expect(runs[0].final.status.port).toBe('443');
});
