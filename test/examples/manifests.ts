import { parseYaml } from '../../lib/manifests/yaml';

/** The manifests of the YAML files whose paths start with a prefix. */
export const manifestsUnder = (files: Record<string, string>, prefix = ''): any[] =>
  Object.entries(files).flatMap(([path, text]) =>
    path.startsWith(prefix) && /\.ya?ml$/.test(path) ? parseYaml(text) : [],
  );
