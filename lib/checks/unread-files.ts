// Scripts, Terraform, templates and instructions put objects on a cluster too, and no manifest shows it.
import { basename } from 'node:path';
import type { LoadedManifest } from '../manifests/origin';
import type { Reader } from '../manifests/reader';
import type { Inventory } from './inventory';

const MAY_APPLY = /\.(sh|bash|nu|ps1|tf|tftpl|tpl|tmpl|template|j2|example|md|mk)$|^(Makefile|[Jj]ustfile|Taskfile)\b/;

const known = new WeakMap<Reader, ReadonlyMap<string, string>>();

function unreadTexts(reader: Reader): ReadonlyMap<string, string> {
  const { tree, paths, skipped, broken, charts } = reader;
  const others = paths.flatMap((path) => tree.list(path, (file) => MAY_APPLY.test(basename(file))));
  const files = [
    ...[...skipped].flatMap(([path, reason]) => (reason === 'not-a-manifest' ? path : [])),
    ...broken.keys(),
    ...[...charts.values()].flatMap(({ leftOut }) => leftOut),
    ...others.flatMap(({ path, found }) => (found && skipped.get(path) !== 'excluded' ? path : [])),
  ];
  return new Map(files.map((path) => [reader.placeOf(path), reader.glanceAt(path)]));
}

function unreadFileThat({ surroundings: { reader } }: Inventory, fits: (text: string) => boolean): string | undefined {
  if (!reader) return undefined;
  const texts = known.get(reader) ?? unreadTexts(reader);
  known.set(reader, texts);
  return [...texts].find(([, text]) => fits(text))?.[0];
}

/** Names a file, not read as a manifest, which may make what the manifests lack. */
export function doubtFromUnread(inventory: Inventory, makes: (text: string) => boolean, subject = 'It') {
  const file = unreadFileThat(inventory, makes);
  return file === undefined ? undefined : `${subject} may come from ${file}, which was not read as a manifest.`;
}

const EDITS = /\b(envsubst|sed|yq|kubectl\b.*\spatch|oc process)\s/;

/** Names a script, or a page of instructions, that does something with a manifest's file other than apply it. */
export function doubtFromScripts(inventory: Inventory, { origin, kustomized }: LoadedManifest) {
  if (origin.file === undefined || kustomized) return undefined;
  const name = basename(origin.file);
  const isUse = (line: string) => EDITS.test(line) && line.split(/[\s/"'`<=]+/).includes(name);
  const uses = (text: string) =>
    text.includes(name) &&
    text
      .replace(/\\\r?\n/g, ' ')
      .split('\n')
      .some(isUse);
  const file = unreadFileThat(inventory, uses);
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
