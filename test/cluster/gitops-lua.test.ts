import { healthCases } from '../gitops/health-cases';
import { parse, platform } from '../gitops/platform';
import { requirePrograms, run } from './servers';

beforeAll(() => requirePrograms('lua'));
const files = platform({ tool: 'argo-cd', repoUrl: 'https://git.example.org/platform.git' }).gitops.files();
const scripts = Object.entries<string>(parse(files['argo-cd/argocd-cm.patch'])[0].data);

function literal(value: unknown): string {
  if (Array.isArray(value)) return `{${value.map(literal).join(',')}}`;
  if (typeof value !== 'object') return JSON.stringify(value);
  return `{${Object.entries(value as object)
    .map(([key, item]) => `["${key}"]=${literal(item)}`)
    .join(',')}}`;
}

/** Runs a script as Argo CD does: with `obj`, and without the string library. */
function verdict(kind: string, object: unknown): Promise<string> {
  const [, script] = scripts.find(([key]) => key.endsWith(`_${kind}`))!;
  const sandbox = `{ obj = ${literal(object)}, ipairs = ipairs, pairs = pairs, table = table }`;
  const input = `getmetatable("").__index = nil\nprint(assert(load([==[${script}]==], "health", "t", ${sandbox}))().status)`;
  return run(['lua', '-'], { input });
}

const application = (sync: string, health: string) => ({
  status: { sync: { status: sync }, health: { status: health } },
});

test.each([
  ...healthCases,
  ['Application', 'working', application('Synced', 'Healthy'), 'Healthy'],
  ['Application', 'not yet synced', application('OutOfSync', 'Healthy'), 'Progressing'],
  ['Application', 'broken', application('Synced', 'Degraded'), 'Degraded'],
  ['Application', 'fresh', {}, 'Progressing'],
  ['Composition', 'there', {}, 'Healthy'],
])('Argo CD reads a %s that is %s', async (kind, _what, object, expected) => {
  expect(await verdict(kind as string, object)).toBe(expected);
});
