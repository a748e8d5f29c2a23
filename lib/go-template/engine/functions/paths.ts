import { posix } from 'node:path';
import { fn, type FunctionTable } from '../go/signature';

const clean = (path: string): string => posix.normalize(path).replace(/(?<=.)\/$/s, '');

const base = fn(['string'], (path) => (path ? posix.basename(path) || '/' : '.'));
const dir = fn(['string'], (path) => clean(path.slice(0, path.lastIndexOf('/') + 1)));
const ext = fn(['string'], (path) => /\.[^./]*$/.exec(path)?.[0] ?? '');
const isAbs = fn(['string'], (path) => path.startsWith('/'));

// The function runs on Linux, so the `os` forms are the same.
export const paths: FunctionTable = {
  base,
  dir,
  ext,
  isAbs,
  clean: fn(['string'], clean),
  osBase: base,
  osDir: dir,
  osExt: ext,
  osIsAbs: isAbs,
  osClean: fn(['string'], clean),
};
