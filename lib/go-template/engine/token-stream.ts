import { runes, toBytes } from './go/bytes';
import { quote } from './go/strconv';
import type { Token, TokenKind } from './lexer';
import { positionOf, ROOT_NAME, TemplateError } from './position';
import { LIMITS } from './session';

function describe({ kind, text }: Token): string {
  if (kind === 'eof') return 'EOF';
  if (kind === 'keyword') return `<${text}>`;
  return toBytes(text).length > 10 ? `${quote(runes(text).slice(0, 10).join(''))}...` : quote(text);
}

/** The parser's place among the tokens, and the errors that name it. */
export class TokenStream {
  index = 0;
  /** The opening delimiter of the action being read. */
  action?: Token;
  // Go reports an error on the line of the last token that it has looked at.
  private furthest = 0;
  private depth = 0;

  constructor(
    private readonly source: string,
    private readonly tokens: readonly Token[],
  ) {}

  peek(): Token {
    if (this.index > this.furthest) this.furthest = this.index;
    return this.tokenAt(this.index);
  }

  next(): Token {
    const token = this.peek();
    this.index++;
    return token;
  }

  peekPastSpace(): Token {
    while (this.peek().kind === 'space') this.index++;
    return this.peek();
  }

  nextPastSpace(): Token {
    this.peekPastSpace();
    return this.next();
  }

  expect(kind: TokenKind, context: string): Token {
    const token = this.nextPastSpace();
    return token.kind === kind ? token : this.unexpected(token, context);
  }

  nested<T>(parse: () => T): T {
    if (++this.depth > LIMITS.nesting) this.fail(`nested deeper than the simulator's limit of ${LIMITS.nesting}`);
    const result = parse();
    this.depth--;
    return result;
  }

  fail(message: string): never {
    const position = positionOf(this.source, this.tokenAt(this.furthest).offset);
    throw new TemplateError(`template: ${ROOT_NAME}:${position.line}: ${message}`, position);
  }

  unexpected(token: Token, context: string): never {
    if (token.kind !== 'error') this.fail(`unexpected ${describe(token)} in ${context}`);
    const started = positionOf(this.source, (this.action ?? token).offset).line;
    if (started === positionOf(this.source, token.offset).line) this.fail(token.text);
    this.fail(`${token.text}${token.text.endsWith(' action') ? '' : ' in action'} started at ${ROOT_NAME}:${started}`);
  }

  private tokenAt(index: number): Token {
    return this.tokens[index] ?? { kind: 'eof', offset: this.source.length, text: '' };
  }
}
