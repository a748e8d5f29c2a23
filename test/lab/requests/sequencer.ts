import type { Dice } from '../../runner/dice';
import { composite, fieldsOf, some } from './parts';

const KEYS = ['network', 'subnet-a', 'subnet-b', 'cluster', 'guard'];
const PATTERNS = [...KEYS, 'subnet-.*', '^subnet', 'a$', 'network|cluster', 'absent'];
const CONDITIONS = [
  'observed.composite.resource.spec.stage == "prod"',
  'observed.composite.resource.spec.count > 2',
  '"cluster" in observed.resources',
  'size(desired.resources) > 3',
  'context.other == 1',
];

export function sequencerRequest(roll: Dice) {
  const { pick, chance } = roll;
  const namespace = pick([undefined, 'shop']);
  const resourceOf = (key: string) => ({
    apiVersion:
      key === 'guard'
        ? pick(['protection.crossplane.io/v1beta1', 'apiextensions.crossplane.io/v1beta1', 'example.org/v1'])
        : 'example.org/v1',
    kind: key === 'guard' ? pick(['Usage', 'ClusterUsage']) : 'Thing',
    metadata: { name: `${key}-${'x'.repeat(pick([1, 12, 40]))}`, namespace },
  });
  const resources = (percent: number, more: () => object) =>
    Object.fromEntries(
      KEYS.filter(() => chance(percent)).map((key) => [key, { resource: resourceOf(key), ...more() }]),
    );
  const rules = some(roll, 2, () => ({
    sequence: some(roll, 4, () => pick(PATTERNS)),
    ...fieldsOf(roll, { condition: CONDITIONS, deleteOnly: [true, false] }, 25),
  }));
  const options = {
    enableDeletionSequencing: [true],
    replayDeletion: [true, false],
    resetCompositeReadiness: [true],
    usageVersion: ['v1', 'v2'],
  };
  return {
    input: { apiVersion: 'sequencer.fn.crossplane.io/v1beta1', kind: 'Input', rules, ...fieldsOf(roll, options, 50) },
    observed: { composite, resources: resources(50, () => ({})) },
    desired: {
      composite,
      resources: resources(85, () => fieldsOf(roll, { ready: ['READY_TRUE', 'READY_TRUE', 'READY_FALSE'] })),
    },
    context: { other: 1 },
  };
}
