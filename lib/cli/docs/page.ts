import { mapAt, textAt } from '../../checks/fields';
import type { Manifest } from '../../kubernetes/manifest';
import { printYaml } from '../../manifests/print';
import type { Definition, ServedVersion } from '../import/definition';
import type { Example } from './example';
import { fieldTable, ruleTable } from './fields';
import { code, codeBlock, prose, table } from './markdown';

/** The file of an XRD's page. */
export function pageName({ plural, group }: Definition): string {
  return `${plural}.${group}.md`;
}

/** The page that lists all the others. */
export function printOverview(xrds: readonly Definition[]): string {
  const rows = xrds.map((xrd) => {
    const [summary = ''] = (xrd.versions[0]?.schema.description ?? '').trim().split(/\n\s*\n/);
    return [`[${xrd.kind}](${pageName(xrd)})`, code(xrd.group), prose(summary)];
  });
  return `# APIs\n\n${table(['Kind', 'Group', 'Description'], rows)}\n`;
}

/** The reference page of an XRD, for those who write its XRs. */
export function printPage(
  xrd: Definition,
  compositions: readonly Manifest[],
  exampleOf: (version: ServedVersion) => Example,
): string {
  const scope = xrd.scope === 'Namespaced' ? 'lives in a namespace' : 'is cluster-wide, and has no namespace';
  const blocks = [
    `# ${xrd.kind}`,
    prose(xrd.versions[0]?.schema.description ?? ''),
    `Each ${xrd.kind} ${scope}. List them with ${code(`kubectl get ${xrd.plural}.${xrd.group}`)}.`,
    ...xrd.versions.flatMap((version) => versionBlocks(xrd, version, exampleOf(version))),
    ...compositionBlocks(xrd, compositions),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function versionBlocks(xrd: Definition, { name, schema, deprecation }: ServedVersion, example: Example): string[] {
  const { spec = {}, status = {} } = schema.properties ?? {};
  const section = (title: string, content: string | undefined, introduction = '') =>
    content === undefined ? [] : [`### ${title}`, introduction, content];
  const caveat = `Adjust this before you apply it: ${prose(example.faults.join('; '))}.`;
  return [
    `## ${xrd.group}/${name}`,
    deprecation === undefined ? '' : `**Deprecated.** ${prose(deprecation)}`,
    ...section('Example', codeBlock('yaml', printYaml([example.xr])), example.faults.length > 0 ? caveat : ''),
    ...section('Spec', fieldTable(spec, 'spec') ?? 'It has no fields.', prose(spec.description ?? '')),
    ...section(
      'Rules',
      ruleTable(schema),
      'A write that breaks one of these is refused. `oldSelf` is the value before an edit.',
    ),
    ...section('Status', fieldTable(status, 'status'), prose(status.description ?? '')),
  ];
}

function compositionBlocks(xrd: Definition, all: readonly Manifest[]): string[] {
  const enforced = textAt(xrd.source.manifest, 'spec.enforcedCompositionRef.name');
  const fallback = textAt(xrd.source.manifest, 'spec.defaultCompositionRef.name');
  const rows = new Map<string, string[]>();
  for (const composition of all) {
    const type = mapAt(composition, 'spec.compositeTypeRef');
    if (type.kind !== xrd.kind || !String(type.apiVersion).startsWith(`${xrd.group}/`)) continue;
    const { name = '', labels } = composition.metadata ?? {};
    const pairs = Object.entries(labels ?? {}).map(([key, value]) => code(`${key}: ${value}`));
    rows.set(name, [code(name) + (name === fallback ? ' (default)' : ''), pairs.join('<br>')]);
  }
  // With nothing to choose from, a composition is the platform's own business.
  if (rows.size < 2 || enforced !== undefined) return [];
  const prefix = xrd.scope === 'LegacyCluster' ? 'spec' : 'spec.crossplane';
  return [
    '## Compositions',
    `Choose one with \`${prefix}.compositionRef.name\`, or by its labels with \`${prefix}.compositionSelector.matchLabels\`.`,
    table(
      ['Name', 'Labels'],
      [...rows.keys()].sort().map((name) => rows.get(name) ?? []),
    ),
  ];
}
