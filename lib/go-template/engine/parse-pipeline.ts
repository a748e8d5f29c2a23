import { Bindings } from './bindings';
import { runes } from './go/bytes';
import { codeOf, ESCAPE, fitsInt64, parseFloat64, parseIntegerLiteral, quote, unescape, unquote } from './go/strconv';
import type { Token } from './lexer';
import type { TokenStream } from './token-stream';
import { type Command, describe, type NumberLiteral, type Operand, type Pipeline } from './tree';

const isSymbol = (token: Token, text: string): boolean => token.kind === 'symbol' && token.text === text;
export const isKeyword = (token: Token, text: string): boolean => token.kind === 'keyword' && token.text === text;

const TERMS = new Set(['bool', 'character', 'field', 'identifier', 'number', 'string', 'variable']);
const CONSTANTS = new Set(['bool', 'dot', 'nil', 'number', 'string']);

const startsTerm = (token: Token): boolean =>
  TERMS.has(token.kind) || isKeyword(token, '.') || isKeyword(token, 'nil') || isSymbol(token, '(');

/** Reads what stands inside an action. */
export class PipelineParser {
  /** The variables in scope. */
  variables = new Bindings(true);

  constructor(
    private readonly tokens: TokenStream,
    private readonly isFunction: (name: string) => boolean,
  ) {}

  pipeline(context: string, parenthesized = false): Pipeline {
    const { offset } = this.tokens.peekPastSpace();
    const { variables, assigns } = this.declarations(context);
    const commands: Command[] = [];
    for (;;) {
      const token = this.tokens.peekPastSpace();
      if (parenthesized ? isSymbol(token, ')') : token.kind === 'close') break;
      if (!startsTerm(token)) this.tokens.unexpected(token, context);
      commands.push(this.command());
    }
    this.tokens.next();
    if (commands.length === 0) this.tokens.fail(`missing value for ${context}`);
    const inert = commands.findIndex((command, i) => i > 0 && CONSTANTS.has(command.operands[0].kind));
    if (inert > 0) this.tokens.fail(`non executable command in pipeline stage ${inert + 1}`);
    return { kind: 'pipeline', offset, variables, assigns, commands };
  }

  text(token: Token): string {
    return unquote(token.text) ?? this.tokens.fail('invalid syntax');
  }

  private declarations(context: string): { variables: string[]; assigns: boolean } {
    const variables: string[] = [];
    while (this.tokens.peekPastSpace().kind === 'variable') {
      const start = this.tokens.index;
      const name = this.tokens.next().text;
      const operator = this.tokens.nextPastSpace();
      if (![':=', '=', ','].some((symbol) => isSymbol(operator, symbol))) {
        this.tokens.index = start;
        break;
      }
      variables.push(name);
      this.variables.bind(name, true);
      if (operator.text !== ',') return { variables, assigns: operator.text === '=' };
      if (context !== 'range' || variables.length > 1) this.tokens.fail(`too many declarations in ${context}`);
      const next = this.tokens.peekPastSpace();
      if (next.kind !== 'variable' && next.kind !== 'close') this.tokens.fail('range can only initialize variables');
    }
    return { variables, assigns: false };
  }

  private command(): Command {
    const { offset } = this.tokens.peek();
    const operands: [Operand, ...Operand[]] = [this.operand()];
    while (this.tokens.peek().kind === 'space' && startsTerm(this.tokens.peekPastSpace())) {
      operands.push(this.operand());
    }
    const end = this.tokens.peek();
    if (isSymbol(end, '|')) this.tokens.next();
    else if (end.kind !== 'close' && !isSymbol(end, ')')) this.tokens.unexpected(end, 'operand');
    return { kind: 'command', offset, operands };
  }

  private operand(): Operand {
    const base = this.term();
    const { offset } = this.tokens.peek();
    const path: string[] = [];
    while (this.tokens.peek().kind === 'field') path.push(this.tokens.next().text.slice(1));
    if (path.length === 0) return base;
    if (base.kind === 'field' || base.kind === 'variable') return { ...base, offset, path: [...base.path, ...path] };
    if (CONSTANTS.has(base.kind)) this.tokens.fail(`unexpected . after term ${quote(describe(base))}`);
    return { kind: 'chain', offset, base, path };
  }

  private term(): Operand {
    const token = this.tokens.next();
    const { offset, text } = token;
    switch (token.kind) {
      case 'identifier':
        if (!this.isFunction(text)) this.tokens.fail(`function ${quote(text)} not defined`);
        return { kind: 'function', offset, name: text };
      case 'variable':
        if (!this.variables.find(text)) this.tokens.fail(`undefined variable ${quote(text)}`);
        return { kind: 'variable', offset, name: text, path: [] };
      case 'field':
        return { kind: 'field', offset, path: [text.slice(1)] };
      case 'bool':
        return { kind: 'bool', offset, value: text === 'true' };
      case 'string':
        return { kind: 'string', offset, text, value: this.text(token) };
      case 'character':
        return { kind: 'number', offset, ...this.character(text) };
      case 'number':
        return { kind: 'number', offset, ...this.number(text) };
      case 'keyword':
        return { kind: text === '.' ? 'dot' : 'nil', offset };
      default:
        return this.tokens.nested(() => this.pipeline('parenthesized pipeline', true));
    }
  }

  private character(text: string): NumberLiteral {
    const body = text.slice(1, -1);
    const escaped = body.startsWith('\\');
    const first = (escaped ? body.match(ESCAPE)?.[0] : runes(body)[0]) ?? this.tokens.fail('invalid syntax');
    const code = (escaped ? unescape(first, "'") : codeOf(first)) ?? this.tokens.fail('invalid syntax');
    if (first !== body) this.tokens.fail(`malformed character constant: ${text}`);
    return { text, integer: BigInt(code), real: code, ideal: 'int' };
  }

  private number(text: string): NumberLiteral {
    if (text.endsWith('i') && (parseFloat64(text.slice(0, -1)) !== undefined || /[\d.][+-]/.test(text))) {
      return { text, ideal: 'complex' };
    }
    const integer = parseIntegerLiteral(text);
    // Go takes a signed hexadecimal integer with the digit e for a float.
    const looksReal = /[.eEpP]/.test(text) && !/^0x[^p]*$/i.test(text);
    if (integer !== undefined && fitsInt64(integer)) {
      return { text, integer, real: Number(integer), ideal: looksReal ? 'float64' : 'int' };
    }
    if (integer !== undefined && /^\d/.test(text) && integer < 1n << 64n) {
      return { text, real: Number(integer), ideal: 'overflow' };
    }
    const real = parseFloat64(text) ?? this.tokens.fail(`illegal number syntax: ${quote(text)}`);
    if (!looksReal) this.tokens.fail(`integer overflow: ${quote(text)}`);
    const whole = Number.isInteger(real) && fitsInt64(BigInt(real));
    return { text, real, ideal: 'float64', ...(whole && { integer: BigInt(real) }) };
  }
}
