import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Client } from '../client';
import { kinds, ref, type Resource } from '../resource';

export type Environment = Record<string, string>;

/** A container's environment as a kubelet gives it: envFrom, then env, with `$(NAME)` expanded. */
export async function resolveEnvironment(client: Client, pod: Resource, container: any): Promise<Environment> {
  const environment: Environment = {};
  for (const { prefix = '', secretRef, configMapRef } of container.envFrom ?? []) {
    const data = await readData(client, pod, secretRef ? 'Secret' : 'ConfigMap', secretRef ?? configMapRef);
    for (const [key, value] of Object.entries(data)) environment[`${prefix}${key}`] = value;
  }
  for (const { name, value = '', valueFrom } of container.env ?? []) {
    const resolved = valueFrom ? await readSource(client, pod, valueFrom) : expand(value, environment);
    if (resolved !== undefined) environment[name] = resolved;
  }
  return environment;
}

/** Kubernetes' expansion: `$$` is one dollar, and an unknown name stays as it is. */
export function expand(text: string, environment: Environment): string {
  return text.replace(/\$\$|\$\(([^)]*)\)/g, (all, name) => {
    if (name === undefined) return '$';
    return Object.hasOwn(environment, name) ? (environment[name] as string) : all;
  });
}

/** Writes the current content of a container's Secret volumes under a folder. Gives each mount path's stand-in. */
export async function mountSecrets(client: Client, pod: Resource, container: any, folder: string) {
  const mounts = new Map<string, string>();
  for (const { name, mountPath, subPath } of container.volumeMounts ?? []) {
    const { secret } = pod.spec.volumes.find((volume: { name: string }) => volume.name === name);
    if (!secret) continue;
    if (subPath) throw new Error(`The stand-in does not mount a Secret's subPath (${mountPath}).`);
    const data = await readData(client, pod, 'Secret', { name: secret.secretName, optional: secret.optional });
    for (const { key, path } of secret.items ?? Object.keys(data).map((key) => ({ key, path: key }))) {
      const content = readKey(data, 'Secret', { name: secret.secretName, key, optional: secret.optional });
      if (content === undefined) continue;
      const file = join(folder, name, path);
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      writeFileSync(`${file}.new`, content);
      renameSync(`${file}.new`, file);
    }
    mounts.set(mountPath, join(folder, name));
  }
  return mounts;
}

async function readSource(client: Client, pod: Resource, source: any): Promise<string | undefined> {
  const { secretKeyRef, configMapKeyRef, fieldRef } = source;
  if (secretKeyRef ?? configMapKeyRef) {
    const [kind, selector] = secretKeyRef
      ? (['Secret', secretKeyRef] as const)
      : (['ConfigMap', configMapKeyRef] as const);
    return readKey(await readData(client, pod, kind, selector), kind, selector);
  }
  if (!fieldRef) throw new Error(`The stand-in does not resolve ${JSON.stringify(source)}.`);
  const [, path, key] = /^([^[]*)(?:\['(.*)'\])?$/.exec(fieldRef.fieldPath) as string[];
  const field = (path as string).split('.').reduce((value, step) => value?.[step], pod as any);
  return (key ? field?.[key] : field) ?? '';
}

function readKey(data: Environment, kind: string, { name, key, optional }: any): string | undefined {
  if (data[key] === undefined && !optional) throw new Error(`${kind} ${name} has no key ${key}`);
  return data[key];
}

async function readData(client: Client, pod: Resource, kind: 'Secret' | 'ConfigMap', { name, optional }: any) {
  const source = await client.find(ref(kinds[kind], name, pod.metadata.namespace));
  if (!source && !optional) throw new Error(`${kind} ${name} not found`);
  const entries = Object.entries<string>(source?.data ?? {});
  const decode = (value: string) => (kind === 'Secret' ? Buffer.from(value, 'base64').toString() : value);
  return Object.fromEntries(entries.map(([key, value]) => [key, decode(value)]));
}
