import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { RULES } from '../lib/checks/catalogue';
import { SYNTH_RULES } from '../lib/checks/synth-rules';

export const CATALOGUE = join(__dirname, '..', 'docs', 'reference', 'rules.md');

const atSynth = new Set(SYNTH_RULES.map(({ id }) => id));

/** Outside code, Markdown would take `<name>` for a tag. */
const prose = (text: string) => text.replace(/`[^`]*`|</g, (found) => (found === '<' ? '\\<' : found));

/** The text of docs/reference/rules.md. */
export function ruleCatalogue(): string {
  const rules = [...RULES].sort((a, b) => (a.id < b.id ? -1 : 1));
  const rows = rules.map(
    (rule) =>
      `| [${rule.id}](#${rule.id}) | ${rule.level} | ${atSynth.has(rule.id) ? 'yes' : ''} | ${prose(rule.finds)} |`,
  );
  const sections = rules.map(({ id, finds, because, fix }) =>
    prose(`## ${id}\n\n${finds} ${because}\n\n**Fix.** ${fix}\n`),
  );
  return `# Rules

<!-- Written by \`npm run docs:rules\` from lib/checks/rules/. -->

These are the ${rules.length} rules of [\`check\`](checks.md). The level is a rule's usual one: a finding that is less certain, such as
one for a sample XR, can be milder. A rule that runs at synth sees there what is written out, and not what templates make.

| rule | level | at synth | finds |
| --- | --- | --- | --- |
${rows.join('\n')}

${sections.join('\n')}`;
}

if (require.main === module) writeFileSync(CATALOGUE, ruleCatalogue());
