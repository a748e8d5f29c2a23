import { keyAnnotation } from '../../kubernetes/crossplane-kinds';
import { groupKind } from '../../kubernetes/manifest';
import type { LoadedManifest } from '../../manifests/load';
import type { SimulatorOptions } from '../../simulator/options';
import { RULES } from '../catalogue';
import { problemsIn } from '../check';
import { printPath, textAt } from '../fields';
import type { Finding } from '../finding';
import type { CompositionEntry, Inventory } from '../inventory';
import type { Problem, Rule, Scope } from '../rule';
import { Ledger } from '../suppression';
import { SYNTH_RULES } from '../synth-rules';
import { renderAll } from '../trials/render-all';
import { runOf } from '../trials/run';
import { givenSubjects } from '../trials/subjects';
import { breaking } from './edits/edit';
import type { Plan } from './plan';
import { identityOf, type Sides } from './sides';

/** Warnings only because the inputs may be a part of a platform. If the old side had what is missing, they are not. */
const AS_ERRORS = ['function-not-installed', 'kind-not-granted'];
/** How many edited XRs of an unchanged composition are rendered for the rules. The comparison runs them all. */
const MAX_XRS = 5;

/** Those that cost further trials are left out unless they find errors. */
const RULES_TO_RUN = RULES.filter((rule) => rule.level === 'error' || SYNTH_RULES.some(({ id }) => id === rule.id));

/** What the comparison reports itself, as an XR that fails or is refused. */
const SHOWN_BY_RUNS = ['render-fails', 'template-invalid', 'composed-resource-invalid', 'xr-refused'];

const ABOUT_RIGHTS = ['kind-not-granted', 'watch-without-rights'];

interface Found {
  readonly rule: Rule;
  readonly problem: Problem;
  readonly ledger: Ledger;
}

/** What a problem is about, in terms that stay the same when lines move or a message is worded otherwise. */
function factsOf(inventory: Inventory, rule: Rule, { at: { source, path = [], inner } }: Problem): string {
  const notes = [keyAnnotation, `gotemplating.fn.${keyAnnotation}`];
  const key = notes.map((note) => textAt(inner, ['metadata', 'annotations', note])).find(Boolean);
  const field = path.filter((step) => typeof step === 'string');
  return JSON.stringify([
    rule.id,
    identityOf(inventory, source.manifest),
    field,
    inner && groupKind(inner),
    key?.split('/')[0],
  ]);
}

function errorsIn(found: Found | undefined): Finding[] {
  return (found?.ledger.findings ?? []).filter(
    ({ id, level }) => level === 'error' || (level === 'warning' && AS_ERRORS.includes(id)),
  );
}

/** @param rerun - The names of the compositions that may come out differently. */
async function problemsOf(
  inventory: Inventory,
  { revised }: Sides,
  rerun: ReadonlySet<string>,
  isElsewhere: Scope['isElsewhere'],
  options: SimulatorOptions,
): Promise<Map<string, Found>> {
  const isRerun = ({ name }: CompositionEntry) => rerun.has(name);
  const { runs } = await renderAll(inventory, options, inventory.compositions.filter(isRerun));
  const edited = new Set(revised.flatMap(({ old, now }) => [old, now]));
  for (const composition of inventory.compositions.filter((one) => !isRerun(one))) {
    const subjects = givenSubjects(inventory, composition).filter(({ source }) => edited.has(source));
    for (const subject of subjects.slice(0, MAX_XRS)) runs.push(await runOf(inventory, subject, options));
  }
  const found = new Map<string, Found>();
  for await (const [rule, problem] of problemsIn(inventory, runs, isElsewhere, RULES_TO_RUN)) {
    const facts = factsOf(inventory, rule, problem);
    const entry = found.get(facts) ?? { rule, problem, ledger: new Ledger() };
    entry.ledger.add(rule, problem);
    found.set(facts, entry);
  }
  return found;
}

/** The changes to other manifests that explain an error in one that is the same on both sides. */
function causesOf(plan: Plan, sides: Sides, { rule, problem }: Found): string[] {
  const { source, path = [] } = problem.at;
  if (sides.revised.some(({ now }) => now === source)) return [];
  const [xrd, named] = [sides.after.xrdOf(source.manifest), textAt(source.manifest, path)];
  return plan.gatesThat(
    ({ type, at }) =>
      (type === 'deleted' && named !== undefined && at.at(-1)?.endsWith(`/${named}`) === true) ||
      (type === 'right-withdrawn' && ABOUT_RIGHTS.includes(rule.id)) ||
      (xrd !== undefined && (at[0] === xrd.name || (type === 'fails' && at[0] === sides.nameOf(source.manifest)))),
  );
}

/** Adds the errors that `check` finds on the new side and not on the old. The old is checked only if the new has any. */
export async function reportNewErrors(
  plan: Plan,
  sides: Sides,
  isElsewhere: (side: Inventory) => Scope['isElsewhere'],
  options: SimulatorOptions,
): Promise<void> {
  const { before, after, revised } = sides;
  if (revised.length === 0) return;
  const differs = (now: CompositionEntry) =>
    sides.compositionDiffers(
      before.compositions.find(({ name }) => name === now.name),
      now,
    );
  const rerun = new Set(after.compositions.filter(differs).map(({ name }) => name));
  const isReported = (source: LoadedManifest) =>
    plan.causedBy(source).some(({ type }) => type === 'fails' || type === 'refused');
  const news = [...(await problemsOf(after, sides, rerun, isElsewhere(after), options))].filter(
    ([, found]) =>
      errorsIn(found).length > 0 && !(SHOWN_BY_RUNS.includes(found.rule.id) && isReported(found.problem.at.source)),
  );
  if (news.length === 0) return;
  const olds = await problemsOf(before, sides, rerun, isElsewhere(before), options);
  for (const [facts, found] of news) {
    const [known, errors] = [errorsIn(olds.get(facts)), errorsIn(found)];
    if (errors.length <= known.length) continue;
    // The facts have told that there is one more. The wording only picks the one to show.
    const finding =
      errors.find(({ message }) => !known.some((one) => one.message === message)) ?? (errors[0] as Finding);
    const { source, path = [] } = found.problem.at;
    const { resource, ...origin } = finding.origin;
    plan.add({
      follows: causesOf(plan, sides, found),
      ...breaking('check-failed', `${finding.message} ${finding.fix} (${finding.id})`),
      at: [sides.nameOf(source.manifest), finding.id],
      subject: path.length > 0 ? `${resource}, ${printPath(path)}` : resource,
      origin,
    });
  }
}
