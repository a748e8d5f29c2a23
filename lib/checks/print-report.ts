import type { CheckReport } from './check';
import { asJson, findingsAsMarkdown, findingsAsText, markdownText, placeOf, summaryOf } from './print-findings';
import { asSarif } from './sarif';

export type CheckFormat = 'text' | 'json' | 'markdown' | 'sarif';

function totalsOf({ findings, suppressed, checked: { manifests, compositions, xrs } }: CheckReport): string {
  const count = (number: number, noun: string) => `${number} ${noun}${number === 1 ? '' : 's'}`;
  const aside = suppressed.length > 0 ? ` (${suppressed.length} suppressed)` : '';
  const extent = `${count(manifests, 'manifest')} with ${count(compositions, 'composition')}`;
  return `${summaryOf(findings)}${aside}. Read ${extent}, and rendered ${count(xrs, 'XR')}.\n`;
}

export function printReport(report: CheckReport, format: CheckFormat, version: string): string {
  if (format === 'json') return asJson(report);
  if (format === 'sarif') return asJson(asSarif(report, version));
  if (format === 'text') return findingsAsText(report.findings) + totalsOf(report);
  const aside = report.suppressed.map(
    ({ id, origin, reason }) => `- \`${id}\` at ${markdownText(placeOf(origin))}: ${markdownText(reason)}\n`,
  );
  const suppressed = aside.length > 0 ? `### Suppressed\n\n${aside.join('')}\n` : '';
  return `## cdk8s-crossplane check\n\n${totalsOf(report)}\n${findingsAsMarkdown(report.findings)}${suppressed}`;
}
