import { readFileSync, writeFileSync } from 'node:fs';
import { builtInObjects, RECORDED_VERDICTS, refusalsOf } from '../schema/built-in-objects';
import { type Cluster, startCluster } from './servers';

let cluster: Cluster;
beforeAll(async () => {
  cluster = await startCluster();
  await cluster.client.apply({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default' } });
});
afterAll(() => cluster?.stop());

/** The API server's verdict on each object, and the objects on which we differ from it. */
async function compare(objects: ReturnType<typeof builtInObjects>) {
  const [verdicts, differences]: string[][] = [[], []];
  for (const { title, object } of objects) {
    const refusal = await cluster.client.dryRun(object).then(
      () => undefined,
      (error) => String(error.message),
    );
    const ours = refusalsOf(object);
    verdicts.push(refusal === undefined ? 'a' : 'r');
    if ((refusal === undefined) !== (ours.length === 0))
      differences.push(`${title}: ${refusal ?? `only we say ${ours}`}`);
  }
  return { verdicts: verdicts.join(''), differences };
}

test('a real API server accepts and refuses the objects that we do', async () => {
  const { verdicts, differences } = await compare(builtInObjects());
  if (process.env.RECORD) writeFileSync(RECORDED_VERDICTS, verdicts.replace(/.{1,100}/g, '$&\n'));
  expect(differences).toEqual([]);
  expect(readFileSync(RECORDED_VERDICTS, 'utf8').replace(/\s/g, '')).toBe(verdicts);
});

test('it does so on objects of another seed', async () => {
  expect((await compare(builtInObjects(1000, Number(process.env.SEED ?? 2)))).differences).toEqual([]);
});
