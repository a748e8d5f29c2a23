import { describeField } from '../../kubernetes/field-path';
import { placeOf } from '../reports/findings';
import { asJson, counted, markdownText, printable } from '../reports/text';
import { UNKNOWN } from './edits/edit';
import { describeCoverage } from '../samples/reach';
import { type DiffResult, type Impact, needsAcknowledgement, type PlannedChange, type UncheckedChange } from './result';

const HEADINGS: Readonly<Record<Impact | typeof UNKNOWN, string>> = {
  destructive: 'Destructive',
  breaking: 'Breaking',
  [UNKNOWN]: 'Of unknown effect',
  'new-objects-only': 'For new objects only',
  safe: 'Safe',
};

const under = (section: string) => (change: PlannedChange) =>
  section === (change.type === UNKNOWN ? UNKNOWN : change.impact);

function summaryOf({ changes, notChecked, rewritten = [], compared, branches, ok }: DiffResult): string {
  const counts = Object.entries(HEADINGS).flatMap(([section, heading]) => {
    const count = changes.filter(under(section)).length;
    return count === 0 ? [] : [`${count} ${heading.toLowerCase()}`];
  });
  if (rewritten.length > 0) counts.push(`${counted(rewritten.length, 'composition')} rewritten with the same results`);
  if (notChecked.length > 0) counts.push(`${notChecked.length} not checked`);
  const basis = `Compared ${counted(compared.xrs, 'XR')} and ${counted(compared.samples, 'sample')}.${describeCoverage(branches)}`;
  const advice = ok ? '' : ' To go ahead with a change that is meant, pass --acknowledge with its id.';
  return `${counts.join(', ') || 'No changes'}. ${basis}${advice}`;
}

interface Entry {
  readonly title: string;
  readonly lines: readonly string[];
  /** Only where there is something to acknowledge. */
  readonly id?: string;
  readonly acknowledged: boolean;
}

function entryOf(change: PlannedChange): Entry {
  const { type, subject, xr, message, fields, origin, id, acknowledged } = change;
  const place = placeOf({ ...origin, resource: '' });
  const isGate = needsAcknowledgement(change);
  return {
    title: `${type} ${subject}${xr && xr !== subject ? `, of ${xr}` : ''}`,
    lines: [
      ...(type === 'created' || type === 'changed' ? [] : [message]),
      ...fields.map(describeField),
      ...(isGate && place ? [`at ${place}`] : []),
    ],
    ...(isGate && { id }),
    acknowledged,
  };
}

function uncheckedEntryOf({ id, subject, message, blocking, acknowledged }: UncheckedChange): Entry {
  const lines = blocking ? [message] : [message, 'This does not block, so it needs no acknowledgement.'];
  return { title: subject, lines, ...(blocking && { id }), acknowledged };
}

function sectionsOf({ changes, notChecked, rewritten = [] }: DiffResult): (readonly [string, Entry[]])[] {
  const same = ['It changes, but it composes the same resources as before for every XR and sample that was run.'];
  return [
    ...Object.entries(HEADINGS).map(
      ([section, heading]) => [heading, changes.filter(under(section)).map(entryOf)] as const,
    ),
    ['Rewritten', rewritten.map((title): Entry => ({ title, lines: same, acknowledged: false }))] as const,
    ['Not checked', notChecked.map(uncheckedEntryOf)] as const,
  ].filter(([, entries]) => entries.length > 0);
}

function asText(result: DiffResult): string {
  const block = ({ title, lines, id, acknowledged }: Entry) => {
    const body = [...lines, ...(id ? [`${acknowledged ? 'acknowledged' : 'id'}: ${id}`] : [])];
    return `  ${title}\n${body.map((line) => `${line.replace(/^/gm, '    ')}\n`).join('')}`;
  };
  const sections = sectionsOf(result).map(([heading, entries]) => `${heading}\n${entries.map(block).join('')}\n`);
  return printable(`${sections.join('')}${summaryOf(result)}\n`);
}

function asMarkdown(result: DiffResult): string {
  const item = ({ title, lines, id, acknowledged }: Entry) => {
    const body = [...lines.map(markdownText), ...(id ? [`${acknowledged ? 'Acknowledged' : 'Id'}: \`${id}\``] : [])];
    return `- **${markdownText(title)}**\n${body.map((line) => `  - ${line}\n`).join('')}`;
  };
  const sections = sectionsOf(result).map(([heading, entries]) => `\n### ${heading}\n\n${entries.map(item).join('')}`);
  return `## Platform changes\n\n${summaryOf(result)}\n${sections.join('')}`;
}

export const printDiff = { text: asText, markdown: asMarkdown, json: asJson };
