import { dirname, isAbsolute, join } from 'node:path';
import type { Manifest } from '../../kubernetes/manifest';
import { isMapping } from '../../kubernetes/values';
import { readText } from '../../manifests/files';
import { InputError } from '../../manifests/input-error';
import { lineOfField } from '../../manifests/lines';
import type { ManifestInput } from '../../manifests/load';
import { parseDocuments } from '../../manifests/yaml';
import type { Changes } from '../../simulator/journal';
import type { SimulatorOptions } from '../../simulator/options';
import { keepingOrigins, loadApplicable } from '../input';
import type { SimulatedResource } from '../resource';
import { Simulator } from '../simulator';
import type { SimulatedXr } from '../xr';
import { errorWithin, recordOf, type Scenario } from './scenario';
import { type Action, checkScenario, type Manifests, type Refuse, type WrittenScenario } from './scenario-format';

type Resolve = (manifests: Manifests) => Manifest[];

function subjectOf(xr: SimulatedXr, keys: Action['resource'] = []): SimulatedResource {
  const path = [keys].flat();
  const last = path.pop();
  return last === undefined ? xr : path.reduce((parent, key) => parent.nested(key), xr).resource(last);
}

async function act(sim: Simulator, xr: SimulatedXr, action: Action, resolve: Resolve): Promise<Changes | undefined> {
  if (action.step !== undefined) return sim.step(action.step ?? {});
  if (action.settle !== undefined) return sim.settle(action.settle ?? {});
  if (action.apply) sim.apply(resolve(action.apply));
  for (const gone of resolve(action.delete ?? []))
    sim.get(gone, gone.metadata?.name ?? '', gone.metadata?.namespace).delete();
  if (action.patch) subjectOf(xr, action.resource).patch(action.patch);
  if (action.setStatus) subjectOf(xr, action.resource).setStatus(action.setStatus);
  if (action.become) subjectOf(xr, action.resource).become(action.become, action);
  return undefined;
}

/** Plays a scenario's steps. A story that ends on an edit is settled, so that the snapshot shows what came of it. */
async function play(
  sim: Simulator,
  written: WrittenScenario,
  resolve: Resolve,
): Promise<{ record?: string; error?: string }> {
  const { steps = [{ settle: { healthy: true } }] } = written;
  const actions = steps.map((step): Action => (typeof step === 'string' ? { [step]: {} } : step));
  const last = actions.at(-1);
  if (last?.step === undefined && last?.settle === undefined) actions.push({ settle: {} });
  const xrs = resolve(written.xr);
  sim.apply(resolve(written.resources ?? []));
  try {
    const xr = sim.applyXr(xrs);
    const history: Changes[] = [];
    for (const action of actions) {
      const changes = await act(sim, xr, action, resolve);
      if (changes) history.push(changes);
    }
    return { record: recordOf(xr, history), error: errorWithin(xr) };
  } catch (error) {
    if (error instanceof InputError) return { error: error.message };
    throw error;
  }
}

/**
 * Reads a YAML or JSON file that maps names to scenarios.
 *
 * @param input - What each scenario's simulator starts with.
 */
export function loadScenarios(file: string, input: ManifestInput, options: SimulatorOptions = {}): Scenario[] {
  const platform = keepingOrigins(loadApplicable(input));
  const resolve: Resolve = (manifests) => {
    if (Array.isArray(manifests)) return manifests.flatMap(resolve);
    const relative = typeof manifests === 'string' && !isAbsolute(manifests);
    return keepingOrigins(loadApplicable(relative ? join(dirname(file), manifests) : (manifests as ManifestInput)));
  };
  const names = new Set<string>();

  const scenarios = parseDocuments(readText(file), file).flatMap(({ value, source }) => {
    const refuse: Refuse = (path, fault) => {
      throw new InputError(`${file}:${lineOfField(source, path)}: ${fault}.`);
    };
    if (!isMapping(value)) return refuse([], 'a scenario file must map names to scenarios');
    return Object.entries(value).map(([name, body]): Scenario => {
      if (names.has(name)) refuse([name], `there are two scenarios named "${name}"`);
      names.add(name);
      const written = checkScenario(name, body, refuse);
      const failure = (fault: string) => new InputError(`${file}:${lineOfField(source, [name])}: "${name}" ${fault}`);
      return {
        name,
        async run() {
          const { record = '', error } = await play(new Simulator(platform, options), written, resolve);
          if (written.error === undefined) {
            if (error !== undefined) throw failure(`fails: ${error}`);
            return record;
          }
          if (error?.includes(written.error)) return `# fails with: ${written.error}\n`;
          const outcome = error === undefined ? 'succeeds.' : `fails with: ${error}`;
          throw failure(`must fail with "${written.error}", but it ${outcome}`);
        },
      };
    });
  });
  if (scenarios.length === 0) throw new InputError(`${file} holds no scenarios.`);
  return scenarios;
}
