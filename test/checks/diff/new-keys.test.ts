import { diff } from '../../../lib/checks/diff';
import { blocking, configMap, database, object, platform } from './platform';

const messagesOf = async (before, after) =>
  blocking(await diff(platform(before), platform(after))).map(({ type, message }) => `${type}: ${message}`);

test.each([
  ['keeps its name', 'replaced', database(), database()],
  ['gets another Object', 'replaced', object(configMap('a'), {}, 'one'), object(configMap('a'), {}, 'two')],
  ['gets another name too', 'deleted', configMap('one'), configMap('two')],
])('a resource that gets a new key and %s is told of previousKeys', async (_, type, old, now) => {
  expect(await messagesOf({ old }, { now })).toEqual([
    expect.stringMatching(new RegExp(`^${type}: .*from old to now.*previousKeys`)),
  ]);
});

test.each([
  ['another kind comes', { old: configMap('one') }, { now: database() }],
  ["a loop's item gives way to another", { 'host/a': configMap('a') }, { 'host/b': configMap('b') }],
])('previousKeys is not suggested when %s', async (_, before, after) => {
  expect(await messagesOf(before, after)).toEqual(['deleted: It stores no data of its own.']);
});
