import type { Template } from '../../go-template/engine';
import type { OnChoice } from '../../go-template/engine/choices';
import { groupKind, type KubeObject, type Manifest, matchesLabels } from '../../kubernetes/manifest';
import { merge } from '../../kubernetes/values';
import { InputError } from '../../manifests/input-error';
import { builtInNamed, modelOf, withFiles } from '../../simulator/functions/built-ins';
import { environmentConfigs } from '../../simulator/functions/environment-configs';
import { extraResources } from '../../simulator/functions/extra-resources';
import { goTemplating } from '../../simulator/functions/go-templating';
import type {
  CompositionFunction,
  ResourceSelector,
  RunFunctionRequest,
  RunFunctionResponse,
} from '../../simulator/functions/protocol';
import type { SimulatorOptions } from '../../simulator/options';
import { choosing } from '../../testing/choosing';
import { sampleXr } from '../../testing/scenarios/sample-xr';
import { Simulator } from '../../testing/simulator';
import type { SimulatedXr } from '../../testing/xr';
import { at, listAt, mapAt, textAt } from '../fields';
import type { Inventory, XrdEntry } from '../inventory';
import { analyse } from '../reads/analysis';
import { type Assumption, assuming } from '../reads/read';
import { templateFor } from '../reads/templates';
import { withNearestExamples } from './nearest-examples';
import { platformFor } from './platform-for';
import { RecentRenders } from './recent-renders';
import { StandIns } from './stand-ins';
import { statusReadsOf } from './status-reads';
import { appliedXr, type Subject } from './subjects';
import { supplyTargets } from './target-stand-ins';

/** One call of a built-in function. */
export interface Call {
  readonly request: RunFunctionRequest;
  readonly response: RunFunctionResponse;
  /** The same object for all the calls of one pass. */
  readonly pass: unknown;
  readonly isTemplate: boolean;
}

export interface TrialOptions extends SimulatorOptions {
  /** What the XR's templates are told of the objects that they look up, in place of what those hold. */
  readonly assumed?: readonly Assumption[];
  /** The composition that suited a stand-in XR of each kind in earlier trials. `settled` fills it in. */
  readonly suited?: Map<string, string>;
  /** Told of each call that is about to be made for the XR itself. It may ask to be told of its template's choices. */
  readonly watch?: (
    call: Pick<Call, 'request' | 'pass'> & Pick<Trial, 'isBroken'>,
    template?: Template,
  ) => OnChoice | undefined;
}

const MAX_PASSES = 40;

function loadedOnUse(name: string): Record<string, CompositionFunction> {
  const builtIn = builtInNamed(name);
  return builtIn ? { [name]: (request, context) => modelOf(builtIn)(request, context) } : {};
}

const RECORDED: Readonly<Record<string, CompositionFunction>> = {
  'function-go-templating': goTemplating,
  'function-environment-configs': environmentConfigs,
  'function-extra-resources': extraResources,
  ...loadedOnUse('function-kcl'),
  ...loadedOnUse('function-patch-and-transform'),
};

/**
 * One XR in a simulator of its own, with the definitions that it needs. What it looks up is brought in as it is asked
 * for: from the input, or else as a stand-in. So is what it only reads or updates on a target. Provider configs are
 * left out, so that every target exists.
 */
export class Trial {
  readonly sim: Simulator;
  readonly xr: SimulatedXr;
  /** The calls that were made for this XR itself, oldest first. */
  readonly calls: Call[] = [];
  /** Whether it only serves to try faults from now on, so that its passes do not show how the XR settles. */
  isBroken = false;
  readonly madeUp = new StandIns(() => this.sim._server.kinds);

  private readonly xrds: ReadonlySet<XrdEntry>;
  private readonly asked = new Map<string, { selector: ResourceSelector; supplied: boolean }>();
  private readonly renders = new RecentRenders();

  /** Throws an InputError if the simulator refuses the XR or a definition. */
  constructor(
    private readonly inventory: Inventory,
    readonly subject: Subject,
    private readonly options: TrialOptions = {},
  ) {
    const { composition } = subject;
    const { sources, xrds } = platformFor(inventory, composition, Object.keys(options.functions ?? {}));
    const recording = Object.entries(RECORDED).map(([name, run]) => [name, this.recording(run)] as const);
    const functions = { ...Object.fromEntries(recording), ...options.functions };
    this.xrds = xrds;
    this.sim = new Simulator([], { ...options, functions });
    // What else is refused has a finding of its own, and must not keep this composition from being checked.
    this.sim._plane.applyAccepted(sources, (one) => one === composition.source || one === subject.xrd.source);
    this.sim._plane.targets.assumesConfigs = true;
    this.xr = this.sim.applyXr(choosing(appliedXr(subject), subject.xrd.definition, composition.source.manifest));
    for (const step of listAt(composition.source.manifest, 'spec.pipeline')) {
      for (const wanted of listAt(step, 'requirements.requiredResources')) {
        const labels = mapAt(wanted, 'matchLabels') as Record<string, string>;
        this.ask({ ...(wanted as ResourceSelector), matchName: textAt(wanted, 'name'), matchLabels: { labels } });
      }
    }
    const steps = sources.flatMap(({ manifest }) => listAt(manifest, 'spec.pipeline'));
    for (const credential of steps.flatMap((step) => listAt(step, 'credentials'))) this.supplyCredential(credential);
  }

  /** What was looked up and is not among the inputs: sample XRs, and objects that hold just what is read of them. */
  get standIns(): Manifest[] {
    return this.madeUp.objects;
  }

  get restsOnMadeUp(): boolean {
    return this.madeUp.hasServed;
  }

  /**
   * Runs until nothing changes, with everything healthy, and with what it asks for brought in. Throws an
   * InputError if it never settles, or if the simulator cannot run a step.
   */
  async settle(): Promise<void> {
    await this.sim.step();
    this.supply(false);
    let rounds = 1;
    do await this.runOn();
    while (++rounds < MAX_PASSES && (this.supply(false) || this.supply(true) || supplyTargets(this.sim._plane)));
  }

  /** Runs until nothing changes, and makes healthy whatever is new or has changed. */
  async runOn(): Promise<void> {
    await this.sim.settle({ healthy: true, maxPasses: MAX_PASSES });
  }

  private recording(run: CompositionFunction): CompositionFunction {
    const isTemplate = run === goTemplating;
    return async (sent, context) => {
      const given = withFiles(sent, context);
      const uid = at(given, 'observed.composite.resource.metadata.uid');
      const isOwn = this.xr.exists && uid === this.xr._object.metadata.uid;
      const template = isTemplate ? templateFor(given) : undefined;
      const reads = template ? analyse(template).request : statusReadsOf(given.input ?? {});
      const filled = this.madeUp.fill(given, reads);
      const request = template && isOwn ? assuming(filled, this.options.assumed) : filled;
      const call = { request, pass: given.observed, isTemplate };
      const onChoice = isOwn ? this.options.watch?.({ ...call, isBroken: this.isBroken }, template) : undefined;
      const response = await (isTemplate
        ? this.renders.render(uid, request, { ...context, onChoice })
        : run(request, context));
      for (const selector of Object.values(response.requirements?.resources ?? {})) this.ask(selector);
      for (const selector of Object.values(response.requirements?.extraResources ?? {})) this.ask(selector);
      if (isOwn) this.calls.push({ ...call, response });
      return response;
    };
  }

  private ask(selector: ResourceSelector): void {
    const key = JSON.stringify(selector);
    if (!this.asked.has(key)) this.asked.set(key, { selector, supplied: false });
  }

  /** A Secret gets a stand-in only as a last resort, since it may be a connection Secret that is yet to be written. */
  private supply(isLastResort: boolean): boolean {
    let added = false;
    for (const entry of this.asked.values()) {
      if (entry.supplied || (!isLastResort && this.isUnknownSecret(entry.selector))) continue;
      entry.supplied = true;
      added = this.bringInIfAccepted(entry.selector) || added;
    }
    return added;
  }

  /** No step runs without its credentials, so they cannot wait to be asked for. */
  private supplyCredential(credential: unknown): void {
    const [matchName, namespace] = ['name', 'namespace'].map((field) => textAt(credential, ['secretRef', field]));
    if (matchName === undefined) return;
    this.bringInIfAccepted({ apiVersion: 'v1', kind: 'Secret', matchName, namespace });
    const standIn = this.standIns.find(({ kind, metadata }) => kind === 'Secret' && metadata?.name === matchName);
    if (standIn) this.madeUp.credentials.set(textAt(credential, 'name') ?? '', standIn as KubeObject);
  }

  private bringInIfAccepted(selector: ResourceSelector): boolean {
    try {
      return this.bringIn(selector);
    } catch (error) {
      // What the API server would refuse cannot be found, and the composition then sees just that.
      if (error instanceof InputError) return false;
      throw error;
    }
  }

  private isUnknownSecret({ apiVersion = '', kind, matchName }: ResourceSelector): boolean {
    if (kind !== 'Secret' || !matchName) return false;
    return !this.inventory.xrsOf({ apiVersion, kind }).some(({ manifest }) => manifest.metadata?.name === matchName);
  }

  private bringIn({ apiVersion = '', kind = '', matchName, matchLabels, namespace }: ResourceSelector): boolean {
    const type = { apiVersion, kind };
    const labels = matchLabels?.labels ?? {};
    const matches = (manifest: Manifest) =>
      (!namespace || (manifest.metadata?.namespace ?? namespace) === namespace) &&
      (matchName ? manifest.metadata?.name === matchName : matchesLabels(manifest as KubeObject, labels));
    const home = namespace ?? (this.inventory.kinds.isNamespaced(type) ? this.xr.namespace : undefined);
    const found = this.inventory.xrsOf(type).filter(({ manifest }) => matches(manifest));
    const given = withNearestExamples(this.inventory, found, this.subject.source ?? this.subject.composition.source)
      .map(({ manifest }) => manifest)
      .slice(0, 20);
    const missing = given.filter(
      ({ metadata }) => !this.sim.get(type, metadata?.name ?? '', metadata?.namespace ?? home).exists,
    );
    for (const one of missing)
      this.add(merge(one, { metadata: { namespace: one.metadata?.namespace ?? home } }) as Manifest);
    if (given.length > 0 || this.sim.list(type).some(({ manifest }) => matches(manifest))) return missing.length > 0;

    const xrd = this.inventory.xrdOf(type);
    const metadata = { name: matchName ?? `stand-in-${this.standIns.length}`, namespace: home, labels };
    const body = xrd
      ? sampleXr(xrd.source.manifest)
      : { ...type, ...(/^(ConfigMap|Secret|EnvironmentConfig)$/.test(kind) && { data: {} }) };
    const suited = this.inventory
      .compositionsOf(type)
      .find(({ name }) => name === this.options.suited?.get(groupKind(type)));
    const choice = xrd && suited ? xrd.definition.place({ compositionRef: { name: suited.name } }) : {};
    this.add(merge({ ...body, metadata }, choice) as Manifest);
    this.standIns.push({ ...body, metadata });
    return true;
  }

  private add(manifest: Manifest): void {
    const { name = '', namespace } = manifest.metadata ?? {};
    const xrd = this.inventory.xrdOf(manifest);
    this.sim.apply(manifest);
    if ('status' in manifest) this.madeUp.leaveAlone(manifest);
    if ((xrd && this.xrds.has(xrd)) || 'status' in manifest || groupKind(manifest).startsWith('EnvironmentConfig.'))
      return;
    this.sim.get(manifest, name, namespace).become('healthy');
  }
}
