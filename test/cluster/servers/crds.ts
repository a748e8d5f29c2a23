import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseYaml } from '../../../lib/manifests/yaml';
import { crdFile, type ReleaseName, releases } from '../../../scripts/crd-sources';
import type { Client } from './client';
import { eventually } from './eventually';
import { hasCondition, type Resource } from './resource';
import { crdOfXrd } from './xrd-crd';

/** The documents of a YAML file, or of all those under a folder in path order, read as kubectl does. */
export function readManifests(path: string): Resource[] {
  if (statSync(path).isDirectory()) {
    const files = readdirSync(path, { recursive: true, encoding: 'utf8' }).filter((file) => /\.ya?ml$/.test(file));
    return files.sort().flatMap((file) => readManifests(join(path, file)));
  }
  return parseYaml(readFileSync(path, 'utf8'), path) as any[];
}

/** The pinned CRDs of a release. `only` picks among its file names. */
export async function releaseCrds(release: ReleaseName, only = /./): Promise<Resource[]> {
  const files = releases[release].files.filter((file) => only.test(file));
  if (files.length === 0) throw new Error(`No pinned CRD file of ${release} matches ${only}.`);
  return (await Promise.all(files.map((file) => crdFile(release, file)))).flatMap(readManifests);
}

/** Installs the pinned CRDs of a release, and waits until they are served. */
export async function installCrds(client: Client, release: ReleaseName, only?: RegExp): Promise<Resource[]> {
  const crds = await releaseCrds(release, only);
  // One at a time: side by side on a busy machine, a large CRD outlasts the API server's limit for a request.
  for (const crd of crds) await applyCrd(client, crd);
  return Promise.all(crds.map((crd) => awaitServed(client, crd)));
}

/** Installs the CRD that Crossplane would derive from an XRD, for a cluster that has no Crossplane. */
export function installXrd(client: Client, xrd: Resource): Promise<Resource> {
  return installCrd(client, crdOfXrd(xrd));
}

export async function installCrd(client: Client, crd: Resource): Promise<Resource> {
  await applyCrd(client, crd);
  return awaitServed(client, crd);
}

async function applyCrd(client: Client, crd: Resource): Promise<void> {
  // A conversion webhook is a Service of the package, which nothing here runs.
  const { conversion, ...spec } = crd.spec;
  await client.apply({ apiVersion: crd.apiVersion, kind: crd.kind, metadata: crd.metadata, spec });
}

async function awaitServed(client: Client, crd: Resource): Promise<Resource> {
  const { spec } = crd;
  const established = await client.waitFor(crd, hasCondition('Established'));
  const { name } = spec.versions.find((version: { storage: boolean }) => version.storage);
  const kind = { apiVersion: `${spec.group}/${name}`, kind: spec.names.kind };
  await eventually(`${crd.metadata.name} to be served`, () => client.list(kind));
  return established;
}
