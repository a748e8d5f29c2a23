import { isMapping } from '../kubernetes/values';
import { InputError } from './input-error';

/** What somebody else installs on a control plane: everything, or `core`, `rbac`, `activation` and packages by name. */
export type ManagedElsewhere = true | readonly string[];

/** What synth writes for people about those parts. No GitOps tool applies Markdown, as Argo CD would a JSON file. */
export const REQUIREMENTS_FILE = 'requirements.md';

export function isManagedElsewhere(parts: ManagedElsewhere, part: string): boolean {
  return parts === true || parts.includes(part);
}

/** The last line of the file, which says it again for tools. Rendered Markdown does not show it. */
export function factsLine(managedElsewhere: ManagedElsewhere): string {
  return `<!-- cdk8s-crossplane ${JSON.stringify({ format: 1, managedElsewhere })} -->\n`;
}

/** What a requirements file says. One that synth did not write says nothing. */
export function readRequirements(text: string, path: string): ManagedElsewhere {
  const json = /^<!-- cdk8s-crossplane (.*) -->\r?$/m.exec(text)?.[1];
  if (json === undefined) return readRelease010Requirements(text);
  const facts = parseJson(json);
  const parts = isMapping(facts) && facts.format === 1 ? facts.managedElsewhere : undefined;
  if (parts === true || (Array.isArray(parts) && parts.every((part) => typeof part === 'string'))) return parts;
  throw new InputError(
    `${path}: its cdk8s-crossplane comment is damaged, or is from a newer release. Synthesise it again with this one.`,
  );
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Release 0.1.0 wrote only prose. These patterns match its fixed text, and must not follow today's wording. */
function readRelease010Requirements(text: string): string[] {
  if (!text.startsWith('# What this control plane must provide')) return [];
  return [
    ...(/^- Crossplane /m.test(text) ? ['core'] : []),
    ...(/^- A ClusterRole /m.test(text) ? ['rbac'] : []),
    ...(text.match(/(?<=^- (?:Function|Provider) `)[^`]+(?=`, from )/gm) ?? []),
  ];
}
