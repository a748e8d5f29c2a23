import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App } from 'cdk8s';
import { loadAll } from 'js-yaml';
import { printYaml } from '../../lib/manifests/print';

/** Synthesises an example, and gives the manifests of each file by its path. */
export function synthesise(build: (app: App) => App): Record<string, any[]> {
  const outdir = mkdtempSync(join(tmpdir(), 'example-'));
  try {
    build(new App({ outdir })).synth();
    const paths = readdirSync(outdir, { recursive: true, encoding: 'utf8' }).filter((path) => /\.ya?ml$/.test(path));
    return Object.fromEntries(paths.sort().map((path) => [path, loadAll(readFileSync(join(outdir, path), 'utf8'))]));
  } finally {
    rmSync(outdir, { recursive: true });
  }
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
