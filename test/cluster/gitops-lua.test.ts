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

const ago = (seconds: number) => new Date(Date.now() - seconds * 1000).toISOString().replace(/\.\d+/, '');

/** Runs a script as Argo CD does: with `obj`, and without the string library. */
function verdict(kind: string, object, field = 'status'): Promise<string> {
  const obj = { ...object, metadata: { creationTimestamp: ago(5), ...object.metadata } };
  const [, script] = scripts.find(([key]) => key.endsWith(`_${kind}`))!;
  const sandbox = `{ obj = ${literal(obj)}, require = function(name) return ({ os = { time = os.time, date = os.date } })[name] end, ipairs = ipairs, pairs = pairs, table = table }`;
  const input = `getmetatable("").__index = nil\nprint(assert(load([==[${script}]==], "health", "t", ${sandbox}))().${field})`;
  return run(['lua', '-'], { input });
}

const application = (sync: string, health: string, since = 5, more = {}) => ({
  status: { sync: { status: sync }, health: { status: health, lastTransitionTime: ago(since) }, ...more },
});

test.each([
  ...healthCases,
  ['Application', 'working', application('Synced', 'Healthy'), 'Healthy'],
  ['Application', 'not yet synced', application('OutOfSync', 'Healthy'), 'Progressing'],
  ['Application', 'broken', application('Synced', 'Degraded'), 'Degraded'],
  ['Application', 'just edited', application('OutOfSync', 'Healthy', 3600), 'Progressing'],
  ['Application', 'stuck', application('Synced', 'Progressing', 600), 'Degraded'],
  [
    'Application',
    'without its chart',
    application('Unknown', 'Healthy', 5, { conditions: [{ message: 'no chart' }] }),
    'Degraded',
  ],
  [
    'Application',
    'failing to sync',
    application('OutOfSync', 'Healthy', 5, { operationState: { phase: 'Running', retryCount: 1 } }),
    'Degraded',
  ],
  ['Application', 'fresh', {}, 'Progressing'],
  ['Composition', 'there', {}, 'Healthy'],
])('Argo CD reads a %s that is %s', async (kind, _what, object, expected) => {
  expect(await verdict(kind as string, object)).toBe(expected);
});

/** An old object, whose spec was last written some seconds ago, and whose status is written all the time. */
const unready = (type: string, edited: number, changed: number, ...more: object[]) => ({
  metadata: {
    generation: 1,
    creationTimestamp: ago(9000),
    managedFields: [{ time: ago(edited) }, { time: ago(1), subresource: 'status' }],
  },
  status: {
    conditions: [
      ...['Synced', 'Installed'].map((met) => ({ type: met, status: 'True', observedGeneration: 1 })),
      { type, status: 'False', observedGeneration: 1, lastTransitionTime: ago(changed) },
      ...more,
    ],
  },
});

test.each([
  ['Provider', 'a moment after an edit', unready('Healthy', 5, 5), 'Progressing'],
  ['Provider', 'long after an edit, though its condition keeps changing', unready('Healthy', 600, 5), 'Degraded'],
  ['Provider', 'that no controller has looked at', { metadata: { creationTimestamp: ago(600) } }, 'Degraded'],
  ['Store', 'a moment after an edit', unready('Ready', 5, 600), 'Progressing'],
  ['Store', 'that makes progress', unready('Ready', 600, 5), 'Progressing'],
  ['Store', 'that makes none', unready('Ready', 600, 600), 'Degraded'],
])('Argo CD does not wait for ever: an unready %s %s', async (kind, _what, object, expected) => {
  expect(await verdict(kind, object)).toBe(expected);
});

test("Argo CD shows a typed composition's reason", async () => {
  const store = unready('Ready', 5, 5, { type: 'Working', status: 'False', message: 'the image cannot be pulled' });
  expect(await verdict('Store', store, 'message')).toBe('Ready: the image cannot be pulled');
});
