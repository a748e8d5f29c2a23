import { InputError, type Manifest } from '../manifests/manifest';
import { choosing } from '../testing/choosing';
import { environmentConfigs } from '../testing/functions/environment-configs';
import { extraResources } from '../testing/functions/extra-resources';
import { goTemplating } from '../testing/functions/go-templating';
import type {
  CompositionFunction,
  ResourceSelector,
  RunFunctionRequest,
  RunFunctionResponse,
} from '../testing/functions/protocol';
import { keepingOrigins } from '../testing/input';
import type { Changes } from '../testing/model/journal';
import { groupKind, type KubeObject, matchesLabels } from '../testing/model/object';
import type { StateDetails } from '../testing/model/states';
import { type Fields, merge } from '../testing/model/values';
import type { SimulatorOptions } from '../testing/options';
import { sampleXr } from '../testing/scenarios/sample-xr';
import { Simulator } from '../testing/simulator';
import type { SimulatedXr } from '../testing/xr';
import { at, listAt, mapAt, textAt } from './fields';
import type { CompositionEntry, Inventory, XrdEntry } from './inventory';
import { platformFor } from './platform-for';
import type { Subject } from './subjects';

/** One call of a built-in function. */
export interface Call {
  readonly request: RunFunctionRequest;
  readonly response: RunFunctionResponse;
}

const MAX_PASSES = 40;
const RECORDED = {
  'function-go-templating': goTemplating,
  'function-environment-configs': environmentConfigs,
  'function-extra-resources': extraResources,
};

/**
 * One XR in a simulator of its own, with the definitions that it needs. What it looks up is brought in as it is asked
 * for: from the input, or else as a stand-in. Provider configs are left out, so that every target exists.
 */
export class Trial {
  readonly sim: Simulator;
  readonly xr: SimulatedXr;
  /** What was looked up and is not among the inputs: sample XRs, and empty objects of other kinds. */
  readonly standIns: Manifest[] = [];
  /** The calls that were made for this XR itself, oldest first. */
  readonly calls: Call[] = [];

  private readonly xrds: ReadonlySet<XrdEntry>;
  private readonly asked = new Map<string, { selector: ResourceSelector; supplied: boolean }>();
  private readonly reported: readonly string[][];

  /** Throws an InputError if the simulator refuses the XR or a definition. */
  constructor(
    private readonly inventory: Inventory,
    readonly subject: Subject,
    options: SimulatorOptions = {},
  ) {
    const { composition } = subject;
    const { sources, xrds } = platformFor(inventory, composition, Object.keys(options.functions ?? {}));
    const recording = Object.entries(RECORDED).map(([name, run]) => [name, this.recording(run)] as const);
    const functions = { ...Object.fromEntries(recording), ...options.functions };
    this.xrds = xrds;
    this.reported = fieldsReadFromProviders(composition);
    this.sim = new Simulator(keepingOrigins(sources), { ...options, functions });
    this.xr = this.sim.applyXr(choosing(subject.xr, subject.xrd.definition, subject.composition.source.manifest));
    for (const step of listAt(composition.source.manifest, 'spec.pipeline')) {
      for (const wanted of listAt(step, 'requirements.requiredResources')) {
        const labels = mapAt(wanted, 'matchLabels') as Record<string, string>;
        this.ask({ ...(wanted as ResourceSelector), matchName: textAt(wanted, 'name'), matchLabels: { labels } });
      }
    }
  }

  /** For the simulator's `healthy` option. A managed resource also reports each field that the templates read. */
  readonly healthy = (manifest: Manifest): StateDetails => {
    const asked = mapAt(manifest, 'spec.forProvider');
    const paths = this.reported.filter(([field = '']) => !(field in asked) && !['id', 'arn'].includes(field));
    if (this.inventory.kinds.get(manifest) || paths.length === 0) return {};
    const values = paths.map((path) =>
      path.reduceRight<unknown>(
        (value, field) => ({ [field]: value }),
        // Text is the best guess for all but a port, which an XRD would declare as a number.
        /(^p|P)ort$/.test(path.at(-1) ?? '') ? 443 : `${manifest.metadata?.name ?? ''}-${path.join('-')}`.toLowerCase(),
      ),
    );
    return { atProvider: (values as Fields[]).reduce((all, one) => merge(all, one), {}) };
  };

  /**
   * Runs until nothing changes, with everything healthy, and returns what each stretch of passes did. Throws an
   * InputError if it never settles, or if the simulator cannot run a step.
   */
  async settle(): Promise<Changes[]> {
    const stretches = [await this.sim.step()];
    this.supply();
    do stretches.push(await this.sim.settle({ healthy: this.healthy, maxPasses: MAX_PASSES }));
    while (stretches.length < MAX_PASSES && this.supply());
    return stretches;
  }

  private recording(run: CompositionFunction): CompositionFunction {
    return async (request, context) => {
      const response = await run(request, context);
      for (const selector of Object.values(response.requirements?.resources ?? {})) this.ask(selector);
      for (const selector of Object.values(response.requirements?.extraResources ?? {})) this.ask(selector);
      const uid = at(request, 'observed.composite.resource.metadata.uid');
      if (this.xr.exists && uid === this.xr._object.metadata.uid) this.calls.push({ request, response });
      return response;
    };
  }

  private ask(selector: ResourceSelector): void {
    const key = JSON.stringify(selector);
    if (!this.asked.has(key)) this.asked.set(key, { selector, supplied: false });
  }

  private supply(): boolean {
    let added = false;
    for (const entry of this.asked.values()) {
      if (entry.supplied) continue;
      entry.supplied = true;
      try {
        added = this.bringIn(entry.selector) || added;
      } catch (error) {
        // What the API server would refuse cannot be found, and the composition then sees just that.
        if (!(error instanceof InputError)) throw error;
      }
    }
    return added;
  }

  private bringIn({ apiVersion = '', kind = '', matchName, matchLabels, namespace }: ResourceSelector): boolean {
    const type = { apiVersion, kind };
    const labels = matchLabels?.labels ?? {};
    const matches = (manifest: Manifest) =>
      (!namespace || (manifest.metadata?.namespace ?? namespace) === namespace) &&
      (matchName ? manifest.metadata?.name === matchName : matchesLabels(manifest as KubeObject, labels));
    const home = namespace ?? (this.inventory.kinds.isNamespaced(type) ? this.xr.namespace : undefined);
    const given = this.inventory
      .xrsOf(type)
      .map(({ manifest }) => manifest)
      .filter(matches)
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
    this.add({ ...body, metadata });
    this.standIns.push({ ...body, metadata });
    return true;
  }

  private add(manifest: Manifest): void {
    const { name = '', namespace } = manifest.metadata ?? {};
    const xrd = this.inventory.xrdOf(manifest);
    this.sim.apply(manifest);
    if ((xrd && this.xrds.has(xrd)) || 'status' in manifest || groupKind(manifest).startsWith('EnvironmentConfig.'))
      return;
    this.sim.get(manifest, name, namespace).become('healthy', this.healthy(manifest));
  }
}

/** Without a provider's CRD, only the templates tell which fields of `atProvider` there are. */
function fieldsReadFromProviders({ steps }: CompositionEntry): string[][] {
  const reads = steps.flatMap(({ template = '' }) => [
    ...template.matchAll(/\.atProvider((?:\.\w+)+)|"atProvider"((?: "\w+")+) "/g),
  ]);
  const paths = new Set(reads.map(([, dotted, dug]) => (dotted ?? dug ?? '').match(/\w+/g)?.join('.') ?? ''));
  return [...paths]
    .sort()
    .map((path) => path.split('.'))
    .filter(([field]) => field !== 'manifest');
}

/** A new trial of an XR, settled. */
export async function settle(inventory: Inventory, subject: Subject, options?: SimulatorOptions): Promise<Trial> {
  const trial = new Trial(inventory, subject, options);
  await trial.settle();
  return trial;
}
