import { compositionKind, xrdKind } from '../../kubernetes/crossplane-kinds';
import { changedFields, leavesOf } from '../../kubernetes/field-path';
import { groupKind, type Manifest } from '../../kubernetes/manifest';
import { equal } from '../../kubernetes/values';
import { at, mapAt, textAt } from '../fields';
import { type CompositionEntry, nameOf, type StepEntry } from '../inventory';
import { codeOf } from '../step-files';
import { foreignStep } from '../trials/platform-for';
import { breaking, UNKNOWN } from './edits/edit';
import type { Draft } from './result';
import { pathOf, type Revised, type Sides } from './sides';

// Where a pipeline could not be run, its result is known to stay the same only while everything that goes into it does.

const ENVIRONMENT = 'EnvironmentConfig.apiextensions.crossplane.io';
const SETTINGS = ['ConfigMap', 'Secret', ENVIRONMENT];

/** Whether all that a step does is written in its input, so that it reads nothing which that does not mention. */
function isInline({ runs, template, input }: StepEntry): boolean {
  if (runs === 'function-kcl') return !/^(oci|git|https?):|^\.{0,2}\//.test(textAt(input, 'spec.source') ?? '');
  return (
    template !== undefined ||
    /^function-(auto-ready|environment-configs|extra-resources|patch-and-transform)$/.test(runs)
  );
}

/** What a pipeline can be seen to read. */
class Reads {
  private readonly text: string;
  private readonly words: ReadonlySet<string>;
  private readonly isOpaque: boolean;

  constructor(
    sides: Sides,
    private readonly composition: CompositionEntry,
    xr?: Manifest,
  ) {
    const configs = sides
      .definitionsOf(composition)
      .filter(({ manifest }) => manifest.kind === 'DeploymentRuntimeConfig');
    const specs = [composition.source, ...configs].map(({ manifest }) => manifest.spec);
    this.text = JSON.stringify([specs, xr?.spec]).replaceAll('\\n', ' ');
    this.words = new Set([...(this.text.match(/[\w.-]+/g) ?? []), ...(this.text.match(/\w+/g) ?? [])]);
    this.isOpaque = !composition.steps.every(isInline);
  }

  /** Whether it may read an object, by its name or by looking for its kind. */
  mayFetch(manifest: Manifest): boolean {
    const kind = groupKind(manifest);
    if (this.words.has(manifest.metadata?.name ?? '') && SETTINGS.includes(kind)) return true;
    if (kind === ENVIRONMENT) {
      const selects = ({ runs, input }: StepEntry) =>
        runs === 'function-environment-configs' && JSON.stringify(input).includes('"Selector"');
      if (this.isOpaque || this.composition.steps.some(selects)) return true;
    }
    return this.words.has(manifest.kind) && /(extra|required)[-_]?resources/i.test(this.text);
  }

  /** Whether a change to an object that it has is one that it could notice. */
  notices(old: Manifest | undefined, now: Manifest | undefined, isXr = false): boolean {
    const seen = (manifest: Manifest | undefined) => {
      const notes = (['labels', 'annotations'] as const).map((field) => {
        const readsAll = this.isOpaque || (isXr && new RegExp(`[.[]\\W{0,2}${field}\\b`).test(this.text));
        const entries = Object.entries(mapAt(manifest, ['metadata', field]));
        return Object.fromEntries(entries.filter(([key]) => readsAll || this.text.includes(key)));
      });
      return manifest && { ...manifest, metadata: notes };
    };
    return !equal(seen(old), seen(now));
  }
}

/** The part of a definition or a package that can affect what a pipeline returns. */
function relevantPartOf({ manifest }: { manifest: Manifest }): unknown {
  const kind = groupKind(manifest);
  if (kind === compositionKind || kind === 'Function.pkg.crossplane.io') return manifest.spec;
  if (kind === 'ConfigMap') return at(manifest, 'data');
  if (kind !== xrdKind) return undefined;
  return leavesOf(at(manifest, 'spec.versions')).filter(
    ([path]) => path.includes('default') || path[1] === 'referenceable',
  );
}

/**
 * The first input of a pipeline that differs between the sides, in words.
 *
 * @param xr - The XR on each side that has it.
 */
export function changedInput(
  sides: Sides,
  old: CompositionEntry,
  now: CompositionEntry | undefined,
  xr: { readonly old?: Manifest; readonly now?: Manifest } = {},
): string | undefined {
  if (now?.name !== old.name) return 'the composition';
  const reads = new Reads(sides, now, xr.now);
  if (reads.notices(xr.old, xr.now, true)) return 'the XR';
  const definitions = new Set([old, now].flatMap((composition) => sides.definitionsOf(composition)));
  const runtimeConfigs = sides.after.packages
    .filter(({ kind, source }) => kind === 'Function' && definitions.has(source))
    .map(({ runtimeConfig }) => runtimeConfig);
  const isInput = ({ old: before, now: after, manifest }: Revised) => {
    if (after && runtimeConfigs.includes(after)) return !equal(before?.manifest.spec, manifest.spec);
    if ([before, after].some((source) => source && definitions.has(source))) {
      return !equal(before && relevantPartOf(before), after && relevantPartOf(after));
    }
    return reads.mayFetch(manifest) && reads.notices(before?.manifest, after?.manifest);
  };
  const input = sides.revised.find(isInput);
  if (input) return pathOf(input.manifest).replace('/', ' ');
  return equal(codeOf(old), codeOf(now)) ? undefined : 'the files that its steps read';
}

/** The edited EnvironmentConfigs that no XR or sample has read, and that some other XR may select. */
export function* unreadEnvironments(sides: Sides): Generator<Draft> {
  for (const { old, now, manifest } of sides.revised) {
    if (!old || !now || groupKind(manifest) !== ENVIRONMENT) continue;
    if (sides.progress.read.has(sides.before.identityOf(old.manifest))) continue;
    const fields = changedFields(old.manifest.data, manifest.data, 'data').filter(({ before }) => before !== undefined);
    // A pipeline that was not run is reported as such.
    const reader = sides.after.compositions.find(
      (one) => fields.length > 0 && !foreignStep(one, sides.functions) && new Reads(sides, one).mayFetch(manifest),
    );
    if (!reader) continue;
    yield {
      ...breaking(
        UNKNOWN,
        `The composition ${reader.name} may read it, but none of the XRs that were run did. Add an XR that selects it to both sides.`,
      ),
      at: [sides.nameOf(manifest)],
      subject: `EnvironmentConfig ${nameOf(now)}`,
      fields,
      origin: now.origin,
    };
  }
}
