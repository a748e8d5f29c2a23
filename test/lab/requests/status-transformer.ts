import type { Dice } from '../../runner/dice';
import { composite, fieldsOf, some } from './parts';

const TYPES = ['Ready', 'Synced'];
const STATUSES = ['True', 'False', 'False', 'Unknown'];
const MATCH_TYPES = [
  'AnyResourceMatchesAnyCondition',
  'AnyResourceMatchesAllConditions',
  'AllResourcesMatchAnyCondition',
  'AllResourcesMatchAllConditions',
];
const TARGETS = ['Composite', 'CompositeAndClaim'];
const MESSAGES = ['fixed', 'it says {{ .Error }}', '{{ .Error | printf "%q" }}', '{{ .Absent }}', '{{ .Error'];

// The real function goes through the resources in no fixed order, so each has the same message, and a matcher one pattern.
const statusOf = ({ pick, chance }: Dice) => ({
  conditions: TYPES.filter(() => chance(85)).map((type) => ({
    type,
    status: pick(STATUSES),
    reason: pick(['Creating', 'ReconcileError']),
    message: 'create failed: no quota',
  })),
});

function matcher(roll: Dice) {
  const { pick } = roll;
  const message = fieldsOf(roll, { message: ['failed: (?P<Error>.+)', '(no) quota', '^absent'] }, 50);
  const condition = () => ({
    type: pick(TYPES),
    ...message,
    ...fieldsOf(roll, { status: STATUSES, reason: ['ReconcileError'] }, 35),
  });
  return {
    resources: some(roll, 2, () => ({ name: pick(['bucket', 'role-.*', '^role-a$', '.*', 'extra-resource.found']) })),
    conditions: [condition(), ...some(roll, 1, condition)],
    ...fieldsOf(roll, { type: MATCH_TYPES }),
    ...fieldsOf(roll, { includeCompositeAsResource: [true], includeExtraResources: [true] }, 30),
  };
}

export function statusRequest(roll: Dice) {
  const { pick, chance } = roll;
  const setCondition = () => ({
    condition: {
      type: pick(['StorageReady', 'AccessReady']),
      status: pick(STATUSES),
      reason: 'Seen',
      ...fieldsOf(roll, { message: MESSAGES }),
    },
    ...fieldsOf(roll, { target: TARGETS, force: [true, false] }, 50),
  });
  const createEvent = () => ({
    event: { message: pick(MESSAGES), ...fieldsOf(roll, { type: ['Normal', 'Warning'], reason: ['Seen'] }, 60) },
    ...fieldsOf(roll, { target: TARGETS }, 50),
  });
  const statusConditionHooks = some(roll, 3, () => ({
    matchers: some(roll, 2, () => matcher(roll)),
    setConditions: some(roll, 2, setCondition),
    createEvents: some(roll, 1, createEvent),
  }));
  const thing = (name: string) => ({
    apiVersion: 'example.org/v1',
    kind: 'Thing',
    metadata: { name },
    status: statusOf(roll),
  });
  const keys = ['bucket', 'role-a', 'role-b'].filter(() => chance(80));
  return {
    input: {
      apiVersion: 'function-status-transformer.fn.crossplane.io/v1beta1',
      kind: 'StatusTransformation',
      statusConditionHooks,
    },
    observed: {
      composite: { resource: { ...composite.resource, status: statusOf(roll) } },
      resources: Object.fromEntries(keys.map((key) => [key, { resource: thing(key) }])),
    },
    context: fieldsOf(roll, { 'apiextensions.crossplane.io/extra-resources': [{ found: [thing('extra')] }] }, 60),
  };
}
