import { Bindings } from './bindings';
import { quote } from './go/strconv';
import { type Delimiters, tokenize } from './lexer';
import { isKeyword, PipelineParser } from './parse-pipeline';
import { ROOT_NAME, TemplateError } from './position';
import { LIMITS } from './session';
import { TokenStream } from './token-stream';
import type { Control, Statement } from './tree';

/** The templates of one source by name, its top level among them. */
export type Definitions = ReadonlyMap<string, readonly Statement[]>;

interface Terminator {
  readonly kind: 'end' | 'else';
  readonly offset: number;
}

const terminates = (node: Statement | Terminator): node is Terminator => node.kind === 'end' || node.kind === 'else';
const isBlank = (body: readonly Statement[]): boolean =>
  body.every((node) => node.kind === 'text' && /^\p{White_Space}*$/u.test(node.text));

export function parse(source: string, delimiters: Delimiters, isFunction: (name: string) => boolean): Definitions {
  if (source.length > LIMITS.sourceLength) {
    const message = `template: ${ROOT_NAME}: longer than the simulator's limit of ${LIMITS.sourceLength} characters`;
    throw new TemplateError(message, { line: 1, column: 1 });
  }
  const tokens = new TokenStream(source, tokenize(source, delimiters));
  return new Parser(tokens, new PipelineParser(tokens, isFunction)).parse();
}

class Parser {
  private readonly definitions = new Map<string, readonly Statement[]>();
  private rangeDepth = 0;

  constructor(
    private readonly tokens: TokenStream,
    private readonly pipelines: PipelineParser,
  ) {}

  parse(): Definitions {
    const body: Statement[] = [];
    while (this.tokens.peek().kind !== 'eof') {
      const start = this.tokens.index;
      if (this.tokens.next().kind === 'open' && isKeyword(this.tokens.nextPastSpace(), 'define')) {
        const name = this.name('define clause');
        this.tokens.expect('close', 'define clause');
        this.definition(name, 'define clause');
        continue;
      }
      this.tokens.index = start;
      const node = this.statement();
      if (terminates(node)) this.tokens.fail(`unexpected {{${node.kind}}}`);
      body.push(node);
    }
    this.define(ROOT_NAME, body);
    return this.definitions;
  }

  private define(name: string, body: readonly Statement[]): void {
    if (isBlank(this.definitions.get(name) ?? [])) this.definitions.set(name, body);
    else if (!isBlank(body)) this.tokens.fail(`template: multiple definition of template ${quote(name)}`);
  }

  private definition(name: string, context: string): void {
    const outer = [this.pipelines.variables, this.rangeDepth] as const;
    [this.pipelines.variables, this.rangeDepth] = [new Bindings(true), 0];
    this.tokens.action = undefined;
    const { body, end } = this.tokens.nested(() => this.list());
    if (end.kind !== 'end') this.tokens.fail(`unexpected {{else}} in ${context}`);
    this.define(name, body);
    [this.pipelines.variables, this.rangeDepth] = outer;
  }

  private name(context: string): string {
    return this.pipelines.text(this.tokens.expect('string', context));
  }

  private list(): { body: Statement[]; end: Terminator } {
    const body: Statement[] = [];
    while (this.tokens.peekPastSpace().kind !== 'eof') {
      const node = this.statement();
      if (terminates(node)) return { body, end: node };
      body.push(node);
    }
    this.tokens.fail('unexpected EOF');
  }

  private statement(): Statement | Terminator {
    const token = this.tokens.nextPastSpace();
    if (token.kind === 'text') return { kind: 'text', offset: token.offset, text: token.text };
    if (token.kind !== 'open') this.tokens.unexpected(token, 'input');
    this.tokens.action = token;
    const node = this.action();
    this.tokens.action = undefined;
    return node;
  }

  private action(): Statement | Terminator {
    const { kind, text, offset } = this.tokens.nextPastSpace();
    const keyword = kind === 'keyword' ? text : '';
    switch (keyword) {
      case 'if':
      case 'with':
      case 'range':
        return this.control(keyword);
      case 'else': {
        const next = this.tokens.peekPastSpace();
        if (!isKeyword(next, 'if') && !isKeyword(next, 'with')) this.tokens.expect('close', 'else');
        return { kind: 'else', offset };
      }
      case 'end':
        this.tokens.expect('close', 'end');
        return { kind: 'end', offset };
      case 'break':
      case 'continue':
        this.tokens.expect('close', `{{${keyword}}}`);
        if (this.rangeDepth === 0) this.tokens.fail(`{{${keyword}}} outside {{range}}`);
        return { kind: keyword, offset };
      case 'block':
      case 'template':
        return this.call(keyword);
      default:
        this.tokens.index--;
        return { kind: 'action', offset, pipeline: this.pipelines.pipeline('command') };
    }
  }

  private call(keyword: 'block' | 'template'): Statement {
    const context = `${keyword} clause`;
    const { offset } = this.tokens.peekPastSpace();
    const name = this.name(context);
    if (keyword === 'template' && this.tokens.peekPastSpace().kind === 'close') {
      this.tokens.next();
      return { kind: 'template', offset, name };
    }
    const pipeline = this.pipelines.pipeline(context);
    if (keyword === 'block') this.definition(name, context);
    return { kind: 'template', offset, name, pipeline };
  }

  private control(kind: Control['kind']): Control {
    return this.tokens.nested(() => this.pipelines.variables.block(() => this.arms(kind)));
  }

  private arms(kind: Control['kind']): Control {
    const pipeline = this.pipelines.pipeline(kind);
    if (kind === 'range') this.rangeDepth++;
    const { body, end } = this.list();
    if (kind === 'range') this.rangeDepth--;
    let otherwise: Control['otherwise'];
    if (end.kind === 'else' && kind !== 'range' && isKeyword(this.tokens.peek(), kind)) {
      this.tokens.next();
      otherwise = { offset: end.offset, body: [this.control(kind)], chained: true };
    } else if (end.kind === 'else') {
      const rest = this.list();
      if (rest.end.kind !== 'end') this.tokens.fail('expected end; found {{else}}');
      otherwise = { offset: end.offset, body: rest.body, chained: false };
    }
    return { kind, offset: pipeline.offset, pipeline, body, otherwise };
  }
}
