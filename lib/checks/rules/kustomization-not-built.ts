import { basename, dirname, join } from 'node:path';
import { isAmongExamples } from '../../manifests/file-tree';
import { doubted } from '../doubts';
import { isPlaceholder } from '../placeholders';
import { listed, type StaticRule } from '../rule';
import { doubtFromUnread } from '../unread-files';
import { isLoose } from '../variants';

/** Whether a line of a script may write a file. */
const writes = (text: string, file: string) =>
  text.split('\n').some((line) => line.includes(file) && /(\s>|\b(cp|tee|mv|filename)\s|\s-o\s)/.test(line));

export const kustomizationNotBuilt: StaticRule = {
  id: 'kustomization-not-built',
  level: 'unchecked',
  finds:
    'A Kustomization that Kustomize could not build here, or with manifests that it does not list. An entry ' +
    'that names nothing is an error.',
  because:
    'Only plain `resources` and `namespace` are then followed, so the cluster gets something other than was checked.',
  fix: 'Check the output of `kustomize build` too.',

  *check({ inventory }) {
    const { reader } = inventory.surroundings;
    for (const kustomization of reader?.kustomizations ?? []) {
      const { source, unbuilt, parts } = kustomization;
      const missing = kustomization.missing.filter((entry) => !isPlaceholder(entry));
      const settings = Object.keys(unbuilt).filter((key) => key !== 'resources' || missing.length === 0);
      const unlisted = reader?.unlisted.get(kustomization.path);
      if (missing.length > 0) {
        const message = `It lists ${listed(missing)}, and there is no such file, nor a folder with a Kustomization.`;
        yield doubted(
          { at: { source, path: ['resources'] }, message, level: 'error', fix: 'Correct the entry, or remove it.' },
          isLoose(inventory, source) &&
            isAmongExamples(reader?.placeOf(kustomization.path) ?? '') &&
            'It looks like an example, or like what once was.',
          reader?.tree.typeOf(join(dirname(kustomization.path), 'Chart.yaml')) !== undefined &&
            'A plugin of Argo CD may write that file from the chart beside it.',
          doubtFromUnread(inventory, (text) => missing.every((entry) => writes(text, basename(entry)))),
          /(^|\/)config\//.test(kustomization.path) &&
            doubtFromUnread(inventory, (text) => /controller-gen|operator-sdk/.test(text)),
        );
      }
      if (settings[0] !== undefined) {
        const names = listed(settings.map((key) => (key === 'resources' ? 'remote resources' : key)));
        const files = parts.size > 0 ? ` So ${listed(parts.keys())} ${parts.size > 1 ? 'were' : 'was'} left out.` : '';
        const cause = reader?.whyUnbuilt.get(kustomization.path);
        const message = `These were not built${cause ? `, since ${cause}` : ''}: ${names}.${files}`;
        yield { at: { source, path: [settings[0]] }, message };
      }
      if (unlisted) {
        const message = `What it does not list was left out: ${listed(unlisted)}.`;
        yield {
          at: { source, path: ['resources'] },
          message,
          fix: 'List such a file, or give its own path to check it.',
        };
      }
    }
  },
};
