import { immutableChanges } from '../../lib/checks/immutable-fields';
import { admitObject } from '../../lib/simulator/admission';
import { Kinds } from '../../lib/simulator/kinds';
import { updates } from './updates';

test.each(updates)('$title, for the checks and the simulator alike', ({ before, after, refused }) => {
  const changes = immutableChanges(before, after).map(({ path }) => path.slice(0, refused?.length));
  expect([...new Set(changes)]).toEqual(refused ? [refused] : []);

  const stored = admitObject(new Kinds(), before, undefined).object;
  const update = () => admitObject(new Kinds(), after, stored);
  if (refused) expect(update).toThrow(`is invalid: ${refused}: Invalid value: field is immutable`);
  else expect(update).not.toThrow();
});
