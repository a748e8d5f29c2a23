import { createRequire } from 'node:module';

/** A package that is loaded when first asked for, since most templates never need it. */
export function lazily(name: string): () => unknown {
  let loaded: unknown;
  return () => (loaded ??= createRequire(__filename)(name) as unknown);
}
