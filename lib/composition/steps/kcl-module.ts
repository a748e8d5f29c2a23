import { readdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import { Construct } from 'constructs';
import { Needs } from '../../crossplane/needs';
import { Plane } from '../../crossplane/plane';
import { MOST_BYTES, readSource } from './source-file';

export interface KclModuleProps {
  /** The folder that holds the module's `kcl.mod`. */
  readonly folder: string;
}

/** KCL code that steps share. It is delivered as a ConfigMap, which function-kcl's pod mounts. */
export class KclModule extends Construct {
  /** What a step imports: the package's name in `kcl.mod`. */
  readonly name: string;
  /** The path at which function-kcl's pod mounts the module. */
  readonly mountPath: string;

  constructor(scope: Construct, id: string, { folder }: KclModuleProps) {
    super(scope, id);
    const where = this.node.path;
    const manifest = join(folder, 'kcl.mod');
    const name = /^\s*\[package\][^[]*?^\s*name\s*=\s*["']([A-Za-z][\w-]{0,48}\w)["']/m.exec(
      readSource(manifest, where),
    )?.[1];
    if (name === undefined) {
      throw new Error(`${where}: ${manifest} names no package. Under [package], add a line such as name = "helpers".`);
    }
    this.name = name;
    this.mountPath = `/kcl-modules/${name}`;
    const objectName = `kcl-module-${name.toLowerCase().replaceAll('_', '-').replace(/-$/, '')}`;
    Plane.of(this).claim(`the KCL module ${objectName}`, this, 'Share that one, or rename the package in kcl.mod.');

    // A ConfigMap's key cannot hold a slash.
    const items = ['kcl.mod', ...sourcesIn(folder, where)].map((path) => ({ key: path.replaceAll('/', '.'), path }));
    const data = Object.fromEntries(items.map(({ key, path }) => [key, readSource(join(folder, path), where)]));
    if (Buffer.byteLength(Object.values(data).join('')) > MOST_BYTES) {
      throw new Error(`${where}: ${folder} has over 1 MiB of KCL, which a ConfigMap cannot hold. Split the module.`);
    }

    const needs = Needs.of(this);
    const metadata = () => ({ name: objectName, namespace: needs.namespace });
    needs.derive(this, () => [
      { neededBy: this, manifest: { apiVersion: 'v1', kind: 'ConfigMap', metadata: metadata(), data } },
    ]);
    // Without a list of items, a new file needs no new pod.
    const configMap = { name: objectName, items: items.some(({ key, path }) => key !== path) ? items : undefined };
    needs
      .function(this, 'kcl')
      .configure(this, { volumes: [{ name: objectName, mountPath: this.mountPath, configMap }] });
  }
}

function sourcesIn(folder: string, where: string): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((path) => path.replaceAll(sep, '/'))
    .filter((path) => path.endsWith('.k') && !path.endsWith('_test.k') && !/(^|\/)\./.test(path))
    .sort();
  if (paths.length === 0) throw new Error(`${where}: ${folder} has no .k files. Give the module's own folder.`);
  const odd = paths.find((path) => !/^[\w/-]+\.k$/.test(path));
  if (odd !== undefined) {
    throw new Error(
      `${where}: a ConfigMap cannot hold ${join(folder, odd)}. Name it with letters, digits, "_" and "-".`,
    );
  }
  return paths;
}
