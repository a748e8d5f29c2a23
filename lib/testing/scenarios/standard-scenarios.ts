import { compositionKind, xrdKind } from '../../kubernetes/crossplane-kinds';
import { valueAt } from '../../kubernetes/field-path';
import { groupKind, groupOf, type Manifest } from '../../kubernetes/manifest';
import { InputError } from '../../manifests/input-error';
import { describeOrigin, type ManifestInput } from '../../manifests/load';
import { prune } from '../../schema/admission';
import type { CompositionSpec } from '../../simulator/compositions';
import type { SimulatorOptions } from '../../simulator/options';
import { Definition } from '../../simulator/xrd';
import { choosing } from '../choosing';
import { keepingOrigins, loadApplicable } from '../input';
import type { StepOptions } from '../options';
import { Simulator } from '../simulator';
import { requireOrderIgnored, reversedLists } from './list-order';
import { quotesSampleValue } from './sample-quotes';
import { sampleXr } from './sample-xr';
import { recordOf, requireSuccess, type Scenario } from './scenario';
import { withdrawEachInput } from './withdrawal';

export interface StandardScenarioOptions extends SimulatorOptions {
  /**
   * The name of the composition to test.
   *
   * @default - each composition in the input
   */
  readonly composition?: string;

  /**
   * XRs to test with, one for each kind. Give one that uses every list and look-up, and put what it looks up in the input.
   *
   * @default - samples made from the XRD's schema
   */
  readonly xr?: ManifestInput;

  /**
   * Adds to each resource's status as it is made healthy.
   *
   * @default - invented values only
   */
  readonly healthy?: Exclude<StepOptions['healthy'], boolean>;

  /**
   * The keys of resources that are meant to be deleted when an observed or looked-up input is taken away.
   *
   * @default []
   */
  readonly mayDelete?: readonly string[];
}

function scenariosOf(composition: Manifest, platform: Manifest[], options: StandardScenarioOptions): Scenario[] {
  const name = composition.metadata?.name ?? '';
  const type = (composition.spec as CompositionSpec).compositeTypeRef;
  const definition = platform.findLast(
    (one) =>
      groupKind(one) === xrdKind &&
      valueAt(one, 'spec.group') === groupOf(type.apiVersion) &&
      valueAt(one, 'spec.names.kind') === type.kind,
  );
  if (!definition)
    throw new InputError(`Composition ${name} is for ${groupKind(type)}, but no XRD given defines that.`);
  const xrd = new Definition(definition);
  const given = loadApplicable(options.xr ?? []).find(
    ({ manifest }) => groupKind(manifest) === groupKind(type),
  )?.manifest;
  const sample = (fields: 'required' | 'all', version?: string) => sampleXr(definition, { fields, version });
  const choose = (xr: Manifest) => choosing(xr, xrd, composition);
  const healthy = options.healthy ?? true;
  const advice = given ? '' : '\nThe XR is a sample made from the schema. To use your own, pass `xr`.';

  const start = async (manifest: Manifest, passes: 'step' | 'settle' = 'settle') => {
    const sim = new Simulator(platform, options);
    // An XRD may take any text for a quantity or a schedule. That Kubernetes refuses a made-up one says nothing.
    if (!given) sim._plane.overlooks = (message) => quotesSampleValue(manifest, xrd, message);
    const xr = sim.applyXr(choose(manifest));
    const changes = await (passes === 'step' ? sim.step() : sim.settle({ healthy }));
    requireSuccess(xr, advice);
    const own = changes.warnings.filter(({ resource }) => resource === xr.toString());
    const fix = passes === 'settle' ? xr._fixForWaiting : undefined;
    const gap = fix ? `# NOT TESTED: what the XR holds back, since it never gets past waiting.\n# ${fix}\n` : '';
    return { sim, xr, record: gap + recordOf(xr, [{ ...changes, warnings: own }]) };
  };
  const atVersion = async (version: string): Promise<string> => {
    const full = sample('all', version);
    const referenceable = xrd.spec.versions.find((one) => one.referenceable);
    const lost = prune((referenceable && xrd.schemaOf(referenceable)) ?? {}, full).pruned;
    if (lost.length > 0) {
      const fix = 'Compositions see only the referenceable version, so add them to it.';
      throw new InputError(`Version ${version} has fields that ${xrd.apiVersion} lacks: ${lost.join(', ')}. ${fix}`);
    }
    const schema = xrd.schemaOf(xrd.spec.versions.find((one) => one.name === version) ?? { name: version });
    const mine = given && schema && prune(schema, { ...given, apiVersion: full.apiVersion }).object;
    return (await start(mine ?? sample('required', version))).record;
  };
  const reversed = async (): Promise<string> => {
    const manifest = given ?? sample('all');
    const { sim, xr } = await start(manifest);
    const before = xr._composed;
    sim.applyXr(choose({ ...manifest, spec: reversedLists(manifest.spec) }));
    const changes = await sim.settle({ healthy });
    requireSuccess(xr, advice);
    requireOrderIgnored(before, changes);
    return xr.snapshot();
  };

  const withdrawn = async (): Promise<string> => {
    const withdraw = (xr: Manifest) => withdrawEachInput(() => start(xr), options.mayDelete ?? []);
    if (given) return withdraw(given);
    // With every field set, a sample may wait for things that do not exist, and so never compose what matters.
    const [least, most] = [await withdraw(sample('required')), await withdraw(sample('all'))];
    return least === most ? least : `# required fields\n${least}# all fields\n${most}`;
  };

  const others = xrd.spec.versions.filter(({ served, referenceable }) => served && !referenceable);
  const runs: Record<string, () => Promise<string>> = {
    'first pass': async () => (await start(given ?? sample('required'), 'step')).record,
    settled: async () => (await start(given ?? sample('required'))).record,
    ...Object.fromEntries(others.map((version) => [`version ${version.name}`, () => atVersion(version.name)])),
    'every list reversed': reversed,
    'each input withdrawn': withdrawn,
  };
  return Object.entries(runs).map(([title, run]) => ({ name: `${name}: ${title}`, run }));
}

/** An XR of a misspelt kind would leave the scenarios passing on samples. */
function requireTested(xrs: ManifestInput = [], compositions: readonly Manifest[]): void {
  const kinds = new Set(compositions.map(({ spec }) => groupKind((spec as CompositionSpec).compositeTypeRef)));
  const stray = loadApplicable(xrs).find(({ manifest }) => !kinds.has(groupKind(manifest)));
  if (!stray) return;
  const fault = `\`xr\` holds a ${groupKind(stray.manifest)}, and no Composition is for that kind`;
  throw new InputError(`${describeOrigin(stray)}: ${fault}. Correct it, or move it to the input if it is looked up.`);
}

/**
 * Scenarios for each composition in the input. They record its first pass, its settled state and an XR of each other
 * served version. They also check that reversing the XR's lists replaces no resource, and that taking away an observed
 * or looked-up input deletes none.
 */
export function standardScenarios(input: ManifestInput, options: StandardScenarioOptions = {}): Scenario[] {
  const platform = keepingOrigins(loadApplicable(input));
  // This refuses a malformed XRD or Composition now, with its file and line.
  new Simulator(platform.filter((one) => [xrdKind, compositionKind].includes(groupKind(one))));
  const all = platform.filter((manifest) => groupKind(manifest) === compositionKind);
  const chosen = all.filter(({ metadata }) => !options.composition || metadata?.name === options.composition);
  requireTested(options.xr, all);
  if (chosen.length > 0) return chosen.flatMap((composition) => scenariosOf(composition, platform, options));
  const names = all.map(({ metadata }) => metadata?.name).join(', ') || 'none';
  throw new InputError(
    `There is no Composition${options.composition ? ` named ${options.composition}` : ''}. Found: ${names}.`,
  );
}
