import { createHash } from 'node:crypto';
import type { App } from 'cdk8s';
import { loadAll } from 'js-yaml';
import { printYaml } from '../../lib/manifests/print';
import { synthesisedFiles } from './synthesised-files';

/** Synthesises an example, and gives the manifests of each file by its path. */
export function synthesise(build: (app: App) => App): Record<string, any[]> {
  const files = Object.entries(synthesisedFiles(build)).filter(([path]) => /\.ya?ml$/.test(path));
  return Object.fromEntries(files.map(([path, text]) => [path, loadAll(text)]));
}

export const manifestsUnder = (files: Record<string, any[]>, prefix = '') =>
  Object.entries(files).flatMap(([path, manifests]) => (path.startsWith(prefix) ? manifests : []));

/**
 * All the YAML. A hash stands for each template, which is reviewed by what it composes, and for an XRD that is one of
 * the library's, whose schema is locked with its own tests.
 */
export function lockedYaml(files: Record<string, any[]>, { ownSchemas = true } = {}): string {
  const hash = (value: unknown) =>
    `sha256:${createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16)}`;
  const shorten = (key: string, value: any) => {
    if (key === 'inline') return { template: hash(value) };
    return key === 'schema' && !ownSchemas ? hash(value) : value;
  };
  return Object.entries(files)
    .map(([path, manifests]) => `# ${path}\n${printYaml(JSON.parse(JSON.stringify(manifests, shorten)))}`)
    .join('\n');
}
