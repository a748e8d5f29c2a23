import { existsSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { type App, Chart, Yaml } from 'cdk8s';
import { isProviderConfig } from '../kubernetes/crossplane-kinds';
import type { ObjectManifest } from '../kubernetes/manifest';
import type { Files, PlaneOutput, Synthesised } from './plane-output';

/** What we write for a plane, by path within the app's outdir. cdk8s writes the app's own charts, unless staged. */
export function planeFiles(app: App, plane: PlaneOutput, objects: readonly Synthesised[]): Files {
  const layout = plane.layouts.first?.value;
  if (layout?.sideFolder !== '..') refuseHelmFormat(app, plane, objects);
  const files: Files = {};
  const add = (folder: string, more: Files) => {
    for (const [path, text] of Object.entries(more)) files[posix.join(plane.folder, folder, path)] = text;
  };
  if (layout) add('.', layout.write(objects));
  else if (plane.name !== undefined) add('.', filePerChart(app, plane, objects));
  if (plane.name !== undefined) add('..', emptyKustomization('.'));
  for (const write of plane.sideFiles.values) add(layout?.sideFolder ?? '.', write(objects));
  return files;
}

/** A kustomization file's text. */
export function kustomization(resources: readonly string[]): string {
  return Yaml.stringify({ apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization', resources });
}

/**
 * Keeps Flux out of a folder when it is pointed at a parent: it descends until it meets a kustomization, and this one
 * lists nothing. With no extension, the tools that gather `*.yaml` do not take it for a manifest.
 */
export function emptyKustomization(folder: string): Files {
  return { [`${folder}/Kustomization`]: `# Nothing below here belongs with the folder above.\n${kustomization([])}` };
}

/** Makes Argo CD's directory scan pass over a file. Kustomize still reads it, where a kustomization lists it. */
export const ARGO_CD_SKIP = '# +argocd:skip-file-rendering\n';

function filePerChart(app: App, plane: PlaneOutput, objects: readonly Synthesised[]): Files {
  const charts = new Map<string, ObjectManifest[]>();
  for (const { construct, manifest } of objects) {
    const name = Chart.of(construct).node.path.slice(plane.scope.node.path.length + 1);
    const file = name.toLowerCase().replace(/[^a-z0-9]+/g, '-') + app.outputFileExtension;
    const manifests = charts.get(file) ?? [];
    manifests.push(manifest);
    charts.set(file, manifests);
  }
  return Object.fromEntries([...charts].map(([file, manifests]) => [file, Yaml.stringify(...manifests)]));
}

/** `cdk8s synth --format helm` makes the outdir a chart's templates/, and tells the app nothing. */
function refuseHelmFormat(app: App, plane: PlaneOutput, objects: readonly Synthesised[]): void {
  if (basename(app.outdir) !== 'templates' || !existsSync(join(app.outdir, '..', 'Chart.yaml'))) return;
  const ours = objects.some(({ manifest }) => manifest.kind === 'Composition' || isProviderConfig(manifest));
  if (!ours && !plane.layouts.first) return;
  throw new Error(
    'Helm would evaluate the templates in these compositions, and apply what belongs on other clusters. ' +
      "With --format helm, use new GitOps(app, 'gitops', { tool: 'helm' }).",
  );
}
