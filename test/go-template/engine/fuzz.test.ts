import fc from 'fast-check';
import { parseTemplate, TemplateError, TemplateRefusal } from '../../../lib/go-template/engine';
import { contextOf, SPEC } from './cases';
import { mutant } from './generated';

const WORDS = String.raw`{{ {{ }} }} {{- -}} ( ) | := = , . $ $a .a .name " "a" ' \ /* */ 1 -1 0x 1e .5 nil true if else end range with define block template break continue print list include and é 😀`;
const soup = fc
  .array(fc.tuple(fc.constantFrom(...WORDS.split(' '), '`', '\n', '\0', '\ud800'), fc.constantFrom('', ' ', ' ')), {
    maxLength: 30,
  })
  .map((words) => words.flat().join(''));

function finishesOrErrors(source: string, delimiters = {}) {
  try {
    expect(typeof parseTemplate(source, delimiters).render(SPEC, contextOf())).toBe('string');
  } catch (error) {
    if (error instanceof TemplateRefusal) return;
    if (!(error instanceof TemplateError)) throw error;
    expect(error.line).toBeLessThanOrEqual(source.split('\n').length);
  }
}

const options = { seed: 4, numRuns: Number(process.env.TEMPLATE_SEEDS ?? 1500) };

test('any run of tokens finishes, or gives a template error', () => {
  fc.assert(
    fc.property(soup, (words) => finishesOrErrors(`{{ ${words} }}`)),
    options,
  );
});

test('any text, under any delimiters, finishes or gives a template error', () => {
  const delimiter = fc.constantFrom('', '{{', '}}', '(', ')', ' ', '-', '.', '"', 'é');
  const text = fc.oneof(soup, fc.string({ unit: 'binary' }));
  fc.assert(
    fc.property(text, delimiter, delimiter, (source, left, right) => finishesOrErrors(left + source, { left, right })),
    options,
  );
});

test('a damaged template finishes, or gives a template error', () => {
  fc.assert(
    fc.property(fc.nat(), (seed) => finishesOrErrors(mutant(seed))),
    options,
  );
});
