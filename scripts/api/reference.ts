import ts from 'typescript';
import { code } from '../../lib/cli/docs/markdown';
import type { CommandEntry } from './commands';
import { type Entry, signatureOf } from './surface';

/** The first pattern that fits an entry's file gives its section. */
const SECTIONS: [string, RegExp][] = [
  ['APIs and schemas', /^lib\/(schema\/|crossplane\/(xrd|kind))/],
  ['Built-in kinds', /^lib\/composition\/k8s/],
  ['Pipeline steps', /^lib\/composition\/steps?\b/],
  ['Compositions', /^lib\/composition\//],
  ['cdk8s constructs', /^lib\/composed-chart\//],
  ['Expressions', /^lib\/expr\//],
  ['Readiness rules', /^lib\/readiness\//],
  ['Remote clusters', /^lib\/remote\//],
  ['Crossplane and its packages', /^lib\/crossplane\//],
  ['OpenChoreo', /^lib\/platform\/openchoreo\//],
  ['Data services', /^lib\/platform\/data-service\//],
  ['Cloud access', /^lib\/platform\/cloud-access\//],
  ['Workloads', /^lib\/platform\//],
  ['GitOps output', /^lib\/gitops\//],
  ['Checks', /^lib\/checks\//],
  ['Testing', /^lib\/(testing|simulator|go-template|kubernetes|manifests)\//],
];

/** A longer type is one that the compiler works out. The API report has it in full. */
const MAX_TYPE_LENGTH = 240;

const INTRODUCTION = `# API reference

\`npm run api\` generates this page from the declarations. \`api-report.txt\` has every signature in full. A type that is
marked "not exported" is reached through the one that uses it.

The manual explains [the words that it uses](../README.md#words-that-the-manual-uses), such as pass, key and target. This
page uses a few more:

- An **expression** stands for a value that exists only when Crossplane runs the composition.
- A value is **absent** when its field is not set. \`0\`, \`false\` and \`""\` are not absent.
- A value has **arrived** once the resource or the look-up that it comes from has reported it. Until then, whatever reads
  it **waits**: it is not created or, if it exists, it is kept.
- A **look-up** reads an object that the composition does not own.
- The **typed step** is the pipeline step that a \`Composition\` compiles to.
- A **backing** is one way to build a data service, such as in the cluster or on one cloud.`;

export function reference(entries: readonly Entry[], commands: readonly CommandEntry[]): string {
  const shown = entries.filter((entry) => entry.entryPoints.length > 0 || hasProps(entry));
  const headed = new Set<string>();
  const headingOf = (entry: Entry) => {
    const heading = headed.has(entry.name) ? `${entry.name} (${sectionTitleOf(entry)})` : entry.name;
    headed.add(entry.name);
    return heading;
  };
  const sections = SECTIONS.map(([title]) => {
    const own = shown.filter((entry) => sectionTitleOf(entry) === title);
    return { title, blocks: own.length > 0 ? sectionOf(own, headingOf) : [] };
  })
    .filter(({ blocks }) => blocks.length > 0)
    .concat({ title: 'Commands', blocks: commands.flatMap(commandOf) });

  const blocks = [
    INTRODUCTION,
    '<!-- prettier-ignore-start -->',
    sections.map(({ title }) => `- [${title}](#${title.toLowerCase().replaceAll(' ', '-')})`).join('\n'),
    ...sections.flatMap(({ title, blocks }) => [`## ${title}`, ...blocks]),
    '<!-- prettier-ignore-end -->',
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function sectionTitleOf({ name, file }: Entry): string {
  const section = SECTIONS.find(([, pattern]) => pattern.test(file));
  if (!section) throw new Error(`${name} is in ${file}, which belongs to no section. Add a pattern to SECTIONS.`);
  return section[0];
}

/** Users fill in or call these although they cannot name them. The tree behind an expression is not among them. */
function hasProps({ file, declarations }: Entry): boolean {
  return /^lib\/(?!expr\/)/.test(file) && declarations.some((node) => membersOf(node).some((one) => commentOf(one)));
}

function sectionOf(entries: readonly Entry[], headingOf: (entry: Entry) => string): string[] {
  const entryPoints = [...new Set(entries.flatMap((entry) => entry.entryPoints))];
  const isHeaded = ({ declarations }: Entry) => declarations.some((node) => membersOf(node).length > 0);
  const listed = entries.filter((entry) => !isHeaded(entry));
  return [
    `From ${entryPoints.map(code).join(' and ')}.`,
    listed.flatMap(({ name, declarations }) => declarations.map((node) => itemOf(node, name))).join('\n'),
    ...entries.filter(isHeaded).flatMap((entry) => [
      `### ${headingOf(entry)}`,
      ...entry.declarations.flatMap((node) => [
        `${code(headOf(node))}${entry.entryPoints.length > 0 ? '' : ', not exported'}`,
        commentOf(node),
        membersOf(node)
          .map((member) => itemOf(member))
          .join('\n'),
      ]),
    ]),
  ];
}

/** A class or an interface without its members, which start at the last brace that ends an unindented line. */
function headOf(node: ts.Node): string {
  return oneLine(signatureOf(node).replace(/^([^]*^\S.*)\{\n[^]*/m, '$1'));
}

function membersOf(node: ts.Node): ts.Node[] {
  if (!ts.isClassDeclaration(node) && !ts.isInterfaceDeclaration(node)) return [];
  return [...node.members].filter((member) => !/^(private |\[|$)/.test(signatureOf(member)));
}

function itemOf(node: ts.Node, name = ''): string {
  const full = oneLine(signatureOf(node)).replace(/\breadonly |^function |;$/g, '');
  const isLong = full.length > MAX_TYPE_LENGTH && !ts.isFunctionLike(node);
  const signature = name.includes('.') ? name : isLong ? full.replace(/( =|:) .*/, '') : full;
  const comment = commentOf(node);
  return `- ${code(signature)}${comment && `: ${comment.replace(/\n(?=.)/g, '\n  ')}`}`;
}

/** A doc comment, with its tags as sentences. */
function commentOf(node: ts.Node): string {
  const doc = ts.getJSDocCommentsAndTags(node).findLast(ts.isJSDoc);
  const textOf = ({ comment }: ts.JSDoc | ts.JSDocTag) => ts.getTextOfJSDocComment(comment)?.trim() ?? '';
  const tags = (doc?.tags ?? []).map((tag) => {
    const [name, text] = [tag.tagName.text, textOf(tag)];
    const words = oneLine(text.replace(/^- /, ''));
    if (ts.isJSDocParameterTag(tag)) return `${code(tag.name.getText())}: ${words}`;
    if (name === 'typeParam') return words.replace(/^(\w+) - /, '`$1`: ');
    if (name === 'default') return `Default: ${text.startsWith('- ') ? words.replace(/\.$/, '') : code(words)}.`;
    return `${name.charAt(0).toUpperCase()}${name.slice(1)}: ${name === 'example' ? code(words) : words}`;
  });
  // Outside code, Markdown would take `<name>` for an HTML tag.
  return [doc ? textOf(doc) : '', ...tags]
    .join(' ')
    .trim()
    .replace(/(`+)[^]*?\1|</g, (found) => (found === '<' ? '\\<' : found));
}

function commandOf({ name, usage, description, parameters }: CommandEntry): string[] {
  const items = parameters.map(
    ({ term, facts, description }) =>
      `- ${code(term)}: ${description}${facts.length > 0 ? ` (${facts.join('; ')})` : ''}`,
  );
  return [`### The ${name} command`, code(usage), description, items.join('\n')];
}

const oneLine = (text: string) =>
  text.replace(/\s+/g, ' ').replace(/\[ /g, '[').replace(/;? \]/g, ']').replace(/; \}/g, ' }').trim();
