import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Testing } from 'cdk8s';
import { check } from 'cdk8s-crossplane';
import { dataPlanes } from '../../examples/data-planes/main';
import { CATALOGUE, ruleCatalogue } from '../../scripts/rule-catalogue';

const root = join(__dirname, '../..');

test('the reference platform is clean, with nothing suppressed or unchecked', async () => {
  const { findings, suppressed, checked } = await check(join(root, 'dist'));
  expect({ findings, suppressed }).toEqual({ findings: [], suppressed: [] });
  expect(checked.xrs).toBeGreaterThan(checked.compositions);
});

test("cloud backings raise no alarm without their providers' CRDs", async () => {
  const app = dataPlanes(Testing.app());
  app.synth();
  const { findings } = await check(app.outdir);
  expect(findings.filter(({ level }) => level !== 'unchecked')).toEqual([]);
});

test("each of the lab's mistakes is reported on the line that is marked with it, and nothing else is", async () => {
  const folder = join(root, 'examples/lab-mistakes');
  const marked = readdirSync(folder).flatMap((file) =>
    readFileSync(join(folder, file), 'utf8')
      .split('\n')
      .flatMap(
        (line, index) =>
          /# mistake: (\S+)/
            .exec(line)
            ?.slice(1)
            .map((id) => `${file}:${index + 1} ${id}`) ?? [],
      ),
  );
  const { findings } = await check(folder);
  const reported = findings.filter(({ level }) => level !== 'unchecked');
  expect(reported.map(({ id, origin }) => `${basename(origin.file!)}:${origin.line} ${id}`).sort()).toEqual(
    marked.sort(),
  );
});

test('docs/reference/rules.md is what `npm run docs:rules` writes', () => {
  expect(readFileSync(CATALOGUE, 'utf8')).toBe(ruleCatalogue());
});
