import { definedKind, isManagedResource, isProviderConfig, xrdKind } from '../../kubernetes/crossplane-kinds';
import { segments, valueAt } from '../../kubernetes/field-path';
import { crdKind } from '../../kubernetes/kinds';
import { groupKind, groupOf } from '../../kubernetes/manifest';
import { admit } from '../../schema/admission';
import { intendedBy } from '../../kubernetes/spelling';
import type { LoadedManifest } from '../../manifests/origin';
import { isUnder } from '../clashes';
import { helmChartOf } from '../delivery';
import { doubted, hasRivalXrds } from '../doubts';
import { textAt } from '../fields';
import type { Inventory } from '../inventory';
import { doubtAboutValues, hasBlank, isPlaceholder } from '../placeholders';
import { doubtAboutPackages, isExample } from '../references';
import { isRecord } from '../resources';
import { listed, type Problem, type Rule, type Scope } from '../rule';
import { defining, doubtFromScripts, doubtFromUnread } from '../unread-files';
import { areSteps, isLoose, isRenderedAlone, isWholeRepository } from '../variants';

/** A kind of another group may be defined somewhere else, though it differs from one of ours by a letter. */
function* undefinedKinds({ inventory: { widest: inventory }, resources }: Scope): Generator<Problem> {
  const types = inventory.ofKind(xrdKind).flatMap(({ manifest }) =>
    ['names', 'claimNames'].flatMap((names) => {
      const kind = textAt(manifest, ['spec', names, 'kind']);
      return kind === undefined ? [] : { apiVersion: `${textAt(manifest, 'spec.group') ?? ''}/`, kind };
    }),
  );
  const defined = types.map(groupKind);
  // A CRD that cannot be used has a finding of its own.
  const reported = new Set(inventory.ofKind(crdKind).map(({ manifest }) => definedKind(manifest)));
  const groups = new Set(types.map(({ apiVersion }) => groupOf(apiVersion)));
  // An XRD too damaged to name its kind has a finding of its own.
  if (types.length === 0 || inventory.xrds.length < inventory.ofKind(xrdKind).length) return;
  for (const resource of resources.filter(({ manifest, carrier }) => !carrier && !inventory.kinds.get(manifest))) {
    const kind = groupKind(resource.manifest);
    if (defined.includes(kind) || reported.has(kind)) continue;
    // An XRD may be in a provider's group.
    if (isManagedResource(resource.manifest) || isProviderConfig(resource.manifest)) continue;
    // One missing XRD is one mistake.
    reported.add(kind);
    const isOurs = groups.has(groupOf(resource.manifest.apiVersion));
    const intended = intendedBy(kind, defined);
    if (intended === undefined && !isOurs) continue;
    const problem: Problem = {
      at: resource.site(['kind']),
      message: `No XRD among the inputs defines ${kind}.`,
      fix: intended
        ? `Spell it ${intended}.`
        : 'Add its XRD or CRD to the paths that are checked, or correct the kind.',
      level: isOurs ? 'error' : 'warning',
      dependsOnUse: true,
    };
    yield doubted(
      problem,
      doubtFromUnread(inventory, defining('CompositeResourceDefinition', resource.manifest.kind)),
      doubtFromScripts(inventory, problem.at.source),
      intended === undefined && doubtAboutPackages(inventory),
      intended === undefined &&
        (isExample(inventory, problem.at.source) ||
          isLoose(inventory, problem.at.source) ||
          (resource.composition !== undefined && isWholeRepository(inventory))) &&
        'It may be of an API that is defined elsewhere, or be no manifest for a cluster.',
    );
  }
}

function isInOwnFolder({ surroundings: { reader, folder = '' } }: Inventory, source: LoadedManifest): boolean {
  return isUnder(reader?.placeOf(source.kustomized?.by[0] ?? reader.pathOf(source) ?? '') ?? '', folder);
}

export const xrRefused: Rule = {
  id: 'xr-refused',
  level: 'error',
  finds: 'An XR that its XRD does not admit, that has fields which the XRD lacks, or whose kind no XRD defines.',
  because: 'The API server refuses it, or drops the unknown fields, long after the merge.',
  fix: 'Correct the XR, or declare the fields in the XRD.',

  *check(scope) {
    const { inventory } = scope;
    yield* undefinedKinds(scope);
    for (const { type, source: xrd } of new Set(inventory.xrds.map((xrd) => inventory.xrdOf(xrd.type) ?? xrd))) {
      // Which of two XRDs for one kind would judge the XR is not known, and the clash is reported.
      if (hasRivalXrds(inventory, type)) continue;
      const mayHaveOther = hasRivalXrds(inventory.widest, type);
      for (const source of inventory.xrsOf(type).filter((one) => !isRecord(one))) {
        if (mayHaveOther && !isInOwnFolder(inventory, source)) continue;
        const { status: _status, ...xr } = (source.claim ?? source).manifest;
        const { schemas } = inventory.kinds.get(xr) ?? {};
        const schema = schemas?.get(xr.apiVersion);
        const doubt = () =>
          (areSteps(inventory, source, xrd) || isRenderedAlone(inventory, source, xrd)) &&
          'It may be meant for another XRD.';
        if (!schema) {
          const fix = `Use ${[...(schemas?.keys() ?? [])].join(' or ')}.`;
          const message = `Its XRD does not serve ${xr.apiVersion}.`;
          yield doubted({ at: { source, path: ['apiVersion'] }, message, fix }, doubt());
          continue;
        }
        const { object, pruned, problems } = admit(schema, xr);
        // Crossplane writes a claimRef. One that is written by hand is there for a local render to read.
        const certain = problems.filter(
          ({ path }) => !isPlaceholder(valueAt(object, path)) && !path.startsWith('spec.claimRef'),
        );
        const faults = [...pruned.map((path) => ({ path, message: 'not declared in the XRD' })), ...certain];
        const blank = problems.find(({ path }) => hasBlank(textAt(object, segments(path)) ?? ''));
        if (!faults[0] && blank) {
          const message = `Its XRD does not admit it, so it was not rendered: ${blank.path}: ${blank.message}.`;
          yield doubted({ at: { source, path: segments(blank.path) }, message }, 'The value may be a placeholder.');
        }
        if (!faults[0]) continue;
        const message = `Its XRD does not admit it: ${listed(faults.map((one) => `${one.path}: ${one.message}`))}.`;
        yield doubted(
          { at: { source, path: segments(faults[0].path) }, message, dependsOnUse: pruned.length === 0 },
          doubt(),
          doubtAboutValues(xr, faults),
          pruned.length === 0 && doubtFromScripts(inventory, source),
          pruned.length === 0 && helmChartOf(source) !== undefined && 'A release of its chart may have other values.',
        );
      }
    }
  },
};
