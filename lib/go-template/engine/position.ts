import { toBytes } from './go/bytes';

/** The name under which function-go-templating parses its source. */
export const ROOT_NAME = 'manifests';

export interface Position {
  /** From 1. */
  readonly line: number;
  /** From 1, in characters. */
  readonly column: number;
}

const lineStart = (source: string, offset: number): number => source.slice(0, offset).lastIndexOf('\n') + 1;

export function positionOf(source: string, offset: number): Position {
  return { line: source.slice(0, offset).split('\n').length, column: offset - lineStart(source, offset) + 1 };
}

/** A place as Go words it: the column counts bytes, from 0. */
export function goLocation(source: string, offset: number): string {
  const column = toBytes(source.slice(lineStart(source, offset), offset)).length;
  return `${ROOT_NAME}:${positionOf(source, offset).line}:${column}`;
}

/** A template that Go would not parse or run. The message is Go's own. */
export class TemplateError extends Error implements Position {
  override name = 'TemplateError';
  readonly line: number;
  readonly column: number;

  constructor(message: string, { line, column }: Position) {
    super(message);
    this.line = line;
    this.column = column;
  }
}
