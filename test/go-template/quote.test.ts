import { pieces, quote } from '../../lib/go-template/quote';

test.each([
  [' !#[]~', '" !#[]~"'],
  ['a"b', '"a\\"b"'],
  ['a\\b', '"a\\\\b"'],
  ['a\n', '"a\\n"'],
  ['\x1f', '"\\u001f"'],
  ['\x7f', '"\\u007f"'],
  ['é\u2028', '"é\\u2028"'],
])('%j is quoted as %s', (text, quoted) => {
  expect(quote(text)).toBe(quoted);
});

test('a piece counts each character as it is quoted, and ends after a line break', () => {
  expect(pieces('abc"d\\e\n\nf', 4)).toEqual(['abc', '"d', '\\e', '\n', '\n', 'f']);
  expect(pieces('a\nb', 40)).toEqual(['a\n', 'b']);
});
