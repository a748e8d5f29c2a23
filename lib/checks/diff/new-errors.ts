import { keyAnnotation } from '../../kubernetes/crossplane-kinds';
import { printPath } from '../../kubernetes/field-path';
import { groupKind } from '../../kubernetes/manifest';
import type { LoadedManifest } from '../../manifests/load';
import type { SimulatorOptions } from '../../simulator/options';
import { RULES } from '../catalogue';
import { problemsIn } from '../check';
import { textAt } from '../fields';
import type { Finding } from '../finding';
import type { Inventory } from '../inventory';
import type { Problem, Rule, Scope } from '../rule';
import type { Run } from '../runs';
import { Ledger } from '../suppression';
import { SYNTH_RULES } from '../synth-rules';
import { renderAll } from '../trials/render-all';
import { breaking } from './edits/edit';
import type { Plan } from './plan';
import type { Sides } from './sides';

/** Warnings only because the inputs may be a part of a platform, or the fault may be an old one that harms nothing. */
const AS_ERRORS = ['function-not-installed', 'kind-not-granted', 'xr-refused', 'xr-field-misspelt'];

/** Those that cost further trials are left out unless they find errors. */
const RULES_TO_RUN = RULES.flatMap(
  (rule) =>
    SYNTH_RULES.find(({ id }) => id === rule.id) ?? (rule.level === 'error' || AS_ERRORS.includes(rule.id) ? rule : []),
);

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
    inventory.identityOf(source.manifest),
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

async function problemsOf(
  inventory: Inventory,
  runs: readonly Run[],
  isElsewhere: Scope['isElsewhere'],
): Promise<Map<string, Found>> {
  const found = new Map<string, Found>();
  for await (const [rule, problem] of problemsIn(inventory, runs, isElsewhere, RULES_TO_RUN)) {
    const facts = factsOf(inventory, rule, problem);
    const entry = found.get(facts) ?? { rule, problem, ledger: new Ledger() };
    // A change that may have brought an error is not known to be safe.
    entry.ledger.add(rule, problem.undoubted ?? problem);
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
  const { before, after, revised, progress } = sides;
  if (revised.length === 0) return;
  // The comparison has run whatever may come out differently, except for compositions that are new.
  const added = after.compositions.filter(({ name }) => !before.compositions.some((one) => one.name === name));
  const runs = [...progress.runs.map(({ run }) => run), ...(await renderAll(after, options, added)).runs];
  const isReported = (source: LoadedManifest) =>
    plan.causedBy(source).some(({ type }) => type === 'fails' || type === 'refused');
  const news = [...(await problemsOf(after, runs, isElsewhere(after)))].filter(
    ([, found]) =>
      errorsIn(found).length > 0 && !(SHOWN_BY_RUNS.includes(found.rule.id) && isReported(found.problem.at.source)),
  );
  if (news.length === 0) return;
  const oldRuns: Run[] = [];
  const faulty = new Set(news.map(([, { problem }]) => problem.at.source));
  for (const { run, onOldSide } of progress.runs) {
    const isConcerned = [run.composition.source, run.xrd.source, run.source].some((one) => one && faulty.has(one));
    if (onOldSide && isConcerned) oldRuns.push(await onOldSide());
  }
  const olds = await problemsOf(before, oldRuns, isElsewhere(before));
  for (const [facts, found] of news) {
    const [known, errors] = [errorsIn(olds.get(facts)), errorsIn(found)];
    // The facts tell whether there is one more. The wording only picks the one to show.
    const finding = errors.find(({ message }) => !known.some((one) => one.message === message)) ?? errors[0];
    if (!finding || errors.length <= known.length) continue;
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
