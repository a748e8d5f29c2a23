import { existsSync } from 'node:fs';
import { listFiles, readText } from '../../manifests/files';
import { loadText, type ManifestInput } from '../../manifests/load';
import { InputError } from '../../manifests/input-error';
import type { Inventory } from '../inventory';
import { inventoriesOf, loadInventories } from '../load-inventories';
import { ALLOW_LIST_FILE, type TextFile } from './allow-lists';
import { readFromGit } from './git';

/** The old or the new state of a platform. */
export interface Side {
  readonly planes: readonly Inventory[];
  readonly allowLists: readonly TextFile[];
}

function pathsIn(input: ManifestInput): string[] {
  if (Array.isArray(input)) return input.flatMap(pathsIn);
  return typeof input === 'string' ? [input] : [];
}

/** An empty side is far more often a wrong path than a platform that is all new or all gone. */
function filled(side: Side, input: ManifestInput, name: string): Side {
  if (side.planes.length > 0) return side;
  throw new InputError(`${typeof input === 'string' ? input : `The ${name} side`} holds no manifests.`);
}

export function loadSide(input: ManifestInput, name: 'old' | 'new'): Side {
  const planes = loadInventories(input);
  const allowLists = pathsIn(input)
    .flatMap((path) => listFiles(path))
    .filter(({ path }) => ALLOW_LIST_FILE.test(path))
    .map(({ path }) => ({ name: path, text: readText(path) }));
  return filled({ planes, allowLists }, input, name);
}

/** The old side, which is a git ref where it is text that names no file. */
export function loadOldSide(input: ManifestInput, current: ManifestInput): Side {
  if (typeof input !== 'string' || existsSync(input)) return loadSide(input, 'old');
  const files = readFromGit(input, typeof current === 'string' ? current : undefined);
  const sources = files
    .filter(({ text, found }) => !found || /\b(apiVersion|kind)["']?\s*:/.test(text))
    .flatMap(({ name, text, found }) => loadText(text, name, found));
  const allowLists = files.filter(({ name }) => ALLOW_LIST_FILE.test(name));
  const paths = new Map(files.map(({ name, counterpart }) => [name, counterpart]));
  const planes = inventoriesOf(sources, ({ origin }) => paths.get(origin.file ?? ''));
  return filled({ planes, allowLists }, input, 'old');
}
