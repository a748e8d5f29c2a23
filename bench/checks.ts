import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { command, inScratchFolder } from './built';
import { medians, runNodeFor, type Time } from './cost';
import { ratio, type Result, timeRatio } from './result';

const KEY = 'gotemplating.fn.crossplane.io/composition-resource-name';

/** An API whose composition is one template, as YAML. */
function platform(template: string, spec: object = {}): string {
  const openAPIV3Schema = { type: 'object', properties: { spec: { type: 'object', ...spec } } };
  const input = {
    apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
    kind: 'GoTemplate',
    source: 'Inline',
    inline: { template },
  };
  const xrd = {
    apiVersion: 'apiextensions.crossplane.io/v2',
    kind: 'CompositeResourceDefinition',
    metadata: { name: 'stores.example.org' },
    spec: {
      group: 'example.org',
      names: { kind: 'Store', plural: 'stores' },
      versions: [{ name: 'v1', served: true, referenceable: true, schema: { openAPIV3Schema } }],
    },
  };
  const composition = {
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'Composition',
    metadata: { name: 'store' },
    spec: {
      compositeTypeRef: { apiVersion: 'example.org/v1', kind: 'Store' },
      mode: 'Pipeline',
      pipeline: [
        { step: 'render', functionRef: { name: 'function-go-templating' }, input },
        { step: 'ready', functionRef: { name: 'function-auto-ready' } },
      ],
    },
  };
  return [xrd, composition].map((one) => dump(one)).join('---\n');
}

const repeated = (count: number, document: (key: string) => string) =>
  Array.from(
    { length: count },
    (_, n) => `---\nmetadata: { annotations: { ${KEY}: r${n} } }\n${document(`r${n}`)}\n`,
  ).join('');

const deployment = (app: string) => `apiVersion: apps/v1
kind: Deployment
spec:
  {{- if .observed.composite.resource.spec.ha }}
  replicas: 2
  {{- end }}
  selector: { matchLabels: { app: ${app} } }
  template: { metadata: { labels: { app: ${app} } }, spec: { containers: [{ name: app, image: 'app:1' }] } }`;

/** Runs a command whose exit code may be 1, for what it finds. */
const run = (...args: string[]) => runNodeFor([0, 1], [command, ...args]);

async function tenfold(folder: string, name: string): Promise<Result> {
  const sized = (count: number) => {
    const file = join(folder, `${count}.yaml`);
    writeFileSync(file, platform(repeated(count, deployment), { properties: { ha: { type: 'boolean' } } }));
    return () => run(name, file);
  };
  const [start, small, large] = await medians(3, [sized(1), sized(50), sized(500)]);
  const net = ({ cpuMs, clockMs }: Time) => ({ cpuMs: cpuMs - start.cpuMs, clockMs: clockMs - start.clockMs });
  return timeRatio(
    `${name} of 500 Deployments in a composition, against 50, net of start-up`,
    net(large),
    net(small),
    15,
  );
}

function refusal(folder: string, work: string, text: string): Result[] {
  const file = join(folder, 'refused.yaml');
  writeFileSync(file, text);
  const { cpuMs, megabytes } = run('check', file);
  return [ratio(`refusing ${work}`, cpuMs, 2000, 'ms of CPU', 1), ratio('its memory', megabytes, 500, 'MB', 1)];
}

export function benchChecks(): Promise<Result[]> {
  const itself = repeated(3, () => 'apiVersion: example.org/v1\nkind: Store\nspec: {}');
  const depth = '{{ add1 .observed.composite.resource.spec.depth }}';
  const deeper = repeated(3, () => `apiVersion: example.org/v1\nkind: Store\nspec: { depth: ${depth} }`);
  const huge = { required: ['text'], properties: { text: { type: 'string', minLength: 1e9 } } };
  return inScratchFolder(async (folder) => [
    await tenfold(folder, 'check'),
    await tenfold(folder, 'audit'),
    ...refusal(folder, 'an XR that composes three of itself', platform(itself)),
    ...refusal(
      folder,
      'one that gives each another spec',
      platform(deeper, { properties: { depth: { type: 'integer', default: 0 } } }),
    ),
    ...refusal(folder, 'a minLength of a billion', platform(repeated(1, deployment), huge)),
  ]);
}
