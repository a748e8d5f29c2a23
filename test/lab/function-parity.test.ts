// The simulator's small functions against the real ones, on generated requests.
import { autoReady } from '../../lib/simulator/functions/auto-ready';
import { ENVIRONMENT_KEY, environmentConfigs } from '../../lib/simulator/functions/environment-configs';
import { extraResources } from '../../lib/simulator/functions/extra-resources';
import { grpcFunction } from '../../lib/simulator/functions/grpc';
import { type Dice, dice } from '../runner/dice';
import { startFunction } from './real-function';

const REQUESTS = 3000;

const composite = {
  resource: {
    apiVersion: 'example.org/v1',
    kind: 'App',
    metadata: { name: 'shop' },
    spec: { stage: 'prod', count: 2 },
  },
};

const some = <T>({ below }: Dice, most: number, make: (index: number) => T) =>
  Array.from({ length: below(most + 1) }, (_, index) => make(index));

/** Some of the fields, each with one of its values. */
const fieldsOf = ({ pick, chance }: Dice, options: Record<string, unknown[]>, percent = 80) =>
  Object.fromEntries(
    Object.entries(options).flatMap(([field, values]) => (chance(percent) ? [[field, pick(values)]] : [])),
  );

const KINDS = [
  ...['ConfigMap', 'Secret', 'ServiceAccount', 'Namespace', 'Service', 'PersistentVolumeClaim', 'Pod'].map(
    (kind) => `v1 ${kind}`,
  ),
  ...['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet'].map((kind) => `apps/v1 ${kind}`),
  ...['batch/v1 Job', 'batch/v1 CronJob', 'networking.k8s.io/v1 Ingress', 'example.org/v1 Bucket'],
  ...['autoscaling/v2 HorizontalPodAutoscaler', 'autoscaling/v1 HorizontalPodAutoscaler'],
];
const COUNTS = [
  ...['replicas', 'updatedReplicas', 'availableReplicas', 'readyReplicas', 'currentReplicas', 'observedGeneration'],
  ...['desiredNumberScheduled', 'numberReady', 'updatedNumberScheduled', 'numberAvailable'],
];
const CONDITIONS = [
  ...['Ready', 'Available', 'ReplicaFailure', 'Complete', 'Failed', 'Suspended', 'AbleToScale', 'ScalingActive'],
  ...['ScalingLimited', 'FailedGetScale', 'FailedUpdateScale', 'FailedGetResourceMetric', 'InvalidSelector'],
];
const TIMES = ['2024-01-01T00:00:00Z', '2024-01-02T00:00:00Z'];

function readinessRequest(roll: Dice) {
  const { pick, chance } = roll;
  const [apiVersion, kind] = pick(KINDS).split(' ');
  const status = {
    ...fieldsOf(roll, Object.fromEntries(COUNTS.map((count) => [count, [1, 1, 1, 1, 1, 0, 2]])), 90),
    ...fieldsOf(roll, {
      phase: ['Bound', 'Pending', 'Running', 'Succeeded', 'Failed'],
      loadBalancer: [{}, { ingress: [] }, { ingress: [{ ip: '192.0.2.1' }] }],
      currentRevision: ['a', 'a', 'b'],
      updateRevision: ['a'],
      lastScheduleTime: TIMES,
      lastSuccessfulTime: TIMES,
      ...(kind === 'CronJob' && { active: [[], [{ name: 'run' }]] }),
    }),
    conditions: (chance(50) ? CONDITIONS : CONDITIONS.toReversed())
      .filter((type) => chance(type === 'Available' ? 80 : 25))
      .map((type) => ({
        type,
        status: pick(['True', 'True', 'False']),
      })),
  };
  const spec = fieldsOf(roll, {
    replicas: [0, 1, 1, 2],
    type: ['ClusterIP', 'LoadBalancer', 'ExternalName'],
    suspend: [true, false, false],
    restartPolicy: ['Always', 'Never'],
  });
  const resource = {
    apiVersion,
    kind,
    metadata: { name: 'one', generation: pick([1, 2]) },
    spec,
    ...(chance(95) && { status }),
  };
  const ready = chance(90) ? undefined : pick(['READY_TRUE', 'READY_FALSE']);
  return {
    observed: { composite, resources: chance(95) ? { one: { resource } } : {} },
    desired: { resources: { one: { resource: { apiVersion, kind }, ready } } },
  };
}

function source(roll: Dice) {
  const { pick, chance } = roll;
  if (chance(40)) return { ...fieldsOf(roll, { type: ['Reference'] }), ref: { name: 'named' } };
  const label = (index: number) => ({
    key: `label-${index}`,
    ...(chance(40)
      ? { type: 'Value', value: 'fixed' }
      : {
          valueFromFieldPath: pick(['spec.stage', 'spec.stage', 'spec.stage', 'spec.count', 'spec.absent']),
          ...fieldsOf(roll, {
            type: ['FromCompositeFieldPath'],
            fromFieldPathPolicy: ['Optional', 'Optional', 'Required'],
          }),
        }),
  });
  const options = {
    minMatch: [0, 1, 2],
    maxMatch: [0, 1, 2],
    sortByFieldPath: ['data.rank', 'data.word', 'data.none'],
  };
  const matchLabels = [label(0), ...some(roll, 1, () => label(1))];
  return { type: 'Selector', selector: { matchLabels, ...fieldsOf(roll, options, 40) } };
}

const data = (roll: Dice) =>
  fieldsOf(roll, {
    rank: [1, 2, 10],
    word: ['a', 'b', 'B'],
    list: [[1], [2, 3]],
    map: [{ a: 1 }, { a: 2, b: { c: 1 } }, 'flat', null],
  });

/** What Crossplane sends back for what a function asked for. */
function answers(roll: Dice, requirements) {
  const found = ({ apiVersion, kind, matchName }, index: number) => ({
    resource: {
      apiVersion,
      kind,
      metadata: { name: matchName ?? `${roll.pick(['a', 'b', 'c'])}${index}` },
      ...(roll.chance(95) && { data: data(roll) }),
    },
  });
  return Object.fromEntries(
    Object.entries<any>(requirements?.resources ?? {}).map(([name, selector]) => {
      const count = roll.pick(selector.matchName ? [0, 1, 1, 1] : [0, 1, 1, 2, 3]);
      return [name, { items: Array.from({ length: count }, (_, index) => found(selector, index)) }];
    }),
  );
}

const policy = (roll: Dice) => fieldsOf(roll, { policy: [{ resolution: 'Optional' }, { resolution: 'Required' }] }, 50);

function environmentRequest(roll: Dice) {
  const configs = some(roll, 3, () => {
    const one: any = source(roll);
    if (one.selector) Object.assign(one.selector, fieldsOf(roll, { mode: ['Single', 'Multiple', 'Multiple'] }));
    // The real one merges different paths in no fixed order, so these do not overlap the data.
    return { ...one, ...fieldsOf(roll, { toFieldPath: ['under', 'deep.under'] }, 30) };
  });
  const spec = { environmentConfigs: configs, ...policy(roll), ...fieldsOf(roll, { defaultData: [data(roll)] }, 40) };
  return {
    input: { apiVersion: 'environmentconfigs.fn.crossplane.io/v1beta1', kind: 'Input', spec },
    observed: { composite },
    context: fieldsOf(
      roll,
      { [ENVIRONMENT_KEY]: [{ apiVersion: 'example.org/v1', kind: 'Earlier', ...data(roll) }], other: [1] },
      40,
    ),
  };
}

function extraRequest(roll: Dice) {
  const extras = some(roll, 2, (index) => ({
    ...source(roll),
    ...fieldsOf(roll, { namespace: ['shop'] }, 50),
    apiVersion: 'v1',
    kind: 'ConfigMap',
    into: `into-${index}`,
  }));
  const spec = { extraResources: extras, ...policy(roll) };
  return {
    input: { apiVersion: 'extra-resources.fn.crossplane.io/v1beta1', kind: 'Input', spec },
    observed: { composite },
  };
}

const plain = (value: unknown) => JSON.parse(JSON.stringify(value));

/** What Crossplane acts on. After a fatal result, that is only the message. */
function outcome({ results = [], requirements, context, desired }: any) {
  if (results.length > 0) return { results: results.map(({ severity, message }) => `${severity}: ${message}`) };
  const ready = desired?.resources?.one?.ready?.replace('READY_UNSPECIFIED', '') || undefined;
  return plain({ asks: requirements?.resources ?? {}, context: context ?? {}, ready });
}

test.each([
  ['auto-ready', autoReady, readinessRequest],
  ['environment-configs', environmentConfigs, environmentRequest],
  ['extra-resources', extraResources, extraRequest],
])(`function-%s and its model agree on ${REQUESTS} generated requests`, async (name, model: any, generate) => {
  const running = await startFunction(name);
  const real: any = grpcFunction(running.address);
  const disagreements = [];
  const outcomes = new Set<string>();
  try {
    for (let seed = 0; seed < REQUESTS; seed++) {
      const roll = dice(seed);
      const first = plain(generate(roll));
      const requiredResources = answers(roll, (await real(first)).requirements);
      for (const request of Object.keys(requiredResources).length > 0
        ? [first, { ...first, requiredResources }]
        : [first]) {
        const [expected, got] = [outcome(await real(request)), outcome(await model(request))];
        outcomes.add(JSON.stringify(expected));
        try {
          expect(got).toEqual(expected);
        } catch {
          disagreements.push(JSON.stringify({ seed, expected, got, request }));
        }
      }
    }
  } finally {
    await running.stop();
  }
  expect({ count: disagreements.length, first: disagreements.slice(0, 6) }).toEqual({ count: 0, first: [] });
  expect(outcomes.size).toBeGreaterThan(2);
});
