// Tells what a change does by making it: many random XRs settle on the old side, and the new side is swapped in. It uses
// the simulator, and nothing of lib/checks.
import { isDeepStrictEqual } from 'node:util';
import { Simulator } from 'cdk8s-crossplane/testing';
import { manifestsUnder } from '../../examples/manifests';
import { healthy as reportedByDatabases } from '../../platform/data-service/cells';
import { danglingIn } from './dangling';
import { refusedManifest } from './refusals';
import { dice } from '../../runner/dice';
import type { Files } from './platforms';
import { earlierRevisions, movedXrs } from './population';
import { ANY_TEXT, randomValue, valuesIn } from './random-xrs';

export interface Verdict {
  /** `unknown` is for a change whose effect only a cloud, a package or the API server's authorisation would show. */
  readonly verdict: 'harmful' | 'harmless' | 'unknown';
  readonly why?: string;
}

const XRS_FOR_A_COMPOSITION = 10;
/** How many are only put to a changed XRD, which costs far less than settling them. */
const XRS_FOR_AN_XRD = 100;
const XRD = 'CompositeResourceDefinition';
const NOT_APPLIED = /(^|\/)(targets|flux|argo-cd|6-smoke-test|openchoreo)\/|\.(?!yaml$)\w+$/;
/** What each provider's CRDs give a managed resource that names no config. */
const DEFAULT_CONFIG = { kind: 'ClusterProviderConfig', name: 'default' };
const PRUNE_GUARDS = [
  /"kustomize\.toolkit\.fluxcd\.io\/prune":"disabled"/,
  /sync-options":"([^"]*,)?Prune=false[,"]/,
  /sync-options":"([^"]*,)?Delete=false[,"]/,
];
/** What the platform cannot run without, though the simulator does. */
const FOUNDATIONS = /^((Cluster)?ProviderConfig|Provider|HelmRelease|Application)$/;
const COSMETIC = /^(metadata\.(labels|annotations)|spec\.forProvider\.(tags|labels|description))/;

const idOf = ({ apiVersion, kind, metadata }) =>
  `${kind}.${apiVersion?.split('/')[0]} ${metadata?.namespace ?? 'default'}/${metadata?.name}`;
const notesOf = (manifest) => JSON.stringify(manifest?.metadata?.annotations ?? {});
const isCloud = ({ apiVersion, kind, spec }) =>
  spec?.forProvider && !(kind === 'Object' && apiVersion.startsWith('kubernetes.'));
const isXr = (manifests, { kind }) => manifests.some((one) => one.kind === XRD && one.spec.names?.kind === kind);

/** What the clouds report of the examples' resources. */
const healthy = (manifest) =>
  reportedByDatabases(manifest) ??
  (manifest.kind === 'Workspace' ? { atProvider: { outputs: { fqdn: 'db.example.org.' } } } : undefined);

/** What the examples look up and do not write. */
const SURROUNDINGS = [
  {
    apiVersion: 'v1',
    kind: 'ServiceAccount',
    metadata: {
      name: 'orders',
      namespace: 'default',
      annotations: { 'iam.gke.io/gcp-service-account': 'orders@shop-prod.iam.gserviceaccount.com' },
    },
  },
];

function planesOf(files: Files): Map<string, any[]> {
  const planes = new Map<string, any[]>();
  for (const [path, text] of Object.entries(files).filter(([one]) => !NOT_APPLIED.test(one))) {
    const plane = /^planes\/[^/]+/.exec(path)?.[0] ?? '';
    planes.set(plane, [...(planes.get(plane) ?? []), ...manifestsUnder({ [path]: text })]);
  }
  return planes;
}

/** Random XRs that the old side accepts, for each composition of the kinds given. */
function randomXrs(
  manifests: any[],
  kinds: ReadonlySet<string>,
  count = XRS_FOR_A_COMPOSITION,
  words: string[] = [],
): any[] {
  const given = manifests.filter((one) => isXr(manifests, one));
  const known = valuesIn(given.map(({ spec }) => spec));
  known.set(ANY_TEXT, words);
  const door = new Simulator(manifests.filter(({ kind }) => kind === XRD));
  const compositions = manifests.filter(
    ({ kind, spec }) => kind === 'Composition' && kinds.has(spec.compositeTypeRef.kind),
  );
  return compositions.flatMap(({ metadata: { name }, spec: { compositeTypeRef } }, number) => {
    const xrd = manifests.find(({ kind, spec }) => kind === XRD && spec.names.kind === compositeTypeRef.kind);
    const schema = xrd.spec.versions.find((version) => version.referenceable).schema.openAPIV3Schema.properties.spec;
    const namespace = xrd.spec.scope === 'Cluster' ? undefined : (given[0]?.metadata.namespace ?? 'default');
    const [roll, xrs] = [dice(name), []];
    for (let tries = 0; tries < 400 && xrs.length < count; tries++) {
      const spec = {
        ...(randomValue(schema, roll, known, 'spec') as object),
        crossplane: { compositionRef: { name } },
      };
      // An XR's name may start with a digit, and a Service's may not.
      const own = `${xrs.length === 4 ? '4-' : ''}random-${number}-${xrs.length}`;
      const xr = { ...compositeTypeRef, metadata: { name: own, namespace }, spec };
      if (!refusal(() => door.apply(xr))) xrs.push(xr);
    }
    if (xrs.length === 0) throw new Error(`No random XR of ${name} is valid.`);
    return xrs;
  });
}

function refusal(action: () => unknown): string | undefined {
  try {
    action();
    return undefined;
  } catch (error) {
    return error.message;
  }
}

/** Without the numbers of lines. */
const causeOf = ({ error }) => error?.replace(/\d/g, '');

function stateOf(sim: Simulator) {
  const servers = [sim._server, ...sim._plane.targets.servers.values()];
  return {
    ready: sim.xrs.filter((xr) => xr.ready && !xr.error).map(String),
    failing: sim.xrs.filter((xr) => xr.error).map(String),
    outputs: sim.xrs.flatMap((xr) => Object.keys(xr.status).map((field) => `status.${field} of ${xr}`)),
    dangling: servers.flatMap(({ index }) => danglingIn([...index.objects.values()])),
  };
}

function breakage(before: ReturnType<typeof stateOf>, sim: Simulator): string | undefined {
  const after = stateOf(sim);
  const isNew = (name: string) =>
    (before.ready.includes(name) && !after.ready.includes(name)) ||
    (after.failing.includes(name) && !before.failing.includes(name));
  const broken = sim.xrs.find((xr) => isNew(String(xr)));
  if (broken) return `${broken} stops working: ${broken.error ?? broken.waitingFor}`;
  const lost = before.outputs.find((one) => !after.outputs.includes(one));
  if (lost) return `${lost} is no longer published`;
  return after.dangling.find((one) => !before.dangling.includes(one));
}

/** For each random XR that is Ready, another of its workloads and cloud resources. */
function faultsFor(sim: Simulator, xrs: any[]) {
  return xrs.flatMap(({ metadata }, index) => {
    const xr = sim.xrs.find(({ name, ready }) => ready && name === metadata.name);
    const canFail = ({ kind, manifest }) => /^(Deployment|StatefulSet)$/.test(kind) || isCloud(manifest);
    const keys = xr?.keys.filter((key) => xr.resource(key).exists && canFail(xr.resource(key))) ?? [];
    const key = keys[index % keys.length];
    return key ? [{ xr, resource: xr.resource(key), words: `${key} of ${xr} is down` }] : [];
  });
}

/** Takes those down, and gives the ones whose XRs stay Ready. */
async function greenOverFaults(sim: Simulator, xrs: any[]): Promise<string[]> {
  const faults = faultsFor(sim, xrs);
  for (const { resource } of faults) {
    const conditions = resource.status.conditions?.map((one) =>
      one.type === 'Ready' ? { ...one, status: 'False' as const } : one,
    );
    if (isCloud(resource.manifest)) resource.setStatus({ conditions });
    else resource.become('failed');
  }
  if (faults.length > 0) await sim.settle({ healthy });
  return faults.filter(({ xr }) => xr.ready).map(({ words }) => words);
}

/** The harm in one field's change, if it is of a kind that any operator would call harm. */
function harmOf({ kind }, { path, before, after }): boolean {
  const isBlank = (value) => /<no value>|<nil>/.test(JSON.stringify(value ?? ''));
  if (isBlank(after) && !isBlank(before) && !COSMETIC.test(path)) return true;
  if (path === 'spec.replicas' && after === 0) return true;
  if (path === 'spec.forProvider' && after === undefined) return true;
  if (path === 'spec.providerConfigRef' && isDeepStrictEqual(before ?? after, DEFAULT_CONFIG)) return false;
  if (kind === 'Secret') return /^data\W+password|^data\W+SESSION_KEY/.test(path);
  if (kind === 'Service')
    return /^spec\.(type|ports)/.test(path) && (before === 'LoadBalancer' || /\.port$/.test(path));
  if (/^spec\.providerConfigRef|^spec\.forProvider\.(region|zone|location)$|external-name/.test(path)) return true;
  const deletes = (policies = ['*']) => [policies].flat().some((one) => one === '*' || one === 'Delete');
  if (/^spec\.managementPolicies/.test(path)) return !deletes(before) && deletes(after);
  if (/deletionProtection|whenDeleted/i.test(path)) return before === true || before === 'Retain';
  return false;
}

async function swapPlane(olds: any[], news: any[]): Promise<Verdict> {
  const differs = (one, others: any[]) => !others.some((other) => isDeepStrictEqual(one, other));
  const touched = [...olds.filter((one) => differs(one, news)), ...news.filter((one) => differs(one, olds))];
  const kinds = new Set(touched.map(({ kind, spec }) => (kind === XRD ? spec?.names : spec?.compositeTypeRef)?.kind));
  if (touched.length === 0) return { verdict: 'harmless' };
  const harmful = (why: string): Verdict => ({ verdict: 'harmful', why });
  const isRun = (one) => /^(Composition|ConfigMap|Object)$/.test(one.kind) || one.kind === XRD || isXr(olds, one);

  const gone = olds.filter((one) => !news.some((other) => idOf(other) === idOf(one)));
  const lost = gone.find(
    (one) => (isRun(one) && one.kind !== 'Composition') || isCloud(one) || FOUNDATIONS.test(one.kind),
  );
  if (lost) return harmful(`${idOf(lost)} is removed`);

  for (const one of news.filter((manifest) => touched.includes(manifest))) {
    const old = olds.find((other) => idOf(other) === idOf(one));
    const why = refusedManifest(one, old, olds);
    if (why) return harmful(`${idOf(one)} is refused: ${why}`);
    const guard = PRUNE_GUARDS.find((pattern) => pattern.test(notesOf(old)) && !pattern.test(notesOf(one)));
    if (guard) return harmful(`${idOf(one)} may now be pruned`);
  }

  const given = olds.filter((one) => isXr(olds, one));
  const changedCompositions = touched
    .filter(({ kind }) => kind === 'Composition')
    .map(({ metadata }) => metadata?.name);
  const [xrs, moved] = [randomXrs(olds, kinds), movedXrs(olds, given, new Set(changedCompositions))];
  async function running(side: any[]): Promise<Simulator> {
    const cluster = new Simulator(earlierRevisions(olds)).apply([side, xrs, moved, SURROUNDINGS]);
    await cluster.settle({ healthy });
    return cluster;
  }
  const quotedIn = (side: any[]): string[] =>
    JSON.stringify(side.filter(({ kind }) => kind === XRD)).match(/(?<=')[\w.-]+(?=')/g) ?? [];
  const oldWords = quotedIn(olds);
  const words = quotedIn(news).filter((word) => !oldWords.includes(word));
  const applicants = touched.some(({ kind }) => kind === XRD) ? randomXrs(olds, kinds, XRS_FOR_AN_XRD, words) : [];
  const sim = await running(olds);
  const before = stateOf(sim);
  const errors = new Map(sim.xrs.map((xr) => [String(xr), causeOf(xr)]));
  let changed, failsOtherwise;
  try {
    new Simulator([news.filter(({ kind }) => kind === XRD), applicants]);
    sim.apply([news, xrs, moved]);
    for (const one of gone) sim.get(one, one.metadata.name, one.metadata.namespace).delete();
    const changes = await sim.settle({ healthy });
    const [removed] = [...changes.deleted, ...changes.orphaned];
    if (removed) return harmful(`${removed.kind} ${removed.name} is deleted or orphaned`);
    changed = changes.changed;
    failsOtherwise = sim.xrs.find((xr) => xr.error && errors.get(String(xr)) && causeOf(xr) !== errors.get(String(xr)));
    const fresh = await running(news);
    const broken = breakage(before, sim) ?? breakage(before, fresh);
    if (broken) return harmful(broken);
    const hidden = touched.some(({ kind }) => kind === 'Composition') ? await greenOverFaults(fresh, xrs) : [];
    if (hidden.length > 0) {
      const old = await running(olds);
      const [faults, green] = [faultsFor(old, xrs).map(({ words }) => words), await greenOverFaults(old, xrs)];
      const fault = hidden.find((one) => faults.includes(one) && !green.includes(one));
      if (fault) return harmful(`${fault}, and it now stays Ready`);
    }
  } catch (error) {
    return harmful(error.message);
  }

  const edits = changed.flatMap(({ manifest, fields }) => fields.map((field) => ({ manifest, field })));
  const describe = ({ manifest, field }) => `${field.path} of ${idOf(manifest)}`;
  const harm = edits.find(({ manifest, field }) => harmOf(manifest, field));
  if (harm) return harmful(`${describe(harm)} changes`);
  const cloudEdit = edits.find(({ manifest, field }) => isCloud(manifest) && !COSMETIC.test(field.path));
  const unknown = cloudEdit ? describe(cloudEdit) : touched.filter((one) => !isRun(one)).map(idOf)[0];
  if (failsOtherwise) return { verdict: 'unknown', why: `${failsOtherwise} fails on each side, for another cause` };
  return unknown ? { verdict: 'unknown', why: unknown } : { verdict: 'harmless' };
}

export async function judge(before: Files, after: Files): Promise<Verdict> {
  const [olds, news] = [planesOf(before), planesOf(after)];
  const verdicts: Verdict[] = [];
  for (const [plane, manifests] of olds) verdicts.push(await swapPlane(manifests, news.get(plane) ?? []));
  // The smoke test carries a digest of everything else.
  const aside = Object.keys({ ...before, ...after }).find(
    (path) => NOT_APPLIED.test(path) && !path.includes('/job.') && before[path] !== after[path],
  );
  if (aside) verdicts.push({ verdict: 'unknown', why: aside });
  const worst = (verdict: string) => verdicts.find((one) => one.verdict === verdict);
  return worst('harmful') ?? worst('unknown') ?? { verdict: 'harmless' };
}
