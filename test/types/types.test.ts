import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createProgram, errorsIn } from '../../scripts/typescript-program';

const names = readdirSync(__dirname).filter((name) => /(?<!\.test)\.ts$/.test(name));
const control = join(__dirname, 'control.ts');
const program = createProgram(
  [control, ...names.map((name) => join(__dirname, name))],
  {},
  new Map([[control, '// @ts-expect-error\nexport const fine: number = 1;\nexport const wrong: number = undefined;']]),
);

test.each(names)('%s has just the type errors that it expects', (name) => {
  expect(errorsIn(program, join(__dirname, name))).toEqual([]);
});

test('an error that is expected and absent fails, as does one that only strict finds', () => {
  expect(errorsIn(program, control).sort()).toEqual([
    "test/types/control.ts:1: Unused '@ts-expect-error' directive.",
    "test/types/control.ts:3: Type 'undefined' is not assignable to type 'number'.",
  ]);
});
