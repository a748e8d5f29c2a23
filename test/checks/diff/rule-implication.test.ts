import { admitsAsMuch } from '../../../lib/checks/diff/rule-implication';

test.each([
  ["self in ['a']", "self in ['b', 'a']"],
  ["!self.startsWith('pg_') && !(self in ['a', 'b'])", "!self.startsWith('pg_') && !(self in ['a'])"],
  ['size(self) <= 10 && self != 1', 'size(self) <= 20'],
  ['self.n > 2', 'has(self.m) || self.n > 1'],
  ['!(self.a || self.n >= 3)', '!(self.n >= 5)'],
])('what %s admits, %s does, and not the reverse', (strict, loose) => {
  expect([admitsAsMuch(strict, loose), admitsAsMuch(loose, strict)]).toEqual([true, false]);
});

test.each([
  ['self.a <= 1', 'self.b <= 2'],
  ['self.a <= self.b', 'self.a <= 2'],
  ['self > 1 && self == oldSelf', 'self > 1'],
  ['self == 1', 'self == 2'],
  ['self.(', 'self'],
])('nothing is proved of %s and %s', (earlier, rule) => expect(admitsAsMuch(earlier, rule)).toBe(false));
