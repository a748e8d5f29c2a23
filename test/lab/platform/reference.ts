import { join } from 'node:path';
import { readManifests, type Resource } from '../../cluster/servers';
import type { LabOptions, Placement, Subject } from '../rig';

const read = (path: string) => readManifests(join(__dirname, '../../../dist', path));
const stages = (...names: string[]) => names.flatMap((name) => read(`control-plane/${name}`));

export const GROUP = 'platform.example.org';
export const PLACEMENTS = ['local', 'remote'] as const;

/** The reference platform as dist/ has it, without its XRs, and with the core flags of its Helm release. */
export function referenceLab(): Required<LabOptions> {
  const release = stages('1-core').find(({ kind }) => kind === 'HelmRelease') as Resource;
  return {
    platform: stages('2-packages', '3-definitions', '4-compositions'),
    targetAccess: read('targets/workload-target'),
    coreArgs: release.spec.values.args,
  };
}

/** The XRs and the Object that the reference platform ships. */
export const referenceResources = () => stages('5-resources');

export function ours(placement: Placement, group = GROUP, prefix = ''): Subject {
  return {
    apiVersion: `${group}/v1alpha1`,
    placement,
    compositions: { Workload: `${prefix}workload-${placement}`, DataService: `${prefix}dataservice-${placement}` },
    wiring: (name) => ({ dataServiceRef: name }),
  };
}

const UNGUARDED = 'unguarded.example.org';

/** Our own Workload in another group, less the rule on its status that refuses a Ready for a spec not yet rendered. */
export function unguardedApis(): Resource[] {
  const text = JSON.stringify(stages('3-definitions', '4-compositions')).replaceAll(GROUP, UNGUARDED);
  const apis = (JSON.parse(text) as Resource[]).filter(({ kind }) => kind.startsWith('Composit'));
  for (const { kind, metadata, spec } of apis) {
    if (kind === 'Composition') metadata.name = `unguarded-${metadata.name}`;
    else delete spec.versions[0].schema.openAPIV3Schema.properties.status['x-kubernetes-validations'];
  }
  return apis;
}

export const unguarded = (placement: Placement) => ours(placement, UNGUARDED, 'unguarded-');
