import { compositionKind, isManagedResource } from '../../kubernetes/crossplane-kinds';
import { groupKind, groupOf, type Manifest } from '../../kubernetes/manifest';
import { InputError } from '../../manifests/input-error';
import type { ManifestInput } from '../../manifests/load';
import type { CompositionSpec } from '../../simulator/compositions';
import type { SimulatorOptions } from '../../simulator/options';
import { keepingOrigins, loadApplicable } from '../input';
import type { StepOptions } from '../options';
import type { Scenario } from './scenario';
import { SimulatedService } from './simulated-service';

export interface BackingScenarioOptions extends SimulatorOptions {
  /**
   * The name of the composition to test.
   *
   * @default - each composition of each backing in the input
   */
  readonly composition?: string;

  /**
   * Fields for the XR's spec, such as an `existingSecret` that is in the input, in the namespace `default`.
   *
   * @default - none
   */
  readonly spec?: Readonly<Record<string, unknown>>;

  /**
   * Adds to each resource's status as it is made healthy, such as the address that a cloud reports.
   *
   * @default - invented values only
   */
  readonly healthy?: Exclude<StepOptions['healthy'], boolean>;
}

/** Each gets a service that has not been applied yet, and gives the text to keep. */
const stories: Readonly<Record<string, (service: SimulatedService) => Promise<string>>> = {
  async 'its first pass works, and is not Ready'(service) {
    const xr = service.apply();
    await service.sim.step();
    service.require(xr.error === undefined && !xr.ready, 'its first pass must work, and must not be Ready');
    return xr.keys.join('\n');
  },

  async 'it works at the largest size, under the longest name'(service) {
    const xr = service.apply({ size: 'large' }, `9.${'a'.repeat(61)}`);
    await service.requireWorking('when it is new');
    return xr.keys.join('\n');
  },

  async 'a failed login turns it not Ready'(service) {
    service.apply();
    await service.requireWorking('when it is new');
    service.prober.become('failed');
    return service.requireFailing('when the login fails');
  },

  async 'a server that fails and reports nothing loses no resource and no password'(service) {
    const xr = service.apply();
    await service.requireWorking('when it is new');
    const { password } = service;
    for (const resource of xr.keys.map((key) => xr.resource(key).remote)) {
      if (!resource.status.conditions && resource.kind !== 'StatefulSet') continue;
      resource.become('failed');
      if (isManagedResource(resource.manifest)) resource.setStatus({ atProvider: null });
      const connection = resource.field('spec.writeConnectionSecretToRef.name');
      if (typeof connection === 'string') service.secretNamed(connection).patch({ data: null });
    }
    const record = await service.requireFailing('when its server fails');
    service.require(service.password === password, 'it must keep its password when its server fails');
    return record;
  },

  async 'each edit is refused or works, with maintenance in between'(service) {
    const xr = service.apply({ size: 'small' });
    const sizes = ['medium', 'large', 'medium', 'small'].map((size) => ({ size }));
    const record: string[] = [];
    await service.requireWorkingAfterMaintenance('when it is new');
    for (const spec of [...sizes, ...(xr.field('spec.version') ? [{ version: '18' }] : [])]) {
      const edit = JSON.stringify(spec);
      const isAdmitted = service.tryEdit(spec);
      record.push(`${edit}: ${isAdmitted ? 'works' : 'refused'}`);
      if (isAdmitted) await service.requireWorkingAfterMaintenance(`after the edit ${edit}`);
    }
    return record.join('\n');
  },

  async 'a rotation is refused or works'(service) {
    const xr = service.apply();
    await service.requireWorking('when it is new');
    const { password } = service;
    if (!service.tryEdit({ passwordRotation: 1 })) return 'refused';
    await service.requireWorking('after a rotation');
    const isNew = service.password !== password || xr.field('spec.existingSecret') !== undefined;
    service.require(isNew, 'a rotation must give a new password');
    return 'works';
  },

  async 'it works when its XR is deleted and made again'(service) {
    const first = service.apply();
    await service.requireWorking('when it is new');
    first.delete();
    const { orphaned } = await service.sim.settle();
    service.apply();
    await service.requireWorking('when it is made again');
    return `${orphaned.length} retained`;
  },
};

function isOfBacking(manifest: Manifest): boolean {
  if (groupKind(manifest) !== compositionKind) return false;
  const { apiVersion } = (manifest.spec as CompositionSpec).compositeTypeRef;
  return manifest.metadata?.labels?.[`${groupOf(apiVersion)}/backing`] !== undefined;
}

/** Scenarios that test what every backing of a data service must do. The library's own backings pass the same ones. */
export function backingScenarios(input: ManifestInput, options: BackingScenarioOptions = {}): Scenario[] {
  const platform = keepingOrigins(loadApplicable(input));
  const all = platform.filter(isOfBacking);
  const chosen = all.filter(({ metadata }) => !options.composition || metadata?.name === options.composition);
  if (chosen.length === 0) {
    const names = all.map(({ metadata }) => metadata?.name).join(', ') || 'none';
    const named = options.composition ? ` named ${options.composition}` : '';
    throw new InputError(`No backing has a Composition${named}. Found: ${names}.`);
  }
  return chosen.flatMap((composition) =>
    Object.entries(stories).map(([title, story]) => ({
      name: `${composition.metadata?.name ?? ''}: ${title}`,
      run: () => story(new SimulatedService(platform, composition, options)),
    })),
  );
}
