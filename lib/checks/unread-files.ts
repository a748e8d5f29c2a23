// Scripts, Terraform, templates and instructions put objects on a cluster too, and no manifest shows it.
import { basename, dirname, join } from 'node:path';
import type { LoadedManifest } from '../manifests/origin';
import type { Reader } from '../manifests/reader';
import { syncOf, syncsOf } from './delivery';
import type { Inventory } from './inventory';

const MAY_APPLY = /\.(sh|bash|nu|ps1|tf|tftpl|tpl|tmpl|template|j2|example|md|mk)$|^(Makefile|[Jj]ustfile|Taskfile)\b/;

const known = new WeakMap<Reader, ReadonlyMap<string, string>>();

/** The files that a Kustomization above them leaves out, and that a sync of their own applies. */
function syncedApart(inventory: Inventory, { unlisted, tree }: Reader): string[] {
  const syncAt = (path: string) => syncOf(syncsOf(inventory.widest), { origin: { file: tree.nameOf(path) } });
  return [...unlisted].flatMap(([owner, names]) => {
    const own = syncAt(owner);
    return names.map((name) => join(dirname(owner), name)).filter((path) => (syncAt(path) ?? own) !== own);
  });
}

function unreadTexts(inventory: Inventory, reader: Reader): ReadonlyMap<string, string> {
  const { tree, paths, skipped, broken, charts } = reader;
  const others = paths.flatMap((path) => tree.list(path, (file) => MAY_APPLY.test(basename(file))));
  const files = [
    ...[...skipped].flatMap(([path, reason]) => (reason === 'not-a-manifest' ? path : [])),
    ...broken.keys(),
    ...syncedApart(inventory, reader),
    ...[...charts.values()].flatMap(({ leftOut }) => leftOut),
    ...others.flatMap(({ path, found }) => (found && skipped.get(path) !== 'excluded' ? path : [])),
  ];
  return new Map(files.map((path) => [reader.placeOf(path), reader.glanceAt(path)]));
}

function unreadFileThat(inventory: Inventory, fits: (text: string) => boolean): string | undefined {
  const { reader } = inventory.surroundings;
  if (!reader) return undefined;
  const texts = known.get(reader) ?? unreadTexts(inventory, reader);
  known.set(reader, texts);
  return [...texts].find(([, text]) => fits(text))?.[0];
}

/** Names a file, not read as a manifest, which may make what the manifests lack. */
export function doubtFromUnread(inventory: Inventory, makes: (text: string) => boolean, subject = 'It') {
  const file = unreadFileThat(inventory, makes);
  return file === undefined ? undefined : `${subject} may come from ${file}, which was not read as a manifest.`;
}

const EDITS = /\b(envsubst|sed|yq|kubectl\b.*\spatch|oc process)\s/;

/** Tells whether a text has a line on which some program is given a file. */
export function giving(file: string, program: RegExp): (text: string) => boolean {
  const name = basename(file);
  const isUse = (line: string) => program.test(line) && line.split(/[\s/"'`<=]+/).includes(name);
  return (text) =>
    text.includes(name) &&
    text
      .replace(/\\\r?\n/g, ' ')
      .split('\n')
      .some(isUse);
}

/** Names a script, or a page of instructions, that does something with a manifest's file other than apply it. */
export function doubtFromScripts(inventory: Inventory, { origin, kustomized }: LoadedManifest, programs = EDITS) {
  if (origin.file === undefined || kustomized) return undefined;
  const file = unreadFileThat(inventory, giving(origin.file, programs));
  return file === undefined ? undefined : `${file} gives this file to a program that does not apply it as it stands.`;
}

/** Tells whether a text has a document of a kind, with some words in it or with a name that is filled in later. */
export function defining(kind: string, ...words: string[]): (text: string) => boolean {
  const isOfKind = new RegExp(`\\bkind"?\\s*[:=]\\s*["']?${kind.replace(/\W/g, '')}\\b`);
  const hasOpenName = /metadata:\s+name: *["']?(\{\{|\$)/;
  const hasWords = (document: string) => {
    const own = new Set(document.split(/[^\w.-]+/));
    return words.every((word) => word === '' || own.has(word));
  };
  return (text) =>
    text
      .split(/\bapiVersion\b(?<!compositeTypeRef:\s+apiVersion)/)
      .some((one) => isOfKind.test(one.slice(0, 120)) && (hasOpenName.test(one) || hasWords(one)));
}
