import type { LoadedManifest } from '../manifests/origin';
import { at, listAt, textAt, textsAt } from './fields';
import type { Inventory } from './inventory';

/** How Crossplane itself is installed. */
export interface CoreInstall {
  readonly source: LoadedManifest;
  readonly version?: string;
  /** Absent where they may come from a file or Secret that is not among the inputs. */
  readonly args?: readonly string[];
}

/** The words of Helm values in YAML, or of a `--set` list, among which are the arguments. */
const wordsOf = (text = '') => text.replace(/(^|\s)#.*/g, '').match(/[^\s"',[\]{}]{2,}|\d/g) ?? [];

function fromFlux(source: LoadedManifest): CoreInstall[] {
  const { spec } = source.manifest;
  if ((at(spec, 'chart.spec.chart') ?? at(spec, 'chartRef.name')) !== 'crossplane') return [];
  const unknown = at(spec, 'values.args') === undefined && at(spec, 'valuesFrom') !== undefined;
  const args = unknown ? undefined : textsAt(spec, 'values.args');
  return [{ source, version: textAt(spec, 'chart.spec.version'), args }];
}

function fromArgoCd(source: LoadedManifest): CoreInstall[] {
  const charts = [at(source.manifest, 'spec.source'), ...listAt(source.manifest, 'spec.sources')];
  return charts
    .filter((chart) => at(chart, 'chart') === 'crossplane')
    .map((chart) => {
      const parameters = listAt(chart, 'helm.parameters').flatMap((one) => wordsOf(textAt(one, 'value')));
      const args = [
        ...wordsOf(textAt(chart, 'helm.values')),
        ...textsAt(chart, 'helm.valuesObject.args'),
        ...parameters,
      ];
      const unknown = at(chart, 'helm.valueFiles') !== undefined;
      return { source, version: textAt(chart, 'targetRevision'), args: unknown ? undefined : args };
    });
}

function fromDeployment(source: LoadedManifest): CoreInstall[] {
  return listAt(source.manifest, 'spec.template.spec.containers')
    .map((container) => ({ source, version: textAt(container, 'image'), args: textsAt(container, 'args') }))
    .filter(({ version = '', args }) => version.includes('crossplane') && args[0] === 'core' && args[1] === 'start')
    .map((install) => ({ ...install, version: /:v?(\d[\w.]*)/.exec(install.version ?? '')?.[1] }));
}

/** Crossplane's chart as Flux or Argo CD installs it, or its Deployment. */
export function coreInstallOf(inventory: Inventory): CoreInstall | undefined {
  return [
    ...inventory.ofKind('HelmRelease.helm.toolkit.fluxcd.io').flatMap(fromFlux),
    ...inventory.ofKind('Application.argoproj.io').flatMap(fromArgoCd),
    ...inventory.ofKind('Deployment.apps').flatMap(fromDeployment),
  ][0];
}
