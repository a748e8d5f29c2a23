import { TemplateRefusal } from '../go-template/engine';
import { conditionsOf } from '../kubernetes/conditions';
import { compositionKind, keyAnnotation } from '../kubernetes/crossplane-kinds';
import { valueAt } from '../kubernetes/field-path';
import { listAt, textAt } from '../kubernetes/fields';
import {
  contentOf,
  controllerOf,
  describe,
  groupKind,
  groupOf,
  type KubeObject,
  type Manifest,
  referenceTo,
  type TypeName,
} from '../kubernetes/manifest';
import { equal, type Fields, isMapping } from '../kubernetes/values';
import { disk } from '../manifests/file-tree';
import { InputError } from '../manifests/input-error';
import { describeOrigin, type LoadedManifest, readInput } from '../manifests/load';
import { describePassedOver } from '../manifests/passing-over';
import { claimOf } from '../simulator/claimed-xr';
import { toResourceRefs } from '../simulator/composed-resources';
import { coreManager } from '../simulator/composer';
import { secretOf } from '../simulator/connection-secrets';
import { type ControlPlane, startOfTime } from '../simulator/control-plane';
import { FunctionFailure } from '../simulator/functions/grpc';
import { isDefinition } from '../simulator/given-manifests';
import { Definition } from '../simulator/xrd';
import { choosing } from './choosing';
import { applicable, loadApplicable } from './input';
import { loadReferenceCrds } from './reference-crds';
import { errorWithin } from './scenarios/scenario';
import { Simulator } from './simulator';
import { SimulatedXr } from './xr';

export interface RenderOptions {
  readonly observedResources?: readonly string[];
  readonly requiredResources?: readonly string[];
  readonly crds?: readonly string[];
  readonly exclude?: readonly string[];
  readonly composition?: string;
  readonly settle?: boolean;
  readonly functions?: Readonly<Record<string, string>>;
  readonly folders?: Readonly<Record<string, string>>;
}

export interface Rendered {
  /** The XR, then its composed resources by key, then its claim and the claim's Secret. Empty if the pass failed. */
  readonly documents: readonly Fields[];
  /** What was passed over in the paths. */
  readonly notes: readonly string[];
  readonly warnings: readonly string[];
  readonly error: string | undefined;
}

const nameOf = ({ manifest }: LoadedManifest): string =>
  `${groupKind(manifest)}/${manifest.metadata?.namespace ?? ''}/${manifest.metadata?.name ?? ''}`;

/** Of two manifests that define one object differently, the later is applied. */
function* clashesAmong(sources: readonly LoadedManifest[]): Generator<string> {
  const latest = new Map<string, LoadedManifest>();
  for (const source of sources.filter(({ manifest }) => manifest.metadata?.name)) {
    const earlier = latest.get(nameOf(source));
    latest.set(nameOf(source), source);
    if (!earlier || equal(earlier.manifest, source.manifest)) continue;
    const object = describe(referenceTo(source.manifest as KubeObject));
    yield `${object} is defined at ${describeOrigin(earlier)} and at ${describeOrigin(source)}. The second is used.`;
  }
}

/** Crossplane's CLI needs no XRD, so neither does this. Nothing is then defaulted or checked. */
function standIn({ manifest }: LoadedManifest): Definition {
  const versions = [{ name: manifest.apiVersion.split('/')[1], served: true, referenceable: true }];
  const scope = manifest.metadata?.namespace ? 'Namespaced' : 'Cluster';
  const spec = { group: groupOf(manifest.apiVersion), names: { kind: manifest.kind }, scope, versions };
  return new Definition({ apiVersion: 'apiextensions.crossplane.io/v2', spec });
}

/** Tells the XRD and the Compositions of an XR or a claim from those of other APIs. */
function definesApiOf({ manifest: { kind } }: LoadedManifest, sources: readonly LoadedManifest[]) {
  const claimed = sources.find(({ manifest }) => valueAt(manifest, 'spec.claimNames.kind') === kind);
  const xrKind = valueAt(claimed?.manifest, 'spec.names.kind') ?? kind;
  return ({ manifest }: LoadedManifest) =>
    ['spec.names.kind', 'spec.compositeTypeRef.kind'].some((path) => valueAt(manifest, path) === xrKind);
}

const COMPOSITION = { apiVersion: 'apiextensions.crossplane.io/v1', kind: 'Composition' };

function chooseComposition(plane: ControlPlane, xr: KubeObject, xrd: Definition, wanted: string | undefined): string {
  const found = plane.compositions.of(xr).map(({ composition }) => composition.metadata.name);
  const candidates = wanted ? [wanted] : plane.compositions.candidates(xr, xrd);
  const [name] = candidates;
  if (candidates.length > 1) {
    throw new InputError(
      `Several compositions fit this ${xr.kind}: ${candidates.join(', ')}. Choose with --composition.`,
    );
  }
  if (name !== undefined && found.includes(name)) return name;
  const what = `Composition${name === undefined ? '' : ` named ${name}`} for this ${xr.kind} of ${xr.apiVersion}`;
  throw new InputError(`The paths hold no ${what}.${found.length > 0 ? ` They hold: ${found.join(', ')}.` : ''}`);
}

/** Points an XR at its composition and its observed resources. One from a cluster names a revision of that cluster. */
function pin({ server }: ControlPlane, xr: KubeObject, xrd: Definition, name: string, observed: KubeObject[]): void {
  const choice = {
    compositionRef: { name },
    compositionRevisionRef: null,
    compositionRevisionSelector: null,
  } as Fields;
  const references = observed.length > 0 && { resourceRefs: toResourceRefs(xr, observed) };
  const unpinned = server.patch(xr, coreManager, xrd.place({ ...choice, ...references }));
  const chosen = choosing(unpinned, xrd, server.get({ ...COMPOSITION, name }) as Manifest);
  const { compositionRevisionSelector } = xrd.machineryOf(chosen as KubeObject);
  if (compositionRevisionSelector) server.patch(unpinned, coreManager, xrd.place({ compositionRevisionSelector }));
  // A claim would put its own choice back.
  const holder = claimOf(xr);
  const claim = holder && server.get(holder);
  if (claim) server.patch(claim, coreManager, { spec: choice });
}

/** Crossplane's own CLI has printed its XR as an owner with an empty uid. */
function withoutBlankOwners({ metadata }: Manifest): Fields {
  const owners = listAt(metadata, 'ownerReferences');
  const known = owners.filter((owner) => textAt(owner, 'uid'));
  return { ...metadata, ...(known.length < owners.length && { ownerReferences: known }) };
}

function checkObserved(source: LoadedManifest, xr: KubeObject, object: KubeObject): void {
  const refuse = (fault: string) => new InputError(`${describeOrigin(source)}: this observed resource ${fault}.`);
  if (!object.metadata.annotations?.[keyAnnotation]) throw refuse(`needs the annotation ${keyAnnotation}`);
  if (xr.metadata.namespace && object.metadata.namespace !== xr.metadata.namespace) {
    throw refuse(`is not in the XR's namespace, ${xr.metadata.namespace}`);
  }
  const owner = controllerOf(object)?.uid;
  if (owner && owner !== xr.metadata.uid) {
    throw refuse(`has another controller. Give the XR the uid ${owner}, or remove the ownerReferences`);
  }
}

/** An object's name and status, with no trace of when they came about. */
function summaryOf(object: KubeObject, spec: Fields, labels?: Fields): Fields {
  const { apiVersion, kind, ...names } = referenceTo(object);
  const conditions = conditionsOf(object.status).map(({ observedGeneration, ...condition }) => ({
    ...condition,
    lastTransitionTime: startOfTime,
  }));
  const metadata = { ...names, ...(labels && { labels }) };
  return { apiVersion, kind, metadata, ...spec, status: { ...object.status, conditions } };
}

function documentsOf({ _object: xr, _lastPass: pass, _server: server }: SimulatedXr, xrd: Definition): Fields[] {
  const { resourceRefs } = xrd.machineryOf(xr);
  const composed = [...(pass?.desired?.values() ?? [])];
  const claimRef = claimOf(xr);
  const claim = claimRef && server.get(claimRef);
  if (!claim) return [summaryOf(xr, xrd.place({ resourceRefs })), ...composed];
  const wanted = secretOf(claim);
  const secret = wanted && server.get(wanted);
  return [
    summaryOf(xr, { spec: { claimRef, resourceRefs } }, xr.metadata.labels),
    ...composed,
    summaryOf(claim, { spec: { resourceRef: claim.spec?.resourceRef } }),
    ...(secret && controllerOf(secret)?.uid === claim.metadata.uid ? [contentOf(secret)] : []),
  ];
}

/** Sorts what was given as observed. An earlier render's output also has the XR, its claim and the claim's Secret. */
function observedIn(sources: readonly LoadedManifest[], given: LoadedManifest) {
  const isGiven = (type: TypeName, name: string | undefined) =>
    type.kind === given.manifest.kind && name === given.manifest.metadata?.name;
  const isRoot = ({ manifest }: LoadedManifest) => {
    const claim = claimOf(manifest);
    if (manifest.metadata?.annotations?.[keyAnnotation]) return false;
    return isGiven(manifest, manifest.metadata?.name) || (claim !== undefined && isGiven(claim, claim.name));
  };
  const isClaimSecret = ({ manifest }: LoadedManifest) =>
    manifest.kind === 'Secret' &&
    manifest.metadata?.annotations?.[keyAnnotation] === undefined &&
    valueAt(manifest, 'metadata.ownerReferences[0].kind') === given.manifest.kind;
  return {
    roots: sources.filter(isRoot).map(({ manifest }) => manifest),
    composed: sources.filter((one) => !isRoot(one) && !isClaimSecret(one)),
  };
}

function stillWaiting(xr: SimulatedXr): string {
  return (
    `${xr.toString()} has settled and is still waiting: ${xr.waitingFor.join('; ') || 'no reason is given'}. ` +
    "For a composed resource's status, add its CRD to the paths, or give the resource with --observed-resources. " +
    'For a look-up, add the looked-up object to the paths, or give it with --required-resources.'
  );
}

/** A test must not take these for a failure of the composition. To the command they are bad input like any other. */
function blameInput(error: unknown): never {
  throw error instanceof TemplateRefusal || error instanceof FunctionFailure ? new InputError(error.message) : error;
}

/** What `cdk8s-crossplane render` prints. Only the given XR, and what it composes, is reconciled. */
export async function render(xrFile: string, paths: readonly string[], options: RenderOptions): Promise<Rendered> {
  const [source, ...more] = loadApplicable(xrFile);
  if (!source || more.length > 0) {
    throw new InputError(`${xrFile} must hold one XR, and holds ${source ? more.length + 1 : 'no'} manifests.`);
  }
  const sim = new Simulator([], { functions: options.functions, folders: options.folders });
  const { _plane: plane, _server: server } = sim;
  const warnings: string[] = [];
  const apply = (sources: readonly LoadedManifest[]) => plane.apply(server, sources);

  // Fixtures are often no more than a name and a status, so they go in before any schema could refuse them.
  const { sources, reader } = readInput(paths, disk, { exclude: options.exclude, goesOn: true });
  for (const [path, fault] of reader.broken) {
    if (reader.glanceAt(path).includes(source.manifest.kind)) throw fault;
    warnings.push(`left out: ${fault.message}`);
  }
  const inPaths = applicable(sources);
  const loadFixtures = (given: readonly string[] = []) => loadApplicable(given, { fixtures: true });
  const isClaim = inPaths.some(({ manifest }) => valueAt(manifest, 'spec.claimNames.kind') === source.manifest.kind);
  const namespace = isClaim ? undefined : source.manifest.metadata?.namespace;
  const { roots, composed: observedSources } = observedIn(loadFixtures(options.observedResources), source);
  const requiredSources = loadFixtures(options.requiredResources);
  const fixtures = new Set([source, ...observedSources, ...requiredSources].map(nameOf));
  const required = apply(requiredSources);
  const inPlace = observedSources.map(({ manifest, ...rest }) => ({
    ...rest,
    manifest: { ...manifest, metadata: { namespace, ...withoutBlankOwners(manifest) } },
  }));
  const observed = apply(inPlace);

  const found = inPaths.filter((one) => !fixtures.has(nameOf(one)));
  warnings.push(...clashesAmong(found));
  for (const cause of new Set(reader.whyUnbuilt.values())) {
    warnings.push(`A Kustomization was read without its patches and generators, since ${cause}.`);
  }
  for (const [folder, { cause = '', leftOut }] of reader.charts) {
    if (leftOut.length > 0) warnings.push(`The Helm chart ${folder} was not rendered, since ${cause}.`);
  }
  const isEssential = (one: LoadedManifest) => isDefinition(one) || groupKind(one.manifest) === compositionKind;
  for (const { manifest } of loadReferenceCrds(options.crds)) server.kinds.addCrd(manifest as KubeObject);
  const essential = plane.applyAccepted(found.filter(isEssential), definesApiOf(source, found));
  const others = plane.applyAccepted(
    found.filter((one) => !isEssential(one)),
    () => false,
  );
  warnings.push(...[...essential.refusals, ...others.refusals].map((refusal) => `left out: ${refusal}`));

  const type: TypeName = source.manifest;
  const known = server.kinds.get(type);
  if (!known?.xrd && !known?.claimed) {
    // With no composition either, the kind is likely misspelt. This throws, and lists the kinds that there are.
    if (plane.compositions.of(type).length === 0) sim.xr(type, '');
    warnings.push(`The paths hold no XRD for ${groupKind(type)}, so the XR is neither defaulted nor validated.`);
    server.kinds.addXrd(standIn(source));
  }
  const [given] = apply([source]) as [KubeObject];
  const applied = plane.xrOf(given);
  const xrd = server.kinds.get(applied)?.xrd as Definition;
  const status = roots.find(({ kind }) => kind === applied.kind)?.status;
  if (isMapping(status) && !applied.status) server.setStatus(applied, status);
  const composition = chooseComposition(plane, applied, xrd, options.composition);
  for (const [index, object] of observed.entries()) checkObserved(inPlace[index] ?? source, applied, object);
  pin(plane, applied, xrd, composition, observed);
  for (const object of [...required, ...observed, ...others.applied]) {
    if (object.metadata.uid !== applied.metadata.uid) plane.states.keep(object);
  }

  const xr = new SimulatedXr(plane, server, referenceTo(applied));
  const changes = await (options.settle ? sim.settle({ healthy: true }) : sim.step({ providers: false })).catch(
    blameInput,
  );
  const error = errorWithin(xr);
  const news = changes.warnings.filter(({ message }) => !error || !xr.condition('Synced')?.message?.includes(message));
  warnings.push(...news.map(({ message }) => message).filter((message) => !error?.includes(message)));
  if (options.settle && !error && !xr.ready) warnings.push(stillWaiting(xr));
  const notes = describePassedOver(reader.passedOver);
  return { documents: xr._lastPass?.desired ? documentsOf(xr, xrd) : [], notes, warnings, error };
}
