import type { LoadedManifest } from '../manifests/origin';
import { at, listAt, textAt, textsAt } from './fields';
import type { Inventory } from './inventory';

/** How Crossplane itself is installed. */
export interface CoreInstall {
  readonly source: LoadedManifest;
  readonly version?: string;
  /** Text that holds its arguments. Absent where they may come from a file or Secret that is not among the inputs. */
  readonly args?: string;
}

function fromFlux(source: LoadedManifest): CoreInstall[] {
  const { spec } = source.manifest;
  if ((at(spec, 'chart.spec.chart') ?? at(spec, 'chartRef.name')) !== 'crossplane') return [];
  const unknown = at(spec, 'values.args') === undefined && at(spec, 'valuesFrom') !== undefined;
  const args = unknown ? undefined : textsAt(spec, 'values.args').join(' ');
  return [{ source, version: textAt(spec, 'chart.spec.version'), args }];
}

function fromArgoCd(source: LoadedManifest): CoreInstall[] {
  const charts = [at(source.manifest, 'spec.source'), ...listAt(source.manifest, 'spec.sources')];
  return charts
    .filter((chart) => at(chart, 'chart') === 'crossplane')
    .map((chart) => {
      const parameters = listAt(chart, 'helm.parameters').map((one) => textAt(one, 'value'));
      const args = [...textsAt(chart, 'helm.valuesObject.args'), textAt(chart, 'helm.values'), ...parameters].join(' ');
      const unknown = at(chart, 'helm.valueFiles') !== undefined;
      return { source, version: textAt(chart, 'targetRevision'), args: unknown ? undefined : args };
    });
}

function fromDeployment(source: LoadedManifest): CoreInstall[] {
  return listAt(source.manifest, 'spec.template.spec.containers')
    .map((container) => ({ source, version: textAt(container, 'image'), args: textsAt(container, 'args').join(' ') }))
    .filter(({ version = '', args }) => version.includes('crossplane') && args.startsWith('core start'))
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

/** Whether a switch is on among arguments. */
export function hasSwitch(args: string, flag: string): boolean {
  return new RegExp(`(?<![\\w-])${flag}(=true|(?![\\w=-]))`).test(args);
}

/** The provider-kubernetes among the inputs, and whether it runs with a switch. `on` is absent where that is not known. */
export function providerSwitch(inventory: Inventory, flag: string): { name?: string; on?: boolean } {
  const provider = inventory.packages.findLast(
    ({ kind, shortName }) => kind === 'Provider' && shortName === 'provider-kubernetes',
  );
  if (!provider) return {};
  const { name, args, env, runtimeConfig, runtimeConfigName, source } = provider;
  const configuredElsewhere = runtimeConfigName !== 'default' || at(source.manifest, 'spec.controllerConfigRef');
  if (!runtimeConfig && configuredElsewhere) return { name };
  const variable = flag.slice(2).replaceAll('-', '_').toUpperCase();
  return { name, on: hasSwitch(args.join(' '), flag) || (variable in env && env[variable] !== 'false') };
}
