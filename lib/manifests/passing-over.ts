import { basename, dirname, relative } from 'node:path';
import { listed } from '../kubernetes/listed';
import type { Manifest } from '../kubernetes/manifest';

/** A file in a folder that looks like a manifest, and was not read. */
export interface PassedOverFile {
  readonly file: string;
  /** It matches `exclude`, belongs to a test, or is a template or some other file that is not YAML. */
  readonly reason: 'excluded' | 'test' | 'not-a-manifest';
}

const TEST_FOLDERS = /^(tests|e2e|testdata|expected|golden|__snapshots__|chainsaw|kuttl)$/;
/** A folder in one of these is named after a cluster or a namespace, and that may well be `e2e`. */
const DEPLOYED = /^(clusters?|envs?|environments?|overlays|regions|stages|planes|targets|namespaces)$/;
const ASSERTION = /^\d+-errors\b|^(expected|asserts?)([-_.])|[-_.](expected|asserts?)\.\w+$|\.golden\.\w+$|^\d+-assert/;
const TEST_TOOL = /^apiVersion:\s*["']?(chainsaw\.kyverno\.io|kuttl\.dev)\//m;
const TEST_CASE = /^kind:\s*["']?(Test|TestStep|TestAssert)\b/m;
const DEFINITION = /^kind:\s*["']?(Composition|CompositeResourceDefinition)\b/m;
/** A YAML block of text, which may hold some other program's template. */
const BLOCK_TEXT = /^( *)\S.*: +[|>][-+\d]*\r?\n(?:\1 .*\r?\n|\r?\n)*/gm;

const slashed = (path: string) => path.replaceAll('\\', '/');

/** As in a .gitignore: a pattern with no slash matches a name at any depth, and a folder stands for all in it. */
function patternOf(glob: string): RegExp {
  const path = slashed(glob).replace(/\/+$/, '');
  const wildcards: Readonly<Record<string, string>> = { '**/': '(.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' };
  const body = path.replace(/^\.?\//, '').replace(/\*\*\/?|[^\w/]/g, (part) => wildcards[part] ?? `\\${part}`);
  return new RegExp(`${path.includes('/') ? '^' : '(^|/)'}${body}(/|$)`);
}

/** The folders that hold a Chainsaw or kuttl test, and no API that is deployed. */
function testCaseFolders(texts: ReadonlyMap<string, string>): string[] {
  const all = [...texts];
  const cases = all.filter(
    ([path, text]) => (TEST_TOOL.test(text) && TEST_CASE.test(text)) || /^\d+-assert/.test(basename(path)),
  );
  const definitions = all.filter(
    ([path, text]) => DEFINITION.test(text) && !ASSERTION.test(basename(path)) && !/^\d+-/.test(basename(path)),
  );
  return [...new Set(cases.map(([path]) => `${dirname(path)}/`))].filter(
    (folder) => folder !== './' && !definitions.some(([path]) => path.startsWith(folder)),
  );
}

/**
 * The files of a folder that are left unread because of where they lie, or what they are for.
 *
 * @param exclude - Patterns for paths from that folder, or for paths that start with it.
 * @internal
 */
export function unwantedIn(
  textOf: (path: string) => string,
  folder: string,
  paths: readonly string[],
  exclude: readonly string[],
): Map<string, PassedOverFile['reason']> {
  const patterns = exclude.map(patternOf);
  const fromFolder = (path: string) => slashed(relative(folder, path));
  const whole = patterns.filter(({ source }) => source.startsWith('^'));
  const isExcluded = (path: string) =>
    patterns.some((one) => one.test(fromFolder(path))) || whole.some((one) => one.test(slashed(path)));
  const texts = new Map(paths.filter((path) => !isExcluded(path)).map((one) => [fromFolder(one), textOf(one)]));
  const cases = testCaseFolders(texts);
  const isTest = (path: string, text: string) =>
    ASSERTION.test(basename(path)) ||
    TEST_TOOL.test(text) ||
    cases.some((one) => path.startsWith(one)) ||
    path.split('/').some((name, depth, names) => TEST_FOLDERS.test(name) && !DEPLOYED.test(names[depth - 1] ?? ''));

  const unwanted = new Map<string, PassedOverFile['reason']>();
  for (const path of paths) {
    const text = texts.get(fromFolder(path));
    if (text === undefined) unwanted.set(path, 'excluded');
    else if (isTest(fromFolder(path), text)) unwanted.set(path, 'test');
    else if (isYttTemplate(text)) unwanted.set(path, 'not-a-manifest');
  }
  return unwanted;
}

/**
 * A file's text whatever its encoding, to tell what it is for.
 *
 * @internal
 */
export function rawText(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes).replaceAll('\0', '');
}

const BRACES = /^[^#\n'"]*\{\{/m;
/** Jinja's and ERB's delimiters, the pairs that are chosen in place of braces, and a line for the reader to fill in. */
const OTHER_DELIMITER =
  /^[^#\n'"]*(\{%|<%|(?<!\$)\{[A-Z][A-Z\d_]{3,200}\}|<<[^:\n].{0,200}>>|\[\[[- ]*[.$a-z].{0,200}\]\])|^ *<\w+( \w+)+> *\r?$/m;
const HELM_VALUE = /\{\{[^}\n]{0,200}\.Values\./;
const YTT_CODE = /^[ \t]*#@( |data\/|overlay\/|schema\/)|[:-] +#@ /m;

/** @internal */
export function isTemplate(text: string): boolean {
  const yaml = text.replace(BLOCK_TEXT, '');
  // A Composition has a template inside it, so there only Helm's values say something.
  return OTHER_DELIMITER.test(yaml) || (DEFINITION.test(text) ? HELM_VALUE : BRACES).test(yaml);
}

/**
 * Whether a file that is valid YAML is a scaffolder's template all the same, as a name in it shows. One with an API's
 * definitions is worth reading regardless.
 *
 * @internal
 */
export function isScaffold(sources: readonly { readonly manifest: Manifest }[]): boolean {
  return (
    sources.some(({ manifest }) => /\{\{|<%/.test(manifest.metadata?.name ?? '')) &&
    !sources.some(({ manifest }) => DEFINITION.test(`kind: ${manifest.kind}`))
  );
}

/** ytt's code is in comments, so its templates are valid YAML. */
const isYttTemplate = (text: string): boolean => text.includes('#@') && YTT_CODE.test(text.replace(BLOCK_TEXT, ''));

/**
 * Whether a text that cannot be read is a broken manifest, rather than a template or another tool's file.
 *
 * @internal
 */
export function isBrokenManifest(text: string): boolean {
  const has = (key: string) => new RegExp(`(^\\W{0,4}|[{,]\\s*"?)${key}["']?\\s*:`, 'im').test(text);
  return !isTemplate(text) && ['apiVersion', 'kind', 'metadata'].filter(has).length > (DEFINITION.test(text) ? 0 : 1);
}

const REASONS = { excluded: 'as excluded', test: 'as parts of tests', 'not-a-manifest': 'as not being manifests' };

/**
 * One sentence for each reason.
 *
 * @internal
 */
export function describePassedOver(files: readonly PassedOverFile[] = []): string[] {
  return Object.entries(REASONS).flatMap(([reason, words]) => {
    const names = files.filter((one) => one.reason === reason).map(({ file }) => file);
    return names.length > 0 ? [`Passed over ${words}: ${listed(names, 3)}.`] : [];
  });
}
