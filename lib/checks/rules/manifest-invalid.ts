import { compositionKind, definedKind, isProviderObject, xrdKind } from '../../kubernetes/crossplane-kinds';
import { segments, valueAt } from '../../kubernetes/field-path';
import { crdKind } from '../../kubernetes/kinds';
import { groupKind } from '../../kubernetes/manifest';
import { equal } from '../../kubernetes/values';
import { helmChartOf, isAppliedServerSide, syncOf, syncsOf } from '../delivery';
import { doubtAboutCrd, doubted } from '../doubts';
import { groupBy, listAt } from '../fields';
import { type Inventory, isInResourcesMode } from '../inventory';
import { isApplied, type ManifestProblem, manifestProblems } from '../manifest-problems';
import { doubtAboutValues, isPlaceholder } from '../placeholders';
import { isForRenderOnly, packageDependencies } from '../references';
import { hasAnnotationsRewritten, may } from '../resources';
import { listed, type Problem, type StaticRule } from '../rule';
import type { Resource } from '../runs';
import { doubtFromScripts } from '../unread-files';
import { isNamedAsPatch, isOnlyShown, isWholeRepository } from '../variants';

/** Whether more is written into it before it is applied, or it is only a part of an object that exists. */
function isUnfinished(resource: Resource): boolean {
  const { carrier, patched = [] } = resource;
  const isPartial =
    carrier && (!may(carrier.manifest, 'Create') || listAt(carrier.manifest, 'spec.references').length > 0);
  return isPartial === true || patched.length > 0 || resource.site().source.kustomized?.unfinished === true;
}

function holds(resource: Resource, { path, message, structural, incomplete }: ManifestProblem): boolean {
  if (isPlaceholder(valueAt(resource.manifest, path)) || isPlaceholder(message)) return false;
  // v1's resources mode never used the name in a base.
  if (path === 'metadata.name' && !resource.carrier && resource.composition && isInResourcesMode(resource.composition))
    return false;
  if (resource.patched?.some((field) => path.startsWith(field))) return false;
  // A later step may add to a base, and the values of a composed resource are judged as it is applied.
  if (resource.composition && (incomplete || resource.run)) return structural === true;
  return structural === true || !isUnfinished(resource);
}

/** A patch for kubectl has only what changes. Nobody leaves both the selector and the images out of a whole workload. */
function mayBePatch(resource: Resource, problems: readonly ManifestProblem[]): boolean {
  const { source } = resource.site();
  if (resource.manifest !== source.manifest || source.kustomized || source.origin.file === undefined) return false;
  const lacks = (field: RegExp) => problems.some(({ path }) => field.test(path));
  return (
    problems.every(({ message }) => message.startsWith('Required value')) &&
    (isNamedAsPatch(source) || (lacks(/^spec\.selector$/) && lacks(/\.(template|containers|image)$/)))
  );
}

/** text-changes-type reports these, with the fix. */
const isUnquoted = ({ path, message }: ManifestProblem) =>
  /^(metadata\.(labels|annotations)|data)\b|\.env\[\d+\]\.value$/.test(path) &&
  /^expected string, got (true|false|-?\d)/.test(message);

const ONLY_SERVER_SIDE = ' That is so with server-side apply, which Flux uses.';

/** Says so where some ways of applying a manifest let its problems through. */
function exceptionFor({ manifest, carrier, composition }: Resource, problems: readonly ManifestProblem[]): string {
  const isRepeated = ({ path, message }: ManifestProblem) =>
    message.startsWith('Duplicate value') && /ontainers\[\d+\]\.(env|ports)\[\d+\]$/.test(path);
  // kubectl apply drops a field that has no value.
  const isEmpty = ({ path, undeclared }: ManifestProblem) => undeclared && valueAt(manifest, path) === null;
  if (!composition && problems.every((one) => isRepeated(one) || isEmpty(one))) return ONLY_SERVER_SIDE;
  return carrier && problems.every(({ undeclared }) => undeclared)
    ? ' Without server-side apply, the provider drops the field instead.'
    : '';
}

function doubtAboutApply(inventory: Inventory, resource: Resource): string | undefined {
  const { source } = resource.site();
  const isKnown =
    !isWholeRepository(inventory) || isAppliedServerSide(source, syncOf(syncsOf(inventory.widest), source));
  return isKnown ? undefined : 'Nothing shows that it is applied in that way.';
}

function doubtAboutFork({ widest }: Inventory): string | undefined {
  const references = JSON.stringify([widest.packages.map(({ reference }) => reference), packageDependencies(widest)]);
  const fork = /provider-kubernetes-[\w-]+/.exec(references)?.[0];
  return fork && `The provider is ${fork}, which may take more.`;
}

/** Which of two CRDs for one kind is installed is not known, and defined-twice reports them. */
function kindsWithRivalCrds({ widest }: Inventory): Set<string> {
  const byKind = groupBy(widest.ofKind(crdKind), ({ manifest }) => definedKind(manifest));
  const rivals = [...byKind].filter(([, [first, ...others]]) =>
    others.some(({ manifest }) => !equal(manifest.spec, first?.manifest.spec)),
  );
  return new Set(rivals.map(([kind]) => kind));
}

export const manifestInvalid: StaticRule = {
  id: 'manifest-invalid',
  level: 'error',
  finds:
    "A manifest that the API server would refuse, by Kubernetes' own validation, by Crossplane's schemas, or by a CRD " +
    'among the inputs.',
  because: 'The sync fails long after the merge. For what an Object wraps, the reason is buried in its status.',
  fix: 'Correct the field.',

  *check({ inventory, resources, found = [] }) {
    const mistyped = new Set(found.filter(({ id }) => id === 'text-changes-type').map(({ source }) => source));
    // What refers to a ControllerConfig has to change with it.
    const hasControllerConfig = resources.some(({ manifest }) => manifest.kind === 'ControllerConfig');
    const ambiguous = kindsWithRivalCrds(inventory);
    for (const resource of resources.filter(({ manifest }) => !ambiguous.has(groupKind(manifest)))) {
      const { manifest, run, label } = resource;
      // The simulator has no schemas of Crossplane's kinds, and an Object may never get as far as its target.
      const isOfCrossplane = isProviderObject(manifest) || /^\w+\.crossplane\.io\//.test(manifest.apiVersion);
      const isJudged = !resource.carrier && (!isOfCrossplane || inventory.kinds.get(manifest) !== undefined);
      if (run && (isJudged || run.refusals.has(resource.key ?? ''))) continue;
      if (isForRenderOnly(manifest)) continue;
      if (!isApplied(inventory.kinds, manifest) || helmChartOf(resource.site().source)) continue;
      // An XRD and a Composition have rules of their own for their version and their unknown fields.
      const isDefinition = [xrdKind, compositionKind].includes(groupKind(manifest));
      const problems = manifestProblems(inventory.kinds, manifest).filter(
        (problem) =>
          holds(resource, problem) &&
          !(hasControllerConfig && problem.path === 'spec.controllerConfigRef') &&
          !(mistyped.has(resource.site().source) && isUnquoted(problem)) &&
          !(
            isUnquoted(problem) &&
            problem.path.startsWith('metadata.annotations') &&
            hasAnnotationsRewritten(resource)
          ) &&
          !(isDefinition && (problem.undeclared ?? problem.path === 'apiVersion')),
      );
      // Crossplane names what is composed, and the provider what an Object wraps.
      const isNamed =
        resource.composition ?? resource.carrier ?? manifest.metadata?.name ?? manifest.metadata?.generateName;
      if (!isNamed) problems.push({ path: 'metadata.name', message: 'Required value' });
      if (!problems[0]) continue;
      const reasons = listed(problems.map(({ path, message }) => `${path}: ${message}`));
      const isDoubtful = problems.every(({ doubtful }) => doubtful);
      const isShown = !resource.composition && !isDefinition && isOnlyShown(inventory, resource.site().source);
      const exception = exceptionFor(resource, problems);
      const problem: Problem = {
        at: resource.site(segments(problems[0].path)),
        message: `${label} would be refused: ${reasons}${reasons.endsWith('?') ? '' : '.'}${exception}`,
        dependsOnUse: isShown || !problems.some(({ path, undeclared }) => undeclared ?? path === 'apiVersion'),
        ...(isDoubtful && {
          level: 'warning',
          fix: 'Correct it, unless it is meant for another release, which may take it.',
        }),
      };
      yield doubted(
        problem,
        doubtAboutValues(manifest, problems),
        problem.dependsOnUse && doubtFromScripts(inventory, problem.at.source),
        resource.carrier !== undefined &&
          isOfCrossplane &&
          problems.every(({ path }) => /^(apiVersion|kind)$/.test(path)) &&
          'Its target may run another release of Crossplane.',
        doubtAboutCrd(inventory, manifest, resource.site().source),
        exception === ONLY_SERVER_SIDE && doubtAboutApply(inventory, resource),
        isProviderObject(manifest) && isDoubtful && doubtAboutFork(inventory),
        mayBePatch(resource, problems) && 'It may be a patch.',
      );
    }
  },
};
