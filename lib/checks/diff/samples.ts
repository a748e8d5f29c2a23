import { compositionKind, xrdKind } from '../../kubernetes/crossplane-kinds';
import { isTrue } from '../../kubernetes/conditions';
import { leavesOf } from '../../kubernetes/field-path';
import { groupKind, type KubeObject, type Manifest } from '../../kubernetes/manifest';
import { equal } from '../../kubernetes/values';
import { InputError } from '../../manifests/input-error';
import type { SimulatorOptions } from '../../simulator/options';
import { originOf } from '../finding';
import type { CompositionEntry, XrdEntry } from '../inventory';
import { placeOf } from '../reports/findings';
import {
  type Branch,
  branchesOf,
  describeBranch,
  helperBranchesOf,
  isAssertion,
  restsOnState,
  siteOfBranch,
  type TemplateStep,
  templateStepsOf,
} from '../samples/branches';
import { Growth, type Sample } from '../samples/grow';
import { droppedIn } from '../samples/dropped';
import type { Pass, Side } from '../samples/prober';
import { coverageOf, sumOf, tally } from '../samples/reach';
import { acrossRenames } from '../samples/renamed-look-ups';
import { runFirstSamples } from '../samples/seeds';
import { TemplateChange } from '../samples/template-change';
import { ValidXrs } from '../samples/valid-xrs';
import { describeState, type Variant } from '../samples/variant';
import { codeOf, lackOf } from '../step-files';
import { isCompiled } from '../template-sites';
import { FAILURES } from '../trials/failures';
import { givenSubjects } from '../trials/subjects';
import type { TrialOptions } from '../trials/trial';
import type { Plan } from './plan';
import { type Draft, needsAcknowledgement } from './result';
import type { Sides } from './sides';
import { changedInput } from './step-inputs';
import { XrComparison } from './xr-changes';

/** Compares samples of a composition, and blocks where a branch that changes was not reached. */
export async function compareSamples(
  plan: Plan,
  sides: Sides,
  composition: CompositionEntry,
  options: SimulatorOptions,
): Promise<void> {
  const successor = sides.after.compositions.find(({ name }) => name === composition.name);
  const refusal = composition.xrd
    ? await new SampleComparison(plan, sides, composition.xrd, composition, successor, options).run()
    : new InputError('Its XRD is not among the inputs, so no XR can be made for it.');
  if (refusal) plan.skip(composition, refusal.message, changedInput(sides, composition, successor) !== undefined);
  const kclOf = ({ steps }: CompositionEntry) => ({
    steps: steps.filter((step) => step.runs === 'function-kcl' && !lackOf(step)),
  });
  const now = successor ? codeOf(kclOf(successor)) : [];
  if (now.length > 0 && !equal(codeOf(kclOf(composition)), now) && !plan.hasSkipped(composition)) {
    const reason = 'Its KCL changes, and only the branches that the XRs and the samples happen to take were compared.';
    plan.skip(composition, reason, false);
  }
}

const normalised = (text: string) => text.toLowerCase().replace(/%[\da-f]{2}|[^a-z\d]/g, '');

/** An XR's own texts: its values, and the keys of its maps. */
function textsOf({ spec }: Manifest): string[] {
  return leavesOf(spec).flatMap(([path, value]) =>
    [value, ...(path.length > 1 ? path.slice(-1) : [])].filter((one) => typeof one === 'string'),
  );
}

/** What a change has in common with the same change to another XR, whose loops have other items. */
function signaturesOf({ type, impact, subject, at: [, key = '', ...detail] }: Draft, xr: Manifest): string[] {
  const [start = ''] = key.split('/');
  const texts = textsOf(xr)
    .map(normalised)
    .filter(Boolean)
    .sort((a, b) => b.length - a.length);
  const general = texts.reduce((text, own) => text.replaceAll(own, '*'), normalised(start));
  return [start, general].map((one) => JSON.stringify([type, impact, key && subject.split(' ')[0], one, detail]));
}

/** Whether a composition may compose or look up its own kind. A compiled one names it twice to write the XR's status. */
function namesOwnKind({ steps, type }: CompositionEntry): boolean {
  const words =
    JSON.stringify(steps.map(({ input }) => input))
      .replaceAll('\\n', ' ')
      .match(/\w+(?![\w.])/g) ?? [];
  return words.filter((word) => word === type.kind).length > (steps.some(isCompiled) ? 2 : 0);
}

class SampleComparison {
  private readonly given: readonly Manifest[];
  /** The signatures of the changes that earlier XRs show. A later one leaves such a change out, so one id acknowledges it. */
  private readonly shown = { byGiven: new Set<string>(), bySamples: new Set<string>() };
  /** Why the first samples did not work, which is not reported if they work with usual values. */
  private readonly firstSkips: Parameters<Plan['skip']>[] = [];
  private hasWorkedGrown = false;

  constructor(
    private readonly plan: Plan,
    private readonly sides: Sides,
    private readonly xrd: XrdEntry,
    private readonly old: CompositionEntry,
    private readonly now: CompositionEntry | undefined,
    private readonly options: SimulatorOptions,
  ) {
    this.given = givenSubjects(sides.before, old).map(({ xr }) => xr);
    const byName = new Map(this.given.map((xr) => [sides.nameOf(xr), xr]));
    for (const draft of plan.found) {
      const xr = byName.get(draft.at[0] ?? '');
      for (const one of xr ? signaturesOf(draft, xr) : []) this.shown.byGiven.add(one);
    }
  }

  /** @returns Why no sample can be made, where no given XR serves in its place. */
  async run(): Promise<InputError | undefined> {
    const { old, now, xrd } = this;
    const [olds, news] = [templateStepsOf(old), now ? templateStepsOf(now) : []];
    const before: Side = { templates: olds.map(({ template }) => template), xrs: new ValidXrs(xrd) };
    const isSameXrd = !now?.xrd || equal(now.xrd.source.manifest.spec, xrd.source.manifest.spec);
    const after: Side = {
      templates: news.map(({ template }) => template),
      xrs: isSameXrd ? before.xrs : new ValidXrs(now.xrd),
    };
    const grows = now?.xrd !== undefined && this.mayDiffer;
    // Where nothing that it runs with has changed, the given XRs show what it needs.
    if (!grows && now && this.given.length > 0) return undefined;
    const change = new TemplateChange(before.templates, after.templates);
    const branchesIn = (step: TemplateStep) => [
      ...branchesOf(step),
      ...helperBranchesOf(step).filter((branch) => change.touches(branch)),
    ];
    const current = grows ? news.flatMap(branchesIn) : [];
    const former = grows ? olds.filter(({ template }) => !after.templates.includes(template)).flatMap(branchesIn) : [];
    const touched = new Set([...current, ...former].filter((branch) => change.touches(branch)));
    const isUrgent = (branch: Branch) => touched.has(branch);

    const growth = new Growth({
      sides: grows ? [before, after] : [before],
      branches: [...current, ...former],
      isUrgent,
      reads: grows ? change.inputs() : [],
      run: ({ options, ...sample }) => {
        const assumed = acrossRenames(options.assumed, before.templates, after.templates);
        return this.update({ ...sample, options: { ...options, assumed } });
      },
      onState: [...current, ...former].some((branch) => isUrgent(branch) && restsOnState(branch))
        ? (variant, pass) => this.compareState(before, after, variant, pass)
        : undefined,
    });
    // What the new XRD refuses is reported with the XRD, and with each given XR.
    const isWanted = (xr: Manifest) => this.given.length === 0 || after.xrs.admits(after.xrs.converted(xr));
    const refusal = await runFirstSamples(growth, before.xrs, this.given, isWanted);
    for (const skip of this.hasWorkedGrown ? [] : this.firstSkips) this.plan.skip(...skip);
    if (!grows) return this.given.length === 0 ? refusal : undefined;
    await growth.grow();

    // An XR that takes a branch for a new field cannot exist yet, so it is created.
    const creation = new Growth({
      sides: [after],
      branches: current,
      isUrgent,
      reads: [],
      run: (sample) => this.create(sample),
    });
    const isImpossible = (branch: Branch) =>
      creation.impossible.has(branch) || (growth.impossible.has(branch) && (isSameXrd || former.includes(branch)));
    const open = tally(current, [growth], isImpossible).unreached;
    if (growth.starts.length > 0 && open.some((branch) => !isAssertion(branch) && (!isSameXrd || isUrgent(branch)))) {
      for (const mark of growth.reached) creation.reached.add(mark);
      await runFirstSamples(creation, after.xrs, this.given);
      await creation.grow();
    }

    // An assertion that changes with its XRD, and that nothing sets off, says again what the XRD says.
    const mayHarm = (branch: Branch) => !isAssertion(branch) || (isSameXrd && !former.includes(branch));
    const tallied = tally(current, [growth, creation], isImpossible);
    this.plan.branches = sumOf(this.plan.branches, coverageOf(tallied));
    const missed = [...tallied.unreached, ...tally(former, [growth], isImpossible).unreached]
      .filter(isUrgent)
      .filter(mayHarm);
    if (refusal && growth.starts.length === 0) return refusal;
    if (missed.length > 0) this.plan.skip(old, describeMissed(missed, former), true);
    return undefined;
  }

  /** Whether some XR that nobody has written may come out differently. */
  private get mayDiffer(): boolean {
    const { sides, old, now } = this;
    const own = new Set([old, now].flatMap((one) => (one ? sides.definitionsOf(one) : [])));
    // Another composition of its XRD, like the definitions of another API, matters only to what composes or looks up that.
    const siblings = new Set(
      [sides.before, sides.after]
        .flatMap((side) => side.compositionsOf(old.type))
        .filter(({ name }) => name !== old.name)
        .map(({ source }) => source),
    );
    const usesOwnKind = [old, now].some((one) => one && namesOwnKind(one));
    return sides.revised.some(({ manifest, ...sources }) => {
      const isDefinition = [compositionKind, xrdKind].includes(groupKind(manifest));
      if (!isDefinition) return sides.before.xrdOf(manifest) === undefined;
      return [sources.old, sources.now].some((one) => one && own.has(one) && (usesOwnKind || !siblings.has(one)));
    });
  }

  /** Runs a comparison, and returns what it finds without adding that to the plan. */
  private async compare(
    composition: CompositionEntry,
    xrd: XrdEntry,
    sample: Sample,
    how: (one: XrComparison) => Promise<void>,
  ) {
    const seen = { calls: 0, ready: false };
    const watch: TrialOptions['watch'] = (call, template) => {
      seen.calls++;
      seen.ready ||= isTrue((call.request.observed?.composite?.resource as KubeObject).status, 'Ready');
      return sample.options.watch(call, template);
    };
    const options = { ...this.options, ...sample.options, watch };
    this.plan.compared.samples++;
    const comparison = new XrComparison(
      this.plan,
      this.sides,
      { composition, xrd, xr: sample.xr, isGrown: sample.isGrown },
      options,
    );
    return { seen, ...(await this.plan.collect(() => how(comparison))) };
  }

  private async update(sample: Sample): Promise<boolean> {
    const { seen, drafts, skips } = await this.compare(this.old, this.xrd, sample, (one) => one.update(undefined));
    const fails = drafts.some(({ type }) => type === 'fails' || type === 'unready');
    // The new side may need a value that was only assumed to be missing or otherwise.
    if (sample.options.assumed.length > 0 && (fails || skips.length > 0)) return false;
    const worked = skips.length === 0 || seen.calls === 0 || seen.ready;
    // A sample's values may be ones that no composition could work with. What it then misses shows as not reached.
    if (worked) for (const skip of skips) this.plan.skip(...skip);
    else if (!sample.isGrown && this.given.length === 0) this.firstSkips.push(...skips);
    this.hasWorkedGrown ||= worked && sample.isGrown;
    if (worked || !sample.isGrown) this.add(drafts, sample.xr, sample.isGrown);
    return worked;
  }

  private async create(sample: Sample): Promise<boolean> {
    const { now } = this;
    if (!now?.xrd) return false;
    const { drafts, skips } = await this.compare(now, now.xrd, sample, (one) => one.create());
    const texts = textsOf(sample.xr).filter(({ length }) => length > 1);
    const isOfSample = ({ message }: Draft) =>
      FAILURES.assertion.test(message) || texts.some((text) => message.includes(`"${text}"`));
    if (sample.options.assumed.length === 0) {
      this.add(
        drafts.filter((draft) => draft.type === 'fails' && !isOfSample(draft)),
        sample.xr,
        true,
      );
    }
    return skips.length === 0;
  }

  private compareState(before: Side, after: Side, variant: Variant, pass: Pass): void {
    const { type, name } = this.old;
    const drafts = droppedIn(before, after, variant, pass).map(({ key, kind }): Draft => ({
      type: 'dropped',
      impact: 'destructive',
      at: [`${type.kind}/sample@${name}`, key],
      subject: `${kind} "${key}"`,
      xr: `a sample ${type.kind} of ${name}`,
      message: `It is deleted whenever ${describeState(variant.state)}. The old composition keeps it.`,
      origin: this.now?.source.origin,
    }));
    this.add(drafts, variant.xr, true);
  }

  private add(drafts: readonly Draft[], xr: Manifest, isGrown: boolean): void {
    const { byGiven, bySamples } = this.shown;
    const isShown = (signature: string) => byGiven.has(signature) || (isGrown && bySamples.has(signature));
    for (const draft of drafts.filter((one) => !signaturesOf(one, xr).some(isShown))) {
      const values =
        isGrown && needsAcknowledgement(draft) ? ` The sample's spec is ${JSON.stringify(xr.spec).slice(0, 500)}.` : '';
      this.plan.add({ ...draft, message: draft.message + values });
      for (const one of signaturesOf(draft, xr)) bySamples.add(one);
    }
  }
}

const MAX_LISTED = 5;

function describeMissed(missed: readonly Branch[], former: readonly Branch[]): string {
  const lines = missed.slice(0, MAX_LISTED).map((branch) => {
    const { source, path, line } = siteOfBranch(branch);
    const side = former.includes(branch) ? ' (old side)' : '';
    return `${placeOf(originOf(source, path, line))}${side}: ${describeBranch(branch)}`;
  });
  const more = missed.length > MAX_LISTED ? [`and ${missed.length - MAX_LISTED} more`] : [];
  return [
    'The change touches a branch that no sample reached. Give the fields that lead there an `example` in the XRD, or test it in the simulator.',
    ...lines,
    ...more,
  ].join('\n');
}
