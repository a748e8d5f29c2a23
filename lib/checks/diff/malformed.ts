// Manifests that a cluster would refuse, and that cannot be compared.
import { compositionKind, xrdKind } from '../../kubernetes/crossplane-kinds';
import { segments } from '../../kubernetes/field-path';
import { groupKind, type KubeObject } from '../../kubernetes/manifest';
import { equal } from '../../kubernetes/values';
import { InputError } from '../../manifests/input-error';
import { describeOrigin, type LoadedManifest, type Reading } from '../../manifests/load';
import { compositionFault } from '../../simulator/definition-faults';
import { shapeOf } from '../../simulator/known-shapes';
import { conform } from '../../simulator/shapes';
import { unusableXrd } from '../definitions';
import type { UncheckedInput } from './kustomizations';

const shapeFaults = new WeakMap<LoadedManifest, string | undefined>();

function shapeFault(source: LoadedManifest): string | undefined {
  if (!shapeFaults.has(source)) shapeFaults.set(source, findShapeFault(source));
  return shapeFaults.get(source);
}

/** A field that the comparison reads is of the wrong type, or the name is missing. */
function findShapeFault({ manifest }: LoadedManifest): string | undefined {
  const faults: string[] = [];
  conform(manifest, shapeOf(manifest as KubeObject), '', faults);
  const { name, generateName } = manifest.metadata ?? { name: '' };
  if ((name ?? generateName) === undefined && 'spec' in manifest) return 'metadata.name: Required value';
  return faults.find((fault) => !fault.endsWith(': Required value'));
}

/** A malformed manifest never reaches a cluster, so it is left out. */
export function withoutMalformed(reading: Reading): Reading {
  return { ...reading, sources: reading.sources.filter((source) => shapeFault(source) === undefined) };
}

function refusalOf(source: LoadedManifest): string | undefined {
  const { manifest } = source;
  const shape = shapeFault(source);
  if (shape !== undefined) {
    return `${describeOrigin(source, segments(shape.split(': ')[0] ?? ''))}: this ${manifest.kind} would be refused: ${shape}.`;
  }
  if (manifest.metadata === undefined) return undefined;
  if (groupKind(manifest) === xrdKind) {
    const [fault] = unusableXrd(manifest);
    return fault && `${describeOrigin(source, fault.path)}: ${fault.message}`;
  }
  const fault = groupKind(manifest) === compositionKind ? compositionFault(manifest as KubeObject) : undefined;
  return fault && `${describeOrigin(source)}: ${fault.message}.`;
}

/** Names those that are the same on both sides. Throws at any other, so that it cannot pass for one that was removed. */
export function refusedManifests(before: Reading, after: Reading): UncheckedInput[] {
  return after.sources.flatMap((source) => {
    const refusal = refusalOf(source);
    if (refusal === undefined) return [];
    if (!before.sources.some(({ manifest }) => equal(manifest, source.manifest))) throw new InputError(refusal);
    const { kind, metadata } = source.manifest;
    const message = `It is unchanged, and cannot be compared. ${refusal}`;
    return { kind, name: metadata?.name ?? '(unnamed)', message, blocking: false };
  });
}
