import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { App } from 'cdk8s';
import { ported } from '../../examples/ported/main';
import { diff } from '../../lib/checks/diff';
import { scratchFolder } from '../manifests/scratch-folder';

const yaml = join(__dirname, '../../examples/ported/yaml');

/** The port's output, with a slip in it. */
function synthesised(slip = (text) => text) {
  const outdir = scratchFolder();
  ported(new App({ outdir })).synth();
  const file = join(outdir, 'platform.k8s.yaml');
  writeFileSync(file, slip(readFileSync(file, 'utf8')));
  return outdir;
}

test('the port changes nothing, though it adds its bookkeeping', async () => {
  const dist = synthesised();
  expect(readFileSync(join(dist, 'platform.k8s.yaml'), 'utf8')).toMatch(
    /observedGeneration[^]*cdk8s-crossplane\/revision/,
  );
  expect(await diff(yaml, dist)).toMatchObject({ ok: true, changes: [], notChecked: [], compared: { xrs: 2 } });
});

test('it changes nothing for samples either', async () => {
  const result = await diff(
    [join(yaml, 'xrd.yaml'), join(yaml, 'composition.yaml')],
    join(synthesised(), 'platform.k8s.yaml'),
  );
  expect(result).toMatchObject({ changes: [], notChecked: [], compared: { xrs: 0, samples: 3 } });
});

test.each([
  ['another port', 'targetPort: 8080', 'targetPort: 80', 'changed:Site/web/blog:service'],
  ['another name', '%v-session', '%v-sessions', 'renamed:Site/web/blog:session'],
  ['another key', /(?<="key" ")service/g, 'svc', 'replaced:Site/web/blog:service'],
  ['a password that is not kept', /SESSION_KEY/g, 'SESSION_SECRET', 'changed:Site/web/blog:session'],
])('a port with %s shows', async (_, from, to, id) => {
  const { changes } = await diff(
    yaml,
    synthesised((text) => text.replace(from, to)),
  );
  expect(changes.map((change) => change.id)).toContain(id);
});
