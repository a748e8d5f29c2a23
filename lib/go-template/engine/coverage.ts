import { positionOf } from './position';
import type { Branch, BranchKind } from './run';

/** An arm of an if, with or range, or a call of `fail`. */
export interface TemplateBranch {
  readonly kind: BranchKind;
  /** The whole template that holds it. */
  readonly source: string;
  /** From 1. */
  readonly line: number;
  /** From 1. */
  readonly column: number;
  /** Its line of the template, trimmed. */
  readonly text: string;
  readonly reached: boolean;
}

/** Gathers, over any number of renders, which branches of each template ran. */
export class TemplateCoverage {
  private readonly records = new Map<string, { branches: readonly Branch[]; reached: Uint8Array }>();

  /** @internal The flags that a render of this source sets, one for each branch. */
  flagsFor(source: string, branches: readonly Branch[]): Uint8Array {
    const record = this.records.get(source) ?? { branches, reached: new Uint8Array(branches.length) };
    this.records.set(source, record);
    return record.reached;
  }

  /** Every branch of the templates that have run, or of one of them, in source order. */
  branches(source?: string): TemplateBranch[] {
    return [...this.records]
      .filter(([text]) => source === undefined || text === source)
      .flatMap(([text, { branches, reached }]) => {
        const lines = text.split('\n');
        return branches
          .map(({ kind, offset }, index) => {
            const { line, column } = positionOf(text, offset);
            return { kind, source: text, line, column, text: lines[line - 1]?.trim() ?? '', reached: !!reached[index] };
          })
          .sort((a, b) => a.line - b.line || a.column - b.column);
      });
  }

  /** The branches that no render reached. */
  unreached(source?: string): TemplateBranch[] {
    return this.branches(source).filter(({ reached }) => !reached);
  }
}
