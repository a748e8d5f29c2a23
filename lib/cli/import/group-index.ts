import { type KindExport, printExport } from './kind-file';
import { literal } from './source-text';

/** The preferred version of a kind. */
export interface IndexEntry {
  /** Its file, from the group's folder and without the extension. */
  readonly module: string;
  /** The kind itself, then any variant. */
  readonly exports: readonly KindExport[];
}

/**
 * The index of an API group. It repeats each kind's few values and imports only types. So it is the one file loaded at
 * run time, and it works in CommonJS and ESM alike, which disagree on the extension of a real import.
 */
export function printGroupIndex(entries: readonly IndexEntry[]): string {
  const kinds = new Set(entries.map(({ exports }) => exports[0]?.name));
  const statements = entries.flatMap(({ module, exports }) =>
    exports
      .filter(({ name }, position) => position === 0 || !kinds.has(name))
      .map((kind) => printExport(kind, `typeof import(${literal(`./${module}.js`)}).${kind.name}`)),
  );
  return `${statements.join('\n\n')}\n`;
}
