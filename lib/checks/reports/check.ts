import type { CheckResult } from '../check';
import { describeCoverage } from '../samples/reach';
import { findingsAsMarkdown, findingsAsText, placeOf, summaryOf } from './findings';
import { asSarif } from './sarif';
import { asJson, counted, markdownText } from './text';

export type CheckFormat = 'text' | 'json' | 'markdown' | 'sarif';

function totalsOf({ findings, suppressed, branches, checked: { manifests, compositions, xrs } }: CheckResult): string {
  const aside = suppressed.length > 0 ? ` (${suppressed.length} suppressed)` : '';
  const extent = `${counted(manifests, 'manifest')} with ${counted(compositions, 'composition')}`;
  return `${summaryOf(findings)}${aside}. Read ${extent}, and rendered ${counted(xrs, 'XR')}.${describeCoverage(branches)}\n`;
}

export function printReport(report: CheckResult, format: CheckFormat, version: string): string {
  if (format === 'json') return asJson(report);
  if (format === 'sarif') return asJson(asSarif(report, version));
  if (format === 'text') return findingsAsText(report.findings) + totalsOf(report);
  const aside = report.suppressed.map(
    ({ id, origin, reason }) => `- \`${id}\` at ${markdownText(placeOf(origin))}: ${markdownText(reason)}\n`,
  );
  const suppressed = aside.length > 0 ? `### Suppressed\n\n${aside.join('')}\n` : '';
  return `## cdk8s-crossplane check\n\n${totalsOf(report)}\n${findingsAsMarkdown(report.findings)}${suppressed}`;
}
