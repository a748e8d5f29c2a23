import * as x from 'cdk8s-crossplane';
import { k8s, Readiness } from 'cdk8s-crossplane';
import fc from 'fast-check';
import { Bucket, Thing } from '../composition/platform';
import { judge } from './verdicts';

const seen = { observedGeneration: 2 };
const is = (type, status = 'True', more = {}) => ({ type, status, ...more });
const address = { loadBalancer: { ingress: [{ ip: '192.0.2.1' }] } };
const parent = (...conditions) => ({ parents: [{ conditions }] });
const [EARLY, LATE] = ['2026-01-01T00:00:00Z', '2026-01-02T00:00:00Z'];

// Each row: the spec, the status, and true or a part of the reason.
const CASES: [kind: any, rows: [object, object | undefined, true | string][]][] = [
  [
    k8s.Deployment,
    [
      [{ replicas: 3 }, { ...seen, replicas: 3, updatedReplicas: 3, availableReplicas: 3 }, true],
      [{ replicas: 0 }, seen, true],
      [{}, undefined, 'has not seen the current spec'],
      [
        {},
        { observedGeneration: 1, replicas: 1, updatedReplicas: 1, availableReplicas: 1 },
        'has not seen the current spec',
      ],
      [
        {},
        { ...seen, replicas: 2, updatedReplicas: 1, availableReplicas: 1, conditions: [is('Available')] },
        'the rollout has not finished',
      ],
      [
        { replicas: 3 },
        { ...seen, replicas: 4, updatedReplicas: 1, availableReplicas: 3 },
        '1 of 3 replicas are up to date',
      ],
      [{}, { ...seen, replicas: 1, updatedReplicas: 1 }, '0 of 1 replicas are available'],
    ],
  ],
  [
    k8s.StatefulSet,
    [
      [{}, { ...seen, replicas: 1, updatedReplicas: 1, availableReplicas: 1 }, true],
      [{ replicas: 0 }, { ...seen, replicas: 0 }, true],
      [
        { replicas: 3, updateStrategy: { rollingUpdate: { partition: 2 } } },
        { ...seen, replicas: 3, updatedReplicas: 1, availableReplicas: 3 },
        true,
      ],
      [{}, { ...seen, replicas: 1, availableReplicas: 1 }, '0 of 1 replicas are up to date'],
      [{}, { ...seen, replicas: 1, updatedReplicas: 1, availableReplicas: 0 }, '0 of 1 replicas are available'],
    ],
  ],
  [
    k8s.DaemonSet,
    [
      [{}, { ...seen, desiredNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: 2 }, true],
      [{}, { ...seen, desiredNumberScheduled: 0 }, true],
      [
        {},
        { ...seen, desiredNumberScheduled: 2, updatedNumberScheduled: 1, numberAvailable: 2 },
        '1 of 2 pods are up to date',
      ],
      [{}, seen, 'its status is incomplete'],
    ],
  ],
  [
    k8s.Job,
    [
      [{}, { conditions: [is('Complete')] }, true],
      [{}, { active: 1 }, 'it has not completed'],
      [{}, { conditions: [is('Failed', 'True', { message: 'backoff limit' })] }, 'backoff limit'],
    ],
  ],
  [
    { apiVersion: 'gateway.networking.k8s.io/v1', kind: 'HTTPRoute', plural: 'httproutes', scope: 'Namespaced' },
    [
      [{ parentRefs: [{}] }, parent(is('Accepted', 'True', seen), is('ResolvedRefs')), true],
      [{ parentRefs: [{}] }, undefined, 'has not taken it up'],
      [{ parentRefs: [{}, {}] }, parent(is('Accepted'), is('ResolvedRefs')), 'has not taken it up'],
      [{}, parent(is('Accepted', 'False', { message: 'no listener' }), is('ResolvedRefs')), 'no listener'],
      [{}, parent(is('Accepted'), is('ResolvedRefs', 'False', { message: 'no Service' })), 'no Service'],
      [{}, parent(is('Accepted', 'True', { observedGeneration: 1 }), is('ResolvedRefs')), 'has not seen the current'],
    ],
  ],
  [
    { apiVersion: 'cert-manager.io/v1', kind: 'Certificate', plural: 'certificates', scope: 'Namespaced' },
    [
      [{}, { conditions: [is('Ready', 'True', seen)] }, true],
      [{}, { conditions: [is('Ready', 'False', { message: 'it has expired' })] }, 'it has expired'],
    ],
  ],
  [
    k8s.CronJob,
    [
      [{}, {}, true],
      [{}, { lastScheduleTime: EARLY, lastSuccessfulTime: LATE }, true],
      [{}, { lastScheduleTime: LATE, active: [{ name: 'run' }] }, true],
      [{ suspend: true }, { lastScheduleTime: LATE }, true],
      [{}, { lastScheduleTime: LATE, lastSuccessfulTime: EARLY }, 'its last run did not succeed'],
      [{}, { lastScheduleTime: LATE }, 'its last run did not succeed'],
    ],
  ],
  [
    k8s.Pod,
    [
      [{}, { phase: 'Running', conditions: [is('Ready')] }, true],
      [{}, { phase: 'Succeeded', conditions: [is('Ready', 'False')] }, true],
      [
        {},
        { phase: 'Running', conditions: [is('Ready', 'False', { message: 'containers with unready status' })] },
        'unready status',
      ],
    ],
  ],
  [
    k8s.PersistentVolumeClaim,
    [
      [{}, { phase: 'Bound' }, true],
      [{}, { phase: 'Pending' }, 'it is Pending, not Bound'],
    ],
  ],
  [
    k8s.Service,
    [
      [{}, undefined, true],
      [{ type: 'LoadBalancer' }, address, true],
      [{ type: 'LoadBalancer' }, { loadBalancer: {} }, 'has no address'],
    ],
  ],
  [
    k8s.Ingress,
    [
      [{}, address, true],
      [{}, { loadBalancer: { ingress: [] } }, 'has no address'],
    ],
  ],
  [
    k8s.HorizontalPodAutoscaler,
    [
      [{}, { conditions: [is('AbleToScale'), is('ScalingActive')] }, true],
      [{}, { conditions: [is('ScalingActive', 'False', { reason: 'ScalingDisabled' })] }, true],
      [{}, { conditions: [is('ScalingActive', 'False', { message: 'no metrics' })] }, 'no metrics'],
      [
        {},
        { conditions: [is('AbleToScale', 'False', { reason: 'FailedGetScale' }), is('ScalingActive')] },
        'FailedGetScale',
      ],
    ],
  ],
  [
    k8s.Namespace,
    [
      [{}, { phase: 'Active' }, true],
      [{}, { phase: 'Terminating' }, 'it is Terminating'],
    ],
  ],
  [
    k8s.CustomResourceDefinition,
    [
      [{}, { conditions: [is('NamesAccepted'), is('Established')] }, true],
      [{}, { conditions: [is('NamesAccepted', 'False', { message: 'in use' }), is('Established')] }, 'in use'],
    ],
  ],
  [
    Bucket,
    [
      [{}, { conditions: [is('Ready'), is('Synced', 'True', seen)] }, true],
      [{}, { conditions: [is('Ready')] }, 'it does not report Synced yet'],
      [{}, { conditions: [is('Ready'), is('Synced', 'True', { observedGeneration: 1 })] }, 'has not been applied'],
    ],
  ],
  [
    { ...Thing, readiness: Readiness.condition('Issued') },
    [
      [{}, { conditions: [is('Issued')] }, true],
      [{}, { observedGeneration: 1, conditions: [is('Issued')] }, 'has not seen the current spec'],
    ],
  ],
];

const objectOf = (spec, status) =>
  JSON.parse(JSON.stringify({ metadata: { name: 'it', namespace: 'shop', generation: 2 }, spec, status }));

describe.each(CASES.map(([kind, rows]) => [kind.kind, kind, rows]))('%s', (_, kind, rows: any) => {
  const verdict = judge(kind);

  test.each(rows)('with spec %j and status %j: %s', async (spec, status, expected) => {
    const ready = expected === true;
    const reason = ready ? undefined : expect.stringContaining(expected);
    expect(await verdict(objectOf(spec, status))).toEqual({ cel: ready, template: ready, reason });
  });

  test('both forms agree, and neither fails, whichever fields are missing', async () => {
    const thinned = (value, drop) => {
      if (Array.isArray(value)) return value.map((item) => thinned(item, drop));
      if (typeof value !== 'object') return value;
      return Object.fromEntries(
        Object.entries(value).flatMap(([key, field]) =>
          key !== 'name' && key !== 'metadata' && drop() ? [] : [[key, thinned(field, drop)]],
        ),
      );
    };
    const property = fc.asyncProperty(
      fc.constantFrom(...rows),
      fc.infiniteStream(fc.nat(3)),
      async ([spec, status]: any, dice) => {
        const { cel, template } = await verdict(thinned(objectOf(spec, status), () => dice.next().value === 0));
        expect([typeof cel, template]).toEqual(['boolean', cel]);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

describe('a reason that lies with the pods', () => {
  const selector = { matchLabels: { tier: 'front', app: 'web' } };
  const SEE = 'See kubectl -n shop describe pods -l app=web,tier=front';
  const reasonOf = async (kind, status) =>
    (await judge(kind)({ kind: kind.kind, ...objectOf({ selector }, { ...seen, ...status }) })).reason;
  const stuck = { replicas: 2, updatedReplicas: 1, availableReplicas: 1 };
  const late = is('Progressing', 'False', { reason: 'ProgressDeadlineExceeded' });
  const refused = is('ReplicaFailure', 'True', { message: 'exceeded quota: small' });
  const UNFINISHED = 'the rollout has not finished, and old replicas are still running';

  test.each([
    [{ ...stuck, conditions: [is('Progressing')] }, `${UNFINISHED}. ${SEE}`],
    [
      { ...stuck, conditions: [late] },
      `${UNFINISHED}. Its progress deadline has passed, with 1 of 2 pods available and 1 updated. ${SEE}`,
    ],
    [{ replicas: 1, updatedReplicas: 1 }, `0 of 1 replicas are available. ${SEE}`],
    [
      { conditions: [is('Progressing'), refused] },
      '0 of 1 replicas are up to date. Kubernetes says: exceeded quota: small',
    ],
    [
      { conditions: [late, refused] },
      '0 of 1 replicas are up to date. Its progress deadline has passed, with 0 of 0 pods available and 0 updated. Kubernetes says: exceeded quota: small',
    ],
    [{ observedGeneration: 1, conditions: [late, refused] }, 'its controller has not seen the current spec'],
    [{ replicas: 1, updatedReplicas: 1, availableReplicas: 1, conditions: [refused] }, undefined],
  ])('says what a Deployment knows, and where to look: %j', async (status, reason) => {
    expect(await reasonOf(k8s.Deployment, status)).toBe(reason);
  });

  test.each([
    ['StatefulSet', { replicas: 1, updatedReplicas: 1 }, '0 of 1 replicas are available'],
    ['DaemonSet', { desiredNumberScheduled: 2 }, '0 of 2 pods are up to date'],
    ['Job', { active: 1 }, 'it has not completed'],
    ['Job', { conditions: [is('Failed', 'True', { message: 'backoff limit' })] }, 'backoff limit'],
  ])('says where to look for a %s: %j', async (kind, status, reason) => {
    expect(await reasonOf(k8s[kind], status)).toBe(`${reason}. ${SEE}, or the ${kind}'s events if it has no pods`);
  });
});

describe("a user's rule means the same in both forms", () => {
  test.each([
    [(o) => o.status.up, { up: true }, true],
    [(o) => o.status.up, {}, false],
    [(o) => x.not(o.status.down), {}, true],
    [(o) => x.eq(o.status['odd-key'].in, 'a"\\\n'), { 'odd-key': { in: 'a"\\\n' } }, true],
    [(o) => x.eq(o.status.a, o.status.b), {}, false],
    [(o) => x.gt(x.add(o.status.a, 1), 1.5), { a: 1 }, true],
    [(o) => x.startsWith(x.orElse(o.status.url, ''), 'https'), {}, false],
    [(o) => x.includes(['a', 'b'], o.status.phase), { phase: 'b' }, true],
    [(o) => x.every(o.status.nodes, (node: any) => x.gte(node.free, 1)), { nodes: [{ free: 1 }, {}] }, false],
    [(o) => x.eq(x.length(x.filter(o.status.nodes, (node: any) => node.up)), 1), { nodes: [{ up: true }, {}] }, true],
    [
      (o) => x.when(x.isPresent(o.status.wanted), x.eq(o.status.wanted, o.status.have), true),
      { wanted: 1, have: 1 },
      true,
    ],
  ])('%s on %j', async (rule, status, ready) => {
    const verdict = judge(Thing, Readiness.rule(rule, 'not yet'));
    expect(await verdict(objectOf({}, status))).toEqual({
      cel: ready,
      template: ready,
      reason: ready ? undefined : 'not yet',
    });
  });
});
