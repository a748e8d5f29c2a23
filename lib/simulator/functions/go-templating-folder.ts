import { posix } from 'node:path';
import { valueAt } from '../../kubernetes/field-path';
import { sortBy } from '../../kubernetes/values';
import type { Struct } from './protocol';
import { pathsUnder, type Place } from './repository';
import { CannotRun, type StepFiles } from './step-files';

function templatesIn(place: Place): string[] {
  if (place.files.paths().includes(place.path)) return [place.path];
  // Go walks a folder by name, and enters each folder as it meets it.
  const paths = pathsUnder(place).filter((path) => !/(^|\/)\./.test(path));
  return sortBy(paths, (path) => path.replaceAll('/', '\0')).map((path) => posix.join(place.path, path));
}

/** A step with `source: FileSystem`, as the inline step that does the same. */
export function withTemplates(input: Struct, step: StepFiles): Struct {
  const dirPath = valueAt(input, 'fileSystem.dirPath');
  if (typeof dirPath !== 'string' || dirPath === '') return input;
  const place = step.at(dirPath, ({ files, path }) => {
    const isOfChart = files.paths().includes(posix.join(path, '../Chart.yaml'));
    const paths = templatesIn({ files, path });
    const holdsComposition = paths.includes(step.home?.path ?? '');
    return !isOfChart && !holdsComposition && paths.some((one) => /\.(ya?ml|\w*tm?pl)$/.test(one));
  });
  const paths = place ? templatesIn(place) : [];
  if (!place || paths.length === 0) {
    throw new CannotRun(
      `the simulator cannot read templates from ${dirPath}, which is in no mounted ConfigMap and not in the repository.`,
      step.orFlag('Add the ConfigMap or the folder to the input', dirPath),
    );
  }
  const { fileSystem: _folder, ...rest } = input;
  const template = paths.map((path) => `${place.files.read(path)}\n---\n`).join('');
  return { ...rest, source: 'Inline', inline: { template } };
}
