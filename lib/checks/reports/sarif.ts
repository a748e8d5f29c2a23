import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { RULES } from '../catalogue';
import type { CheckResult } from '../check';
import type { Finding, FindingLevel, FindingOrigin } from '../finding';

const levelOf = (level: FindingLevel) => (level === 'unchecked' ? 'note' : level);

// Code scanning wants paths relative to the repository, which is where a CI job runs.
function uriOf(file: string): string {
  const path = relative('.', file);
  const outside = path.split(sep)[0] === '..' || isAbsolute(path);
  return outside ? pathToFileURL(file).href : path.split(sep).map(encodeURIComponent).join('/');
}

function locationOf({ file, line = 1, constructPath, resource }: FindingOrigin): object {
  const physicalLocation = file && { artifactLocation: { uri: uriOf(file) }, region: { startLine: line } };
  return { physicalLocation, logicalLocations: [{ name: resource, fullyQualifiedName: constructPath }] };
}

function resultOf({ id, level, message, fix, origin, alsoAt, reason }: Finding & { reason?: string }): object {
  return {
    ruleId: id,
    ruleIndex: RULES.findIndex((rule) => rule.id === id),
    level: levelOf(level),
    // SARIF reads braces as placeholders, and brackets as links.
    message: { text: `${message} ${fix}`.replace(/[{}]/g, '$&$&').replace(/[[\]]/g, '\\$&') },
    locations: [locationOf(origin)],
    relatedLocations: alsoAt?.map((one, index) => ({ id: index, ...locationOf(one) })),
    suppressions: reason === undefined ? undefined : [{ kind: 'inSource', justification: reason }],
  };
}

/** A report as a SARIF 2.1.0 log. */
export function asSarif({ findings, suppressed }: CheckResult, version: string): object {
  const rules = RULES.map(({ id, level, finds, because, fix }) => ({
    id,
    shortDescription: { text: finds },
    fullDescription: { text: because },
    help: { text: fix },
    defaultConfiguration: { level: levelOf(level) },
  }));
  const driver = { name: 'cdk8s-crossplane', version, rules };
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, results: [...findings, ...suppressed].map(resultOf) }],
  };
}
