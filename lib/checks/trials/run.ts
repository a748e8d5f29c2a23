import { parseTemplate, TemplateRefusal } from '../../go-template/engine';
import { findCondition } from '../../kubernetes/conditions';
import { isProviderObject } from '../../kubernetes/crossplane-kinds';
import { groupKind, type Manifest } from '../../kubernetes/manifest';
import { equal } from '../../kubernetes/values';
import { InputError } from '../../manifests/input-error';
import { decodeDocuments, type RenderedDocument } from '../../simulator/functions/go-templating-documents';
import { delimiters, missingKeyOption, readInput, templateSource } from '../../simulator/functions/go-templating-input';
import { RefusedManifest } from '../../simulator/given-manifests';
import { randomStream } from '../../simulator/identity';
import { NestingError } from '../../simulator/nesting';
import { UnsettledError } from '../../testing/flapping';
import { at } from '../fields';
import type { Inventory } from '../inventory';
import { isManifest, withWrapped } from '../resources';
import type { Resource, Run } from '../runs';
import { siteOfKey } from '../template-sites';
import { placedUnder, unsyncedIn } from './placed';
import { settled } from './settled';
import type { Subject } from './subjects';
import type { Call, Trial, TrialOptions } from './trial';

/** The functions of a pipeline in which the last template's answer holds all that is composed. */
const TEMPLATES_ALONE = /^function-(go-templating|auto-ready|environment-configs|extra-resources)$/;

const isRefusal = (error: unknown) => error instanceof InputError || error instanceof TemplateRefusal;

/** Runs what the simulator may refuse, for a probe that then has nothing to say. */
export async function unlessRefused<T>(action: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await action();
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

export function refusalsOf({ xr }: Trial): Map<string, string> {
  const refusals = new Map<string, string>();
  for (const [, key = '', why = ''] of xr.error?.matchAll(
    /cannot apply composed resource "(.*?)":? ((?:.|\n {2})*)/g,
  ) ?? []) {
    refusals.set(key, why);
  }
  for (const [key, object] of xr._composed) {
    const synced = isProviderObject(object) ? findCondition(object.status, 'Synced') : undefined;
    if (synced?.status === 'False' && /is invalid|typed patch|no matches for kind/.test(synced.message ?? '')) {
      refusals.set(key, synced.message ?? '');
    }
  }
  return refusals;
}

/** The calls of the last go-templating step, one a pass. */
export function finalCalls({ calls, subject }: Trial): Call[] {
  const last = subject.composition.steps.findLast(({ runs }) => runs === 'function-go-templating');
  const own = calls.filter(({ request, response }) => equal(request.input, last?.input) && !isFatal(response));
  return [...new Map(own.map((call) => [call.pass, call])).values()];
}

const isFatal = ({ results = [] }: Call['response']) => results.some(({ severity }) => severity === 'SEVERITY_FATAL');

// The function merges its documents, and so hides the faults that lie between them.
function documentsOf({ request }: Call): RenderedDocument[] {
  const input = readInput(request);
  const data = request.extraResources ? request : { ...request, extraResources: request.requiredResources };
  const options = { random: randomStream('check'), now: new Date(0), missingKey: missingKeyOption(input) };
  return decodeDocuments(parseTemplate(templateSource(input, request), delimiters(input)).render(data, options));
}

export async function runOf(inventory: Inventory, subject: Subject, options: TrialOptions): Promise<Run> {
  let trial: Trial | undefined, stopped: Error | undefined;
  try {
    trial = await settled(inventory, subject, options, undefined, (started) => (trial = started));
  } catch (error) {
    if (!isRefusal(error)) throw error;
    stopped = error;
  }
  return runFrom(subject, trialsOf(inventory, subject, options), trial, stopped);
}

/** What came of a trial that has settled, or that the simulator has stopped. */
export function runFrom(subject: Subject, again: Run['again'], trial: Trial | undefined, stopped?: Error): Run {
  const { composition, source, xr } = subject;
  const calls = trial ? finalCalls(trial) : [];
  const templated = (trial?.calls ?? []).filter(({ isTemplate, response }) => isTemplate && !isFatal(response));
  const documents = [...new Map(templated.map((call) => [call.request.input, call])).values()].map(documentsOf);
  const [before = {}, last = {}] = [calls.at(-2)?.response.desired, calls.at(-1)?.response.desired];
  const resources: Resource[] = [];
  const written = source?.claim?.manifest ?? xr;
  const run: Run = {
    ...subject,
    label: source ? `${written.kind} ${written.metadata?.name ?? ''}` : `a sample ${xr.kind}`,
    outcome: stopped === undefined ? 'settled' : stopped instanceof UnsettledError ? 'never settles' : 'not simulated',
    isRefused: stopped instanceof RefusedManifest && stopped.kind === groupKind(xr),
    error: stopped?.message ?? trial?.xr.error,
    refusals: trial ? refusalsOf(trial) : new Map(),
    final: trial?.xr._object,
    ready: trial?.xr.ready ?? false,
    waiting: stopped === undefined ? trial?.xr._waiting : undefined,
    unready: trial?.xr._lastPass?.unready ?? [],
    waitingFor: trial?.xr.waitingFor ?? [],
    unsynced: trial && !stopped && !trial.xr.ready ? unsyncedIn(placedUnder(trial.xr).slice(1)) : [],
    changing: stopped instanceof UnsettledError ? stopped.changing : [],
    nestsWithoutEnd: stopped instanceof NestingError,
    restsOnMadeUp: trial?.restsOnMadeUp ?? false,
    standIns: trial?.standIns ?? [],
    generated: [...(trial?.sim._plane.generated ?? [])],
    resources,
    documents,
    desired: [before, last],
    first: calls[0]?.response.desired ?? {},
    again,
  };

  // What was applied has lost the namespace that was asked for, and is missing after a failure.
  const wanted: [string, unknown][] = composition.steps.some(({ runs }) => !TEMPLATES_ALONE.test(runs))
    ? [...(trial?.xr._lastPass?.desired ?? [])]
    : Object.entries(last.resources ?? {}).map(([key, { resource }]) => [key, resource]);
  for (const [key, manifest] of wanted) {
    if (isManifest(manifest)) resources.push(...withWrapped(composedResource(run, key, manifest)));
  }
  return run;
}

export function trialsOf(inventory: Inventory, subject: Subject, options: TrialOptions): Run['again'] {
  return (xr = subject.xr) => unlessRefused(() => settled(inventory, { ...subject, xr }, options));
}

function composedResource(run: Run, key: string, manifest: Manifest): Resource {
  const { composition } = run;
  return {
    manifest,
    composition,
    key,
    run,
    label: `${manifest.kind} "${key}"`,
    readyByComposition: at(run.desired[1], ['resources', key, 'ready']) !== undefined,
    site: (field) => ({ ...siteOfKey(composition, key, manifest.kind, field), inner: manifest }),
  };
}

/** Of each composition's runs that pass a test, the one that composes most. Probes are slow, and use only that. */
export function fullestRuns(runs: readonly Run[], test: (run: Run) => boolean): Run[] {
  const best = new Map<unknown, Run>();
  for (const run of runs.filter((one) => one.outcome === 'settled' && one.error === undefined && test(one))) {
    const size = ({ resources, standIns }: Run) => resources.length + standIns.length;
    const known = best.get(run.composition);
    if (!known || size(run) > size(known)) best.set(run.composition, run);
  }
  return [...best.values()];
}
