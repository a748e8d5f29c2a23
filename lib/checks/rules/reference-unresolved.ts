import { xrdKind } from '../../kubernetes/crossplane-kinds';
import { groupKind, groupOf, type KubeObject, type TypeName } from '../../kubernetes/manifest';
import { intendedBy } from '../../kubernetes/spelling';
import { doubted } from '../doubts';
import { listAt, mapAt, textAt } from '../fields';
import { type Inventory, nameOf, type XrdEntry } from '../inventory';
import { danglingProviderConfigs } from '../provider-config-references';
import { isPlaceholder } from '../placeholders';
import { doubtAboutPackages, isExample, mustDefine, pulledPackages } from '../references';
import { isRecord } from '../resources';
import { listed, type Problem, type StaticRule } from '../rule';
import { defining, doubtFromUnread } from '../unread-files';
import { isLoose } from '../variants';

function choicesFor(inventory: Inventory, type: TypeName): string {
  const names = inventory.compositionsOf(type).map(({ name }) => name);
  return names.length > 0 ? `The compositions for ${type.kind} are ${listed(names)}.` : `None is for ${type.kind}.`;
}

function* xrdReferences(inventory: Inventory, { source, type, definition }: XrdEntry): Generator<Problem> {
  for (const field of ['defaultCompositionRef', 'enforcedCompositionRef'] as const) {
    const name = definition.spec[field]?.name;
    if (!name || isPlaceholder(name) || inventory.compositionsOf(type).some((one) => one.name === name)) continue;
    const message = `Its ${field} names ${name}, and there is no such composition for ${type.kind}. ${choicesFor(inventory, type)}`;
    const doubt = doubtFromUnread(inventory, defining('Composition', name));
    yield doubted({ at: { source, path: ['spec', field, 'name'] }, message }, doubt);
  }
}

function* xrReferences(inventory: Inventory, { type, definition }: XrdEntry): Generator<Problem> {
  const { enforcedCompositionRef, defaultCompositionRef } = definition.spec;
  for (const source of enforcedCompositionRef ? [] : inventory.xrsOf(type)) {
    if (isRecord(source) || inventory.compositionsFor(source).length > 0) continue;
    const { compositionRef, compositionSelector } = definition.machineryOf(source.manifest as KubeObject);
    // An XR whose choice is malformed is refused, which is reported.
    if (compositionRef && textAt(compositionRef, 'name') === undefined) continue;
    // A default that is missing is reported on the XRD.
    if (isPlaceholder(compositionRef?.name) || (!compositionRef && !compositionSelector && defaultCompositionRef))
      continue;
    const [field, cause] = compositionRef
      ? ['compositionRef', `there is none named ${compositionRef.name}`]
      : compositionSelector
        ? ['compositionSelector', `none has the labels ${JSON.stringify(mapAt(compositionSelector, 'matchLabels'))}`]
        : ['', 'the inputs have none that fits'];
    const problem = {
      at: { source, path: (definition.legacy ? ['spec', field] : ['spec', 'crossplane', field]).filter(Boolean) },
      message: `It can never get a composition: ${cause}. ${choicesFor(inventory, type)}`,
    };
    yield doubted(problem, doubtFromUnread(inventory, defining('Composition', type.kind, compositionRef?.name ?? '')));
  }
}

function* compositeTypes(inventory: Inventory): Generator<Problem> {
  const { xrds, compositions } = inventory;
  // An XRD that cannot be read has a finding of its own, and may be the one that is meant.
  if (xrds.length < inventory.ofKind(xrdKind).length || !mustDefine(inventory, xrds.length > 0)) return;
  for (const { source, type } of compositions.filter((one) => !one.xrd && one.type.kind && one.type.apiVersion)) {
    const defined = xrds.map((xrd) => groupKind(xrd.type));
    const intended = intendedBy(groupKind(type), defined);
    const problem = {
      at: { source, path: ['spec', 'compositeTypeRef'] },
      message: `It is for ${groupKind(type)}, which no XRD defines.`,
      fix: intended && `Spell it ${intended}.`,
    };
    const isRelated = xrds.some(
      (xrd) => xrd.type.kind === type.kind || groupOf(xrd.type.apiVersion) === groupOf(type.apiVersion),
    );
    yield doubted(
      problem,
      doubtFromUnread(inventory, defining('CompositeResourceDefinition', type.kind)),
      !intended &&
        !isRelated &&
        isLoose(inventory, source) &&
        'It may be for an API that is defined elsewhere, or only be rendered.',
    );
  }
}

function* runtimeConfigs(inventory: Inventory): Generator<Problem> {
  if (!mustDefine(inventory, inventory.runtimeConfigs.length > 0)) return;
  for (const { source, runtimeConfigName: name, runtimeConfig } of pulledPackages(inventory)) {
    // Crossplane creates the one named default.
    if (runtimeConfig || name === 'default' || isPlaceholder(name)) continue;
    const message = `It uses the DeploymentRuntimeConfig ${name}, which the inputs do not define, so it never starts.`;
    const doubt = doubtFromUnread(inventory, defining('DeploymentRuntimeConfig', name));
    yield doubted({ at: { source, path: ['spec', 'runtimeConfigRef', 'name'] }, message }, doubt);
  }
}

/** Secrets are often made by hand, so one that is absent is a fault only where another has nearly its name. */
function* stepCredentials(inventory: Inventory): Generator<Problem> {
  const secrets = inventory.ofKind('Secret').map(nameOf);
  const reported = new Set(secrets);
  for (const { source, steps } of inventory.compositions) {
    const paths = steps.flatMap(({ path }) =>
      listAt(source.manifest, [...path, 'credentials']).map((_, index) => [
        ...path,
        'credentials',
        index,
        'secretRef',
        'name',
      ]),
    );
    for (const path of paths) {
      const name = textAt(source.manifest, path);
      if (name === undefined || reported.has(name)) continue;
      reported.add(name);
      const intended = intendedBy(name, secrets);
      const message = `A step takes its credentials from the Secret ${name}, which the inputs do not define.`;
      yield doubted(
        {
          at: { source, path },
          message,
          fix: intended && `Spell it ${intended}.`,
          level: intended ? 'error' : 'warning',
        },
        intended === undefined && 'Its values were made up.',
      );
    }
  }
}

export const referenceUnresolved: StaticRule = {
  id: 'reference-unresolved',
  level: 'error',
  finds:
    'A composition, an XRD, a runtime config or a provider config that is referred to and not defined, though the ' +
    "inputs define others of its kind or install Crossplane. Also the Secret of a step's credentials.",
  because: 'The manifest is accepted, and then waits for good for what it names.',
  fix: 'Correct the name, or add what it names to the paths that are checked.',
  dependsOnUse: true,

  *check(scope) {
    const inventory = scope.inventory.widest;
    const xrds = mustDefine(inventory, inventory.compositions.length > 0) ? inventory.xrds : [];
    const mayBePackaged = [
      ...xrds.flatMap((xrd) => [...xrdReferences(inventory, xrd), ...xrReferences(inventory, xrd)]),
      ...compositeTypes(inventory),
    ];
    const packaged = doubtAboutPackages(inventory);
    const isShown = ({ at: { source } }: Problem) =>
      source.manifest.kind === 'Composition' && isExample(inventory, source);
    const problems: Problem[] = [
      ...mayBePackaged.map((problem) =>
        doubted(
          problem,
          packaged,
          isShown(problem) && "An example may be meant for Crossplane's CLI, which needs no XRD.",
        ),
      ),
      ...runtimeConfigs(inventory),
      ...stepCredentials(inventory),
      ...danglingProviderConfigs(scope),
    ];
    for (const problem of problems) {
      // A patch that was not built may set the name.
      const mayBePatched = problem.at.source.kustomized?.unfinished && problem.level !== 'unchecked';
      yield mayBePatched ? { ...problem, level: 'warning', undoubted: problem } : problem;
    }
  },
};
