import type { Synthesised } from '../crossplane/plane-output';
import {
  activationPolicyKind,
  compositionKind,
  definedKind,
  isProviderConfig,
  xrdKind,
} from '../kubernetes/crossplane-kinds';
import { at } from '../kubernetes/fields';
import { groupKind, type ObjectManifest } from '../kubernetes/manifest';
import { type Health, healthOf } from './health';
import { referenceKey, referencesOf } from './references';

/** In the order in which they are applied. Each can be dry-run once those before it are healthy. */
export const STAGES = ['core', 'packages', 'definitions', 'compositions', 'resources', 'smoke-test'] as const;
export type StageName = (typeof STAGES)[number];

/** The `app.kubernetes.io/name` of a smoke test's objects. */
export const SMOKE_TEST = 'crossplane-smoke-test';

export interface Staged {
  readonly manifest: ObjectManifest;
  /** Removing it would delete what it made, or strand something that stays. */
  readonly protect: boolean;
  readonly health?: Health;
}

export interface Stage {
  readonly name: StageName;
  /** From 1. */
  readonly number: number;
  /** Relative to the plane's folder. */
  readonly folder: string;
  readonly objects: readonly Staged[];
}

const BY_KIND = new Map<string, StageName>([
  ['Namespace', 'core'],
  ['CustomResourceDefinition.apiextensions.k8s.io', 'core'],
  ['ClusterRole.rbac.authorization.k8s.io', 'packages'],
  ['ClusterRoleBinding.rbac.authorization.k8s.io', 'packages'],
  [activationPolicyKind, 'packages'],
  [xrdKind, 'definitions'],
  ['EnvironmentConfig.apiextensions.crossplane.io', 'definitions'],
  [compositionKind, 'compositions'],
]);

const PROTECTED = new Set([xrdKind, 'Provider.pkg.crossplane.io', 'Configuration.pkg.crossplane.io']);

function installsCrossplane(manifest: ObjectManifest): boolean {
  return (at(manifest, 'spec.chart.spec.chart') ?? at(manifest, 'spec.source.chart')) === 'crossplane';
}

function stageByKind(manifest: ObjectManifest): StageName {
  if (manifest.metadata.labels?.['app.kubernetes.io/name'] === SMOKE_TEST) return 'smoke-test';
  if (installsCrossplane(manifest)) return 'core';
  if (manifest.apiVersion.startsWith('pkg.crossplane.io/')) return 'packages';
  if (isProviderConfig(manifest)) return 'definitions';
  return BY_KIND.get(groupKind(manifest)) ?? 'resources';
}

/** Sorts objects into stages by kind, then brings forward whatever an earlier stage refers to. */
export function toStages(
  objects: readonly Synthesised[],
  crossplaneNamespace: string,
  placed: (object: Synthesised) => StageName | undefined,
): Stage[] {
  const composites = new Set(
    objects.filter((o) => groupKind(o.manifest) === xrdKind).map((o) => definedKind(o.manifest)),
  );
  const entries = objects.map((object) => {
    const { manifest } = object;
    return {
      manifest,
      key: referenceKey(manifest.kind, manifest.metadata.namespace, manifest.metadata.name),
      index: STAGES.indexOf(placed(object) ?? stageByKind(manifest)),
      protect: PROTECTED.has(groupKind(manifest)) || installsCrossplane(manifest),
      health: healthOf(manifest, composites),
    };
  });

  // A reference names no API group, so it may fit several objects, such as two clouds' configs.
  const byKey = new Map<string, typeof entries>();
  for (const entry of entries) byKey.set(entry.key, [...(byKey.get(entry.key) ?? []), entry]);
  const pending = entries.filter(({ index }) => index < STAGES.indexOf('resources'));
  for (const holder of pending) {
    for (const needed of referencesOf(holder.manifest, crossplaneNamespace).flatMap((key) => byKey.get(key) ?? [])) {
      if (needed.index <= holder.index && (needed.protect || !holder.protect)) continue;
      needed.index = Math.min(needed.index, holder.index);
      needed.protect ||= holder.protect;
      pending.push(needed);
    }
  }

  const order = (entry: (typeof entries)[number]) => `${entry.key} ${entry.manifest.apiVersion}`;
  entries.sort((a, b) => (order(a) < order(b) ? -1 : 1));
  return STAGES.map((name, index) => ({
    name,
    number: index + 1,
    folder: `control-plane/${index + 1}-${name}`,
    objects: entries.filter((entry) => entry.index === index),
  }));
}

export function isSmokeJob({ manifest }: Staged, stage: Stage): boolean {
  return stage.name === 'smoke-test' && manifest.kind === 'Job';
}
