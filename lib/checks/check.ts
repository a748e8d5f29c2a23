import { InputError } from '../manifests/input-error';
import type { ManifestInput } from '../manifests/load';
import type { PassedOverFile } from '../manifests/passing-over';
import type { CompositionFunction } from '../simulator/functions/protocol';
import { brokenFilesOf, MEND_FILE, syncedTemplates } from './broken-files';
import { isRule, RULES } from './catalogue';
import { asApplied, doubted } from './doubts';
import { installedElsewhere } from './elsewhere';
import { type Finding, type FindingLevel, LEVELS } from './finding';
import { chartsOf, RENDER_CHART } from './helm-charts';
import type { CompositionEntry, Inventory } from './inventory';
import { loadInventories, type ReferenceOptions } from './load-inventories';
import { doubtAboutBlanks, doubtAboutXr } from './placeholders';
import { foldFindings, sortFindings } from './reports/findings';
import { writtenResources } from './resources';
import { type Problem, type Rule, type Scope, uncheckedProblem } from './rule';
import { manifestInvalid } from './rules/manifest-invalid';
import { notRendered } from './rules/not-rendered';
import type { Run } from './runs';
import { type BranchCoverage, NO_BRANCHES, sumOf } from './samples/reach';
import { Ledger, type SuppressedFinding } from './suppression';
import { renderAll } from './trials/render-all';
import { doubtFromScripts } from './unread-files';

export interface CheckOptions extends ReferenceOptions {
  /**
   * Rules to suppress everywhere, each with its reason.
   *
   * @default - only what the manifests' own annotations suppress
   */
  readonly suppress?: Readonly<Record<string, string>>;

  /**
   * The mildest level that fails the check.
   *
   * @default 'warning'
   */
  readonly failOn?: FindingLevel;

  /**
   * What runs a pipeline step that the simulator lacks, as in its option of this name.
   *
   * @default - a composition with such a step is not rendered
   */
  readonly functions?: Readonly<Record<string, CompositionFunction | string>>;
}

export interface CheckResult {
  /** Whether no finding is at the level of `failOn`, or worse. */
  readonly ok: boolean;
  /** In the order of files and lines. */
  readonly findings: readonly Finding[];
  readonly suppressed: readonly SuppressedFinding[];
  /** How much was checked. `xrs` counts the XRs and samples that were rendered. */
  readonly checked: { readonly manifests: number; readonly compositions: number; readonly xrs: number };
  /** How much of the templates the samples reached. Absent if they have no branches. */
  readonly branches?: BranchCoverage;
  /** The files in the folders that were not read. Absent if there are none. */
  readonly passedOver?: readonly PassedOverFile[];
}

function requireUsable({ suppress = {}, failOn = 'warning' }: CheckOptions): void {
  if (!LEVELS.includes(failOn)) throw new InputError(`failOn is "${failOn}". Choose one of ${LEVELS.join(', ')}.`);
  for (const [id, reason] of Object.entries<unknown>(suppress)) {
    if (!isRule(id)) {
      throw new InputError(`There is no rule "${id}" to suppress. A finding gives the id of its rule.`);
    }
    if (typeof reason !== 'string' || reason.trim() === '')
      throw new InputError(`Give a reason for suppressing ${id}.`);
  }
}

/** What some rules find in one control plane, and in the XRs that were rendered for it. */
export async function* problemsIn(
  inventory: Inventory,
  runs: readonly Run[],
  isElsewhere: Scope['isElsewhere'],
  rules: readonly Rule[] = RULES,
): AsyncGenerator<[Rule, Problem]> {
  const resources = [...writtenResources(inventory), ...runs.flatMap((run) => run.resources)];
  const found: NonNullable<Scope['found']>[number][] = [];
  const scope: Scope = { inventory, runs, found, isRule, isChecked: () => false, resources, isElsewhere };
  for (const rule of rules) {
    try {
      for await (const problem of rule.check(scope)) {
        found.push({ id: rule.id, source: problem.at.source, run: problem.run });
        const weighed = doubted(problem, doubtAboutXr(problem.run), doubtAboutBlanks(problem));
        yield [rule, asApplied(inventory, rule, weighed)];
      }
    } catch (error) {
      yield [rule, uncheckedProblem(error, inventory.manifests[0])];
    }
  }
}

/** Folders that are only guessed to be control planes share much. What they share, with the same XRs, is rendered once. */
function newIn(): (inventory: Inventory, composition: CompositionEntry) => boolean {
  const seen = new Set<string>();
  return (inventory, composition) => {
    if (inventory.widest === inventory) return true;
    const sources = [composition.source, composition.xrd?.source, ...inventory.xrsOf(composition.type)];
    const key = JSON.stringify(sources.map((one) => [one?.origin, one?.kustomized]));
    return !seen.has(key) && Boolean(seen.add(key));
  };
}

export async function check(input: ManifestInput, options: CheckOptions = {}): Promise<CheckResult> {
  requireUsable(options);
  const inventories = loadInventories(input, options);
  const [first] = inventories;
  if (!first) {
    throw new InputError('There are no manifests to check. Name the files, or the folders, that hold them.');
  }
  const ledger = new Ledger(options.suppress);
  const checked = { manifests: 0, compositions: 0, xrs: 0 };
  let branches = NO_BRANCHES;
  const reader = first.surroundings.reader;
  const passedOver = reader?.passedOver ?? [];
  for (const { source, gap } of chartsOf(reader)) {
    if (gap !== undefined) ledger.add(notRendered, { at: { source }, message: gap, fix: RENDER_CHART });
  }
  for (const { source, message, isListed, doubt } of [...brokenFilesOf(reader), ...syncedTemplates(first)]) {
    const problem = { at: { source }, message, fix: MEND_FILE, dependsOnUse: !isListed };
    const weighed = doubted(problem, doubt, !isListed && doubtFromScripts(first, source, /\benvsubst\s/));
    ledger.add(manifestInvalid, asApplied(first, manifestInvalid, weighed));
  }
  const isNew = newIn();
  for (const inventory of inventories) {
    const compositions = inventory.compositions.filter((one) => isNew(inventory, one));
    const { runs, gaps, branches: own } = await renderAll(inventory, { functions: options.functions }, compositions);
    for (const gap of gaps) ledger.add(notRendered, gap);
    const problems = problemsIn(inventory, runs, installedElsewhere(input, inventory));
    for await (const [rule, problem] of problems) ledger.add(rule, problem);
    branches = sumOf(branches, own);
    checked.manifests += inventory.manifests.length;
    checked.compositions += compositions.length;
    checked.xrs += runs.filter(({ outcome }) => outcome !== 'not simulated').length;
  }
  const failing = LEVELS.slice(0, LEVELS.indexOf(options.failOn ?? 'warning') + 1);
  const findings = foldFindings(sortFindings(ledger.findings), RULES);
  const ok = !findings.some(({ level }) => failing.includes(level));
  return {
    ok,
    findings,
    suppressed: sortFindings(ledger.suppressed),
    checked,
    ...(branches.total > 0 && { branches }),
    ...(passedOver.length > 0 && { passedOver }),
  };
}
