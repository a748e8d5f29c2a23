import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { diff } from '../../../lib/checks/diff';
import { parseYaml } from '../../../lib/manifests/yaml';
import { referencePlatform } from '../../../main';
import { synthesisedFiles } from '../../examples/synthesised-files';
import { scratchFolder } from '../../manifests/scratch-folder';
import { configMap, document } from './platform';

const examples = join(__dirname, '../../../examples');

function filesOf(name): Record<string, string> {
  if (name === 'reference') return synthesisedFiles(referencePlatform);
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const [build] = Object.values<any>(require(join(examples, name, 'main')));
  return synthesisedFiles((app) => (build(app), app));
}

const isXrd = ({ kind }) => kind === 'CompositeResourceDefinition';
const specSchemas = (xrd) => xrd.spec.versions.map(({ schema }) => schema.openAPIV3Schema.properties.spec);
const nextPatch = (text) => text.replace(/\d+$/, (patch) => Number(patch) + 1);

/** The last template of a composition whose steps can all be run. */
function editTemplate({ kind, spec }, edit) {
  const isRun = ({ functionRef }) => !/kcl/.test(functionRef.name);
  const inline =
    kind === 'Composition' &&
    spec.pipeline.every(isRun) &&
    spec.pipeline.findLast((one) => one.input?.inline)?.input.inline;
  if (inline?.templates) inline.templates[0] = edit(inline.templates[0]);
  else if (inline) inline.template = edit(inline.template);
}

/** Each edits a manifest in place. */
const EVERYDAY = {
  'an image': (one) => {
    if (one.spec?.image) one.spec.image += '-2';
    editTemplate(one, (text) => text.replace(/^( +(?:- )?image: [\w./-]+:[\w.-]+)$/gm, '$1-2'));
  },
  'a replica count': (one) => {
    if (one.spec?.replicas) one.spec.replicas++;
    editTemplate(one, (text) => text.replace(/^( +replicas:) 1$/gm, '$1 2'));
  },
  'a label': (one) => {
    one.metadata.labels = { ...one.metadata.labels, 'cost-centre': 'shop' };
    const label = (text) =>
      /^ {2}labels:/m.test(text)
        ? text.replace(/^ {2}labels:\n(?= {4}\w)/m, '$&    cost-centre: shop\n')
        : text.replace(/^metadata:\n/m, '$&  labels: { cost-centre: shop }\n');
    editTemplate(one, (text) =>
      text
        .split(/^(?=---$)/m)
        .map((part) => (part.includes('name:') ? label(part) : part))
        .join(''),
    );
  },
  'a new optional field': (one) => {
    for (const spec of isXrd(one) ? specSchemas(one) : [])
      spec.properties = { ...spec.properties, owner: { type: 'string' } };
  },
  'a new resource': (one) => {
    const added = { ...configMap(''), metadata: { annotations: { 'gotemplating.fn.crossplane.io/ready': 'True' } } };
    editTemplate(one, (text) => `${text}\n${document('added', added)}`);
  },
  'a description': (one) => {
    for (const spec of isXrd(one) ? specSchemas(one) : []) spec.description = 'What a team asks for.';
  },
  "a provider's patch release": (one) => {
    if (one.kind === 'Provider') one.spec.package = nextPatch(one.spec.package);
  },
};

/** The files with every everyday change made to them, and the changes that found something to edit. */
function edited(files: Record<string, string>) {
  const made = new Set<string>();
  const edit = (manifest) => {
    for (const [name, change] of manifest?.metadata ? Object.entries(EVERYDAY) : []) {
      const was = JSON.stringify(manifest);
      change(manifest);
      if (JSON.stringify(manifest) !== was) made.add(name);
    }
    return dump(manifest, { lineWidth: -1, noRefs: true });
  };
  const entries = Object.entries(files).map(([path, text]) => [
    path,
    /\.ya?ml$/.test(path) ? parseYaml(text).map(edit).join('---\n') : text,
  ]);
  return { files: Object.fromEntries(entries), made };
}

// The lab's mistakes are there to fail, and hold several attempts at one composition.
test.each(['reference', ...readdirSync(examples).filter((name) => name !== 'lab-mistakes')])(
  'the everyday changes to %s need no acknowledgement',
  async (name) => {
    const before = filesOf(name);
    const after = edited(before);
    if (name === 'reference') expect([...after.made].sort()).toEqual(Object.keys(EVERYDAY).sort());

    const { changes, notChecked, ok } = await diff(scratchFolder(before), scratchFolder(after.files));
    const blocked = [
      ...changes.filter(({ impact }) => /breaking|destructive/.test(impact)),
      ...notChecked.filter(({ blocking }) => blocking),
    ];
    expect(blocked.map(({ id, message }) => `${id}: ${message}`)).toEqual([]);
    expect(ok).toBe(true);
    expect(changes.length).toBeGreaterThan(0);
  },
  30_000,
);

test('a Workload that loses its dataServiceRef shows the variables that its pods lose', async () => {
  const before = filesOf('reference');
  const after = Object.entries(before).map(([path, text]) => [path, text.replace('  dataServiceRef: orders-db\n', '')]);
  const result = await diff(scratchFolder(before), scratchFolder(Object.fromEntries(after)));
  const { fields } = result.changes.find(
    ({ type, subject }) => type === 'changed' && subject.startsWith('Deployment'),
  )!;
  expect(JSON.stringify(fields.filter(({ after }) => after === undefined))).toContain('DB_HOST');
}, 30_000);
