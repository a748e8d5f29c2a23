// The few settings of a kcl.mod that say where code is.

export interface Dependency {
  readonly name: string;
  readonly path?: string;
  /** Its own name in a registry, which may not be the one that it is imported by. */
  readonly published?: string;
  readonly version?: string;
}

export interface KclMod {
  readonly name?: string;
  readonly version?: string;
  readonly entries: readonly string[];
  readonly dependencies: readonly Dependency[];
}

const setting = (text: string, key: string) =>
  new RegExp(`(?:^|[{,])[ \\t]*${key}[ \\t]*=[ \\t]*["']([^"'\\n]*)["']`, 'm').exec(text)?.[1];

/** An OCI address without its tag, the package's name, and the tag. */
export function readAddress(address: string): { repository: string; name: string; version?: string } {
  const [, repository = address, version] = /^(oci:\/\/[^/]*\/[^:?]*)(?::|\?tag=)(.*)$/.exec(address) ?? [];
  return { repository, name: repository.slice(repository.lastIndexOf('/') + 1), version };
}

/** The lines under `[dependencies]`, which is also what a step's `dependencies` holds. */
export function readDependencies(lines: string): Dependency[] {
  return [...lines.matchAll(/^[ \t]*["']?([\w-]+)["']?[ \t]*=[ \t]*(.*)$/gm)].map(([, name = '', value = '']) => {
    if (!value.startsWith('{')) return { name, published: name, version: /^["']([^"']*)/.exec(value)?.[1] };
    const oci = setting(value, 'oci');
    const published = setting(value, 'git') ? undefined : oci ? readAddress(oci).name : name;
    const version = setting(value, 'tag') ?? setting(value, 'version');
    return { name, path: setting(value, 'path'), published, version };
  });
}

export function readKclMod(text: string): KclMod {
  const tables = text.replace(/^[ \t]*#.*/gm, '').split(/^[ \t]*(?=\[\w+\])/m);
  const table = (name: string) => tables.find((one) => one.startsWith(`[${name}]`)) ?? '';
  const entries = /^[ \t]*entries[ \t]*=[ \t]*\[([^\]]*)/m.exec(table('profile'))?.[1] ?? '';
  return {
    name: setting(table('package'), 'name'),
    version: setting(table('package'), 'version'),
    entries: [...entries.matchAll(/["']([^"']*)["']/g)].map(([, path = '']) => path.replace('${KCL_MOD}', '.')),
    dependencies: readDependencies(table('dependencies')),
  };
}
