import * as library from 'cdk8s-crossplane';
import { z } from 'zod';
import { picker } from '../../expr/generated';
import { Bucket, Thing } from '../platform';
import { coverageTest, FUNCTIONS, seeds, trackedFunctions } from './generator';
import { DOCUMENT, type Edit, edited, FACT_FIELDS, hidings, type State, wholeState, World } from './observed-state';
import { CONSTRUCTS, observingPlatform, observingProgram } from './observing-programs';

const NEW_VALUES = {
  text: 'south',
  size: '1.10',
  count: 4,
  flag: false,
  texts: ['a'],
  labels: { one: '1' },
  items: [{ id: 'second', on: false }],
};

/** The real changes to what a program reads. */
function changes(reads: string[]): Edit[] {
  return reads.flatMap((read): Edit[] => {
    const [name, field, ...deeper] = read.split('.');
    if (!(field in NEW_VALUES) || deeper.length > 0) return [];
    // An edit of the XR is a merge patch, which keeps a map's other keys.
    if (name === 'xr' && field === 'labels') return [];
    const change: Edit = [`${read} changes`, (state) => (state[name].facts[field] = NEW_VALUES[field])];
    return name.startsWith('peer') ? [change, [`${name} leaves`, (state) => (state[name].missing = true)]] : [change];
  });
}

/** What was there and is gone. A missing resource is made again at once, and what its absence alone created may go. */
function lostIn({ created, deleted, orphaned }): string[] {
  const fresh = new Set(created.map(({ manifest }) => manifest.metadata.uid));
  return [...deleted, ...orphaned]
    .filter(({ manifest }) => !fresh.has(manifest.metadata.uid))
    .map(({ key, kind, name }) => key ?? `${kind} ${name}`);
}

const outcomeOf = ({ xr }: World) => ({ keys: xr.keys, ready: xr.ready, error: xr.error });

async function newXrIn(program, state: State) {
  const world = new World(program);
  await world.show(state);
  return world;
}

describe('a generated program', () => {
  const { x, uncalled } = trackedFunctions();
  const unused = new Set(CONSTRUCTS);
  const seen = { held: 0, deleted: 0 };

  test.each(seeds(Math.ceil(FUNCTIONS.length / 2)))(
    'deletes nothing while state is hidden, and follows a real change (seed %i)',
    async (seed) => {
      const pick = picker(seed);
      const program = observingProgram(x, pick, seed);
      for (const name of program.constructs) unused.delete(name);
      const world = await newXrIn(program, wholeState());
      const settled = outcomeOf(world);
      expect([settled.error, world.xr.waitingFor]).toEqual([undefined, []]);

      const ways = hidings(program.reads);
      const trials = ways.length === 0 ? [] : [[pick(ways)], [pick(ways)], [pick(ways), pick(ways)]];
      for (const hidden of trials) {
        const hiding = hidden.map(([name]) => name).join(' and ');
        const lost = lostIn(await world.show(edited(...hidden)));
        expect({ hiding, lost }).toEqual({ hiding, lost: [] });
        // Ready says that nothing is being held, so the XR has just what a new one would get.
        if (world.xr.ready) {
          expect({ hiding, ...outcomeOf(world) }).toEqual({
            hiding,
            ...outcomeOf(await newXrIn(program, edited(...hidden))),
          });
        } else seen.held++;

        await world.show(wholeState());
        expect({ after: hiding, ...outcomeOf(world) }).toEqual({ after: hiding, ...settled });
      }

      const real = pick(changes(program.reads));
      if (!real) return;
      const { deleted } = await world.show(edited(real));
      const [change] = real;
      expect({ change, ...outcomeOf(world) }).toEqual({ change, ...outcomeOf(await newXrIn(program, edited(real))) });
      seen.deleted += deleted.length;
    },
  );

  coverageTest('the programs use every construct and expression function, and both hold and delete', () => {
    expect([...unused, ...uncalled]).toEqual([]);
    expect(seen.held).toBeGreaterThan(20);
    expect(seen.deleted).toBeGreaterThan(5);
  });
});

describe('a program written for one case', () => {
  const x: any = library;
  const facts = (c) => c.lookUp('found', Bucket, { name: 'found' }).observed.status.atProvider;
  const maybe = (c) => c.lookUp('maybe', Bucket, { name: 'maybe', optional: true }).observed;
  const peers = (c) => c.lookUpAll('peers', Bucket, { labels: { role: 'peer' }, select: (one) => one.metadata.name });
  const onlyWhen = (test) => (c) => c.resource('thing', Thing, {}, { when: test(c) });
  const forEach = (list) => (c) => c.forEach(list(c), { key: (id) => id }, (each) => each.resource('thing', Thing, {}));
  const set = (name, field) => (state) => (state[name].facts[field] = NEW_VALUES[field]);
  const parsed = (c) => x.parseJson(facts(c).document, DOCUMENT);
  const rewrite = (from, to) => (state) => (state.found.facts.document = state.found.facts.document.replace(from, to));
  const remove = (name) => (state) => (state[name].missing = true);

  test.each([
    [
      'an edit of the XR',
      onlyWhen((c) => x.and(c.xr.spec.flag, x.orElse(facts(c).flag, false))),
      set('xr', 'flag'),
      'thing',
    ],
    ['a value that turns false', onlyWhen((c) => x.orElse(facts(c).flag, false)), set('found', 'flag'), 'thing'],
    ['a parsed value that turns false', onlyWhen((c) => parsed(c).flag), rewrite('true', 'false'), 'thing'],
    [
      'a position that a list no longer has',
      onlyWhen((c) => x.isPresent(x.at(facts(c).texts, 1))),
      set('found', 'texts'),
      'thing',
    ],
    ['a shorter list', forEach((c) => x.orElse(facts(c).texts, [])), set('found', 'texts'), 'thing/b'],
    ['a key of a map that is read whole', forEach((c) => x.keys(facts(c).labels)), set('found', 'labels'), 'thing/two'],
    ['an object that leaves a search', forEach(peers), remove('peer-b'), 'thing/peer-b'],
    ['the name of an optional look-up', onlyWhen((c) => x.isPresent(maybe(c).metadata.name)), remove('maybe'), 'thing'],
    ['the uid of an optional look-up', onlyWhen((c) => x.isPresent(maybe(c).metadata.uid)), remove('maybe'), 'thing'],
    [
      'a list in which nothing is found any more',
      onlyWhen((c) => x.isPresent(x.find(facts(c).items, (item) => x.orElse(item.on, false)).id)),
      set('found', 'items'),
      'thing',
    ],
    [
      'any change to a list that a replaceable resource reads whole',
      (c) => c.resource('thing', Thing, { spec: { id: x.first(facts(c).items).id } }, { replaceOnChange: true }),
      (state) => delete state.found.facts.items[0].on,
      expect.stringMatching(/^thing\//),
    ],
  ])('a real removal deletes: %s', async (name, build, edit, key) => {
    const world = await newXrIn(observingPlatform(build), wholeState());
    expect(lostIn(await world.show(edited([name, edit])))).toEqual([key]);
    expect(world.xr).toBeReady();
  });

  test.each([
    [
      'a required field of an item in the environment',
      (c, { chart }) => {
        const config = new x.EnvironmentConfig(chart, 'environment', { schema: z.object(FACT_FIELDS) });
        c.forEach(c.environment(config).items, { key: (item) => item.id }, (each) => each.resource('thing', Thing, {}));
      },
      (state) => delete state.environment.facts.items[0].id,
    ],
    ['a parsed field that has a default', onlyWhen((c) => parsed(c).flag), rewrite('"flag":true,', '')],
    ['a parsed field that turns null', onlyWhen((c) => x.isPresent(parsed(c).text)), rewrite('"west"', 'null')],
    [
      'a default in a parsed item',
      (c) =>
        c.forEach(parsed(c).items, { key: (item) => item.id }, (each, item) =>
          each.resource('thing', Thing, {}, { when: item.on }),
        ),
      rewrite(',"on":true', ''),
    ],
    ...[x.merge, x.deepMerge].map((merge): any => [
      `a parsed field that ${merge.name} fills in`,
      onlyWhen((c) => x.eq(merge({ text: 'none' }, parsed(c)).text, 'west')),
      rewrite('"text":"west",', ''),
    ]),
    [
      'an inner field that deepMerge fills in',
      onlyWhen((c) => x.eq(x.deepMerge({ inner: { text: 'none' } }, facts(c)).inner.text, 'deep')),
      (state) => delete state.found.facts.inner.text,
    ],
    [
      'a field of an item that is read with its index',
      forEach((c) => x.map(facts(c).items, (item, index) => x.when(x.orElse(item.on, false), index))),
      (state) => delete state.found.facts.items[0].on,
    ],
    [
      'a value that a condition waits for',
      onlyWhen((c) => x.eq(x.waitFor(x.at(facts(c).texts, 1)), 'b')),
      set('found', 'texts'),
    ],
  ])('absence deletes nothing: %s', async (name, build, edit) => {
    const world = await newXrIn(observingPlatform(build), wholeState());
    expect(lostIn(await world.show(edited([name, edit])))).toEqual([]);
  });
});
