const MIB = 1024 * 1024;

/** The size of one file or download. */
export const MAX_FILE_BYTES = 64 * MIB;

/** How deep the mappings and lists of a document may nest. */
export const MAX_NESTING = 200;

/** How much aliases may add to a file, in about the bytes that it would take written out. */
export const MAX_ALIAS_BYTES = 4 * MIB;

/** How many objects one Kustomization may give. Bases that are listed twice at each level would multiply. */
export const MAX_BUILT_OBJECTS = 100_000;

/** A limit as a message states it. */
export function inMebibytes(bytes: number): string {
  return `${bytes / MIB} MiB`;
}
