import { pluralOf } from '../kubernetes/kinds';
import { isDnsLabel, isDnsSubdomain } from '../kubernetes/names';
import type { ServedVersion, XrdProps } from './xrd-props';

export interface XrdNames {
  readonly plural: string;
  readonly version: string;
  readonly served: readonly ServedVersion[];
}

const isIdentifier = (name: unknown) => typeof name === 'string' && isDnsLabel(name) && /^[a-z]/.test(name);

/** Checks every name in the props, and fills in those that are left out. */
export function xrdNames(props: XrdProps, where: string): XrdNames {
  function demand(ok: boolean, what: string, value: unknown, fix: string): void {
    if (!ok) throw new Error(`${where}: ${what} is ${value === undefined ? 'missing' : JSON.stringify(value)}. ${fix}`);
  }
  const identifier = (what: string, value: string, example: string) =>
    demand(isIdentifier(value), what, value, `Use lower-case letters, digits and dashes, such as "${example}".`);

  const { group, kind, scope = 'Namespaced', version = 'v1alpha1' } = props;
  const isDomain = typeof group === 'string' && isDnsSubdomain(group) && group.includes('.');
  demand(isDomain, 'group', group, 'Use a lower-case domain with a dot in it, such as "platform.example.org".');
  demand(!/(^|\.)(k8s|kubernetes)\.io$/.test(group), 'group', group, 'Kubernetes reserves that domain. Use your own.');
  // Kubernetes takes more, and an API that exists must keep its kind. One that is imported comes with its plural.
  const pattern = props.plural === undefined ? /^[A-Z][A-Za-z0-9]{0,58}$/ : /^[a-z]([a-z0-9-]{0,57}[a-z0-9])?$/i;
  const isKind = typeof kind === 'string' && pattern.test(kind);
  demand(isKind, 'kind', kind, 'Use at most 59 letters and digits, starting with a capital, such as "DataStore".');
  demand(['Namespaced', 'Cluster'].includes(scope), 'scope', scope, 'Use "Namespaced" or "Cluster".');

  const plural = props.plural ?? pluralOf(kind);
  identifier('plural', plural, pluralOf(kind));
  const name = `${plural}.${group}`;
  const tooLong = `It has ${name.length} characters, and Crossplane v1 copies it into a label, which holds 63.`;
  demand(name.length <= 63, "the XRD's name", name, `${tooLong} Shorten plural or group.`);
  for (const short of props.shortNames ?? []) identifier('a short name', short, 'db');
  for (const category of props.categories ?? []) identifier('a category', category, 'platform');

  identifier('version', version, 'v1alpha1');
  const served = (props.servedVersions ?? []).map((one) => (typeof one === 'string' ? { name: one } : one));
  const seen = new Set([version]);
  for (const { name: other, deprecationWarning: warning } of served) {
    identifier('a served version', other, 'v1beta1');
    demand(!seen.has(other), 'a served version', other, 'That one is served already. List each other version once.');
    seen.add(other);
    const fits = warning === undefined || (/^\P{C}+$/u.test(warning) && Buffer.byteLength(warning) <= 256);
    demand(fits, `the deprecationWarning of ${other}`, warning, 'Use one line of at most 256 bytes.');
  }
  return { plural, version, served };
}
