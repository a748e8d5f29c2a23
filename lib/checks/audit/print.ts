import { groupBy } from '../fields';
import { placeOf } from '../reports/findings';
import { asJson, counted, markdownText, printable } from '../reports/text';
import { graphOf } from './graph';
import {
  type AuditAnswer,
  type AuditAnswers,
  type AuditedApi,
  type AuditedComposition,
  type AuditedResource,
  type AuditResult,
  QUESTIONS,
} from './result';

const ASKED: Readonly<Record<keyof AuditAnswers, string>> = {
  drift: 'Is drift detected?',
  green: 'What does green mean?',
  outsideChange: 'On an outside change?',
  stoppedWatching: 'If watching stops?',
};

const BLIND_SPOTS =
  'No status shows that Crossplane or a provider has itself stopped: the last one stays, so alert on their pods. ' +
  'What breaks outside the Kubernetes API, such as a password that is changed in a database, shows only through a probe.';

const titleOf = ({ kind, plane }: AuditedApi) => (plane ? `${kind} on ${plane}` : kind);
const nameOf = ({ key, kind, target }: AuditedResource) => `${key} (${kind}${target ? ` on ${target}` : ''})`;
const placeOfComposition = ({ name, origin }: AuditedComposition) => placeOf({ ...origin, resource: name });

function summaryOf(result: AuditResult): string {
  return `${countsOf(result)} Verdict: ${result.verdict}.`;
}

function countsOf({ apis }: AuditResult): string {
  const compositions = apis.flatMap((api) => api.compositions);
  const resources = compositions.flatMap((composition) => composition.resources);
  const gaps = resources.flatMap((one) => QUESTIONS.filter((question) => one[question].fix !== undefined)).length;
  const unchecked = compositions.filter(({ notChecked }) => notChecked !== undefined).length;
  const rest = unchecked > 0 ? ` Not fully checked: ${unchecked} of ${compositions.length} compositions.` : '';
  if (resources.length === 0) return `Nothing was audited.${rest}`;
  return `${gaps === 0 ? 'No gaps' : counted(gaps, 'gap')} in ${counted(resources.length, 'resource')}.${rest}`;
}

function answerLines(answers: AuditAnswers, indent: string): string[] {
  return QUESTIONS.flatMap((question) => {
    const { text, fix } = answers[question];
    const line = `${indent}${ASKED[question].padEnd(23)}${text}`;
    return fix === undefined ? [line] : [line, `${indent}${'  GAP. Fix:'.padEnd(23)}${fix}`];
  });
}

function asText(result: AuditResult): string {
  const lines = result.apis.flatMap((api) => [
    `${titleOf(api)}${api.answers ? ', at its weakest' : ''}`,
    ...(api.answers ? answerLines(api.answers, '  ') : []),
    ...api.compositions.flatMap((composition) => [
      '',
      `  Composition ${composition.name}, at ${placeOfComposition(composition)}`,
      ...(composition.notChecked === undefined ? [] : [`    Not checked: ${composition.notChecked}`]),
      // Resources with the same answers are said once.
      ...[...groupBy(composition.resources, (one) => answerLines(one, '      ').join('\n'))].map(
        ([answers, group]) => `    ${group.map(nameOf).join(', ')}\n${answers}`,
      ),
    ]),
    '',
  ]);
  return printable([...lines, BLIND_SPOTS, '', summaryOf(result), ''].join('\n'));
}

function asMarkdown(result: AuditResult): string {
  const cell = ({ text, fix }: AuditAnswer) => markdownText(text) + (fix ? `<br>**Gap.** ${markdownText(fix)}` : '');
  const row = (cells: readonly string[]) => `| ${cells.join(' | ')} |`;
  const table = (resources: readonly AuditedResource[]) =>
    [
      row(['Resource', ...QUESTIONS.map((question) => ASKED[question])]),
      row(['---', ...QUESTIONS.map(() => '---')]),
      ...resources.map((one) => row([markdownText(nameOf(one)), ...QUESTIONS.map((question) => cell(one[question]))])),
    ].join('\n');
  const blocks = result.apis.flatMap(({ answers, ...api }) => [
    `## ${markdownText(titleOf(api))}`,
    ...(answers
      ? [
          'At its weakest:',
          QUESTIONS.map((question) => `- **${ASKED[question]}** ${cell(answers[question])}`).join('\n'),
        ]
      : []),
    ...api.compositions.flatMap(({ name, notChecked, resources }) => [
      `### ${markdownText(name)}`,
      ...(notChecked === undefined ? [] : [`**Not checked.** ${markdownText(notChecked)}`]),
      ...(resources.length > 0 ? [table(resources)] : []),
    ]),
  ]);
  const graph = `\`\`\`mermaid\n${graphOf(result.apis)}\`\`\``;
  return `${['# Platform audit', summaryOf(result), graph, ...blocks, '## Blind spots', BLIND_SPOTS].join('\n\n')}\n`;
}

export const printAudit = { text: asText, markdown: asMarkdown, json: asJson };
