// A project of Crossplane's or Upbound's CLI keeps functions in its own folders, and builds each into an image.
// For templates and for KCL, that image is the usual function with the folder as its default source.
import { posix } from 'node:path';
import { textAt } from '../../kubernetes/fields';
import { dependencyName } from '../../kubernetes/package-reference';
import { parseYaml } from '../../manifests/yaml';
import type { Struct } from './protocol';
import { pathsUnder, type Place } from './repository';

const PROJECT_FILES = ['crossplane-project.yaml', 'upbound.yaml'];

/** The folder from which the nearest project above a composition builds the Function of some name. */
function folderOf({ files, path }: Place, functionName: string): Place | undefined {
  const projects = files.paths().filter((one) => PROJECT_FILES.includes(posix.basename(one)));
  const isAbove = (file: string) => !posix.relative(`/${posix.dirname(file)}`, `/${path}`).startsWith('..');
  const [file] = projects.filter(isAbove).sort((a, b) => b.split('/').length - a.split('/').length);
  if (file === undefined) return undefined;
  const [project] = parseYaml(files.read(file), file);
  const repository = textAt(project, 'spec.repository');
  const functions = posix.join(posix.dirname(file), textAt(project, 'spec.paths.functions') ?? 'functions');
  const names = new Set(pathsUnder({ files, path: functions }).map((one) => one.split('/')[0]));
  const name = [...names].find(
    (one) => dependencyName({ repository: `${repository ?? ''}_${one ?? ''}`, version: '' }) === functionName,
  );
  return name === undefined ? undefined : { files, path: posix.join(functions, name) };
}

/** A function that is built from a folder of its project. */
export interface EmbeddedFunction {
  readonly folder: Place;
  /** For templates or KCL, the input with which the usual function does the same. */
  readonly input?: Struct;
}

function inputFor(folder: Place): Struct | undefined {
  const [paths, source] = [pathsUnder(folder), `./${folder.path}`];
  if (paths.includes('kcl.mod')) return { apiVersion: 'krm.kcl.dev/v1alpha1', kind: 'KCLInput', spec: { source } };
  if (paths.length === 0 || !paths.every((one) => /\.(go)?tmpl$/.test(one))) return undefined;
  const apiVersion = 'gotemplating.fn.crossplane.io/v1beta1';
  return { apiVersion, kind: 'GoTemplate', source: 'FileSystem', fileSystem: { dirPath: source } };
}

const known = new WeakMap<Place, Map<string, EmbeddedFunction | undefined>>();

/** @param home - The file of the composition that uses it. */
export function findEmbedded(home: Place, functionName: string): EmbeddedFunction | undefined {
  const byName = known.get(home) ?? new Map<string, EmbeddedFunction | undefined>();
  known.set(home, byName);
  if (!byName.has(functionName)) {
    const folder = folderOf(home, functionName);
    byName.set(functionName, folder && { folder, input: inputFor(folder) });
  }
  return byName.get(functionName);
}
