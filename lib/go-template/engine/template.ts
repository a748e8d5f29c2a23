import { cachedByText } from './cache';
import type { OnChoice } from './choices';
import { compile, type Program } from './compile';
import type { TemplateCoverage } from './coverage';
import { isFunction } from './functions';
import { rejoin } from './go/bytes';
import { deepCopy, isDict, keysOf, newDict, type Value, WriteToRequest } from './go/values';
import type { Delimiters } from './lexer';
import { type Definitions, parse } from './parser';
import { ROOT_NAME } from './position';
import { type MissingKey, Run } from './run';
import { LIMITS, session, TemplateRefusal } from './session';

export interface RenderOptions {
  /** Gives a number from 0 up to 1. */
  readonly random: () => number;
  readonly now: Date;
  /**
   * Told of each random text that the template made.
   * @default - nobody is told
   */
  readonly onGenerated?: (secret: string) => void;
  /** @default - none is recorded */
  readonly coverage?: TemplateCoverage;
  /** @default - nobody is told */
  readonly onChoice?: OnChoice;
  /** @default 'invalid' */
  readonly missingKey?: MissingKey;
}

/** Two top-level keys may name one map, as `extraResources` and `requiredResources` do. They still will. */
function ownCopy(data: Value): Value {
  if (!isDict(data)) return deepCopy(data);
  const copy = newDict();
  for (const key of keysOf(data)) {
    const twin = keysOf(copy).find((other) => data[other] === data[key]);
    copy[key] = twin === undefined ? deepCopy(data[key]) : copy[twin];
  }
  return copy;
}

/** A parsed Go template, with the functions that function-go-templating gives it. */
export class Template {
  private program?: Program;
  private writesToData = false;

  constructor(
    readonly source: string,
    /** The syntax tree of each template that the source defines. Its top level is named `manifests`. */
    readonly definitions: Definitions,
  ) {}

  /**
   * Runs the template on JSON data, which it leaves unchanged.
   * Throws a TemplateError where Go fails, and a TemplateRefusal past a limit or on what is not supported.
   */
  render(data: unknown, options: RenderOptions): string {
    const draws: number[] = [];
    const attempt = (): string => {
      let drawn = 0;
      session.random = () => (draws[drawn++] ??= options.random());
      return this.execute(data as Value, options);
    };
    try {
      return attempt();
    } catch (error) {
      // Few templates write to their data, so it is copied only for one that turns out to. The draws are replayed.
      if (!(error instanceof WriteToRequest)) throw error;
      this.writesToData = true;
      return attempt();
    } finally {
      for (const secret of session.generated) options.onGenerated?.(secret);
    }
  }

  private execute(data: Value, { now, coverage, onChoice, missingKey = 'invalid' }: RenderOptions): string {
    const { templates, branches } = (this.program ??= compile(this.definitions));
    const reached = coverage?.flagsFor(this.source, branches) ?? new Uint8Array(branches.length);
    const run = new Run(this.source, templates, missingKey, reached, onChoice);
    session.now = now;
    session.generated = [];
    session.steps = 0;
    try {
      const root = templates.get(ROOT_NAME);
      const own = this.writesToData ? ownCopy(data) : data;
      if (root) run.call(ROOT_NAME, root, own);
      return rejoin(run.out);
    } catch (error) {
      // A RangeError may come from outside jest's sandbox, so it is known by name.
      const exhausted = (error as Error).name === 'RangeError';
      if (!exhausted && !(error instanceof TemplateRefusal)) throw error;
      const reason = exhausted
        ? 'it builds a value that holds itself, or is too deep or too large.'
        : (error as Error).message;
      throw new TemplateRefusal(`The simulator cannot run the template at ${run.location}: ${reason}`);
    } finally {
      session.steps = -Infinity;
    }
  }
}

const parsers = cachedByText(1024, (pair) => {
  const [left, right] = JSON.parse(pair) as [string, string];
  return cachedByText(
    4 * LIMITS.sourceLength,
    (source) => new Template(source, parse(source, { left, right }, isFunction)),
  );
});

/** Parses a template without running it. Throws a TemplateError, with line and column, where Go would not parse it. */
export function parseTemplate(source: string, { left, right }: Partial<Delimiters> = {}): Template {
  return parsers(JSON.stringify([left || '{{', right || '}}']))(source);
}
