import { k8s } from 'cdk8s-crossplane';
import { judge } from '../readiness/verdicts';
import { type Client, eventually, hasCondition, kinds, type Resource } from './servers';

const template = (app, image, more = {}) => ({
  metadata: { labels: { app } },
  spec: {
    containers: [{ name: 'app', image, resources: { requests: { cpu: '1m' } } }],
    terminationGracePeriodSeconds: 0,
    ...more,
  },
});
const workload = (app, more = {}) => ({ selector: { matchLabels: { app } }, template: template(app, 'good'), ...more });
const BAD = 'does-not-exist';

/**
 * One story a kind. Each waits for a state by a plain reading of what the real controller wrote, and then both forms of
 * the kind's rule must give the verdict named. `run` is the function that evaluates the template form.
 */
export function readinessStories(clientOf: () => Client, run?) {
  const story = (kind, tell) => {
    const verdict = judge(kind);
    const make = (name, body) =>
      clientOf().apply({ apiVersion: kind.apiVersion, kind: kind.kind, metadata: { name }, ...body });
    const expectThat = async (ready, object: Resource, state: (object) => unknown = () => true) => {
      const found = state.length === 0 ? object : await clientOf().waitFor(object, state);
      expect([state.toString(), await verdict(found, run)]).toMatchObject([
        state.toString(),
        { cel: ready, template: ready },
      ]);
    };
    test.concurrent(kind.kind, () => tell(make, expectThat, clientOf()));
  };
  const seen = (object) => object.status?.observedGeneration === object.metadata.generation;
  const setImage = (client, object, image) =>
    client.patch(object, [{ op: 'replace', path: '/spec/template/spec/containers/0/image', value: image }]);

  async function endPods(client, app, phase) {
    const [pod] = await eventually(`a running pod of ${app}`, async () => {
      const pods = await client.list(kinds.Pod, { labels: { app } });
      return pods.some((one) => one.status.phase === 'Running') && pods;
    });
    await client.patchStatus(pod, { phase, conditions: [{ type: 'Ready', status: 'False' }] });
    return pod;
  }

  story(k8s.Deployment, async (make, expectThat, client) => {
    const web = await make('web', { spec: workload('web') });
    await expectThat(false, web);
    await expectThat(true, web, (o) => o.status.availableReplicas === 1);
    await expectThat(false, await setImage(client, web, BAD));
    await expectThat(false, web, (o) => seen(o) && o.status.replicas === 2 && hasCondition('Available')(o));
    await client.patch(web, { spec: { replicas: 0 } });
    await expectThat(true, web, (o) => seen(o) && !o.status.replicas);
  });

  test.concurrent('a Deployment says that its deadline has passed, and that a quota refuses its pods', async () => {
    const client = clientOf();
    const reasonAt = async (namespace, spec, state) => {
      const metadata = { name: 'web', namespace };
      const made = await client.apply({ apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec });
      return (await judge(k8s.Deployment)(await client.waitFor(made, state), run)).reason;
    };
    const late = workload('web', { progressDeadlineSeconds: 2, template: template('web', BAD) });
    expect(await reasonAt(await client.namespace('late'), late, hasCondition('Progressing', 'False'))).toBe(
      '0 of 1 replicas are available. Its progress deadline has passed, with 0 of 1 pods available and 1 updated. ' +
        'See kubectl -n late describe pods -l app=web',
    );

    const metadata = { name: 'none', namespace: await client.namespace('full') };
    const hard = { pods: '0' };
    const quota = await client.apply({ apiVersion: 'v1', kind: 'ResourceQuota', metadata, spec: { hard } });
    await client.patchStatus(quota, { hard, used: hard });
    expect(await reasonAt('full', workload('web'), (o) => seen(o) && hasCondition('ReplicaFailure')(o))).toMatch(
      /^0 of 1 replicas are up to date. Kubernetes says: pods "web-\S+" is forbidden: exceeded quota: none, requested: pods=1, used: pods=0, limited: pods=0$/,
    );
  });

  story(k8s.StatefulSet, async (make, expectThat, client) => {
    const set = await make('set', { spec: workload('set', { serviceName: 'set', replicas: 2 }) });
    await expectThat(true, set, (o) => o.status.availableReplicas === 2);
    await expectThat(false, await setImage(client, set, BAD));
    await expectThat(false, set, (o) => seen(o) && o.status.updatedReplicas === 1);
    await expectThat(true, await make('none', { spec: workload('none', { serviceName: 'none', replicas: 0 }) }), seen);
  });

  story(k8s.DaemonSet, async (make, expectThat, client) => {
    const agent = await make('agent', {
      spec: { ...workload('agent'), template: template('agent', 'good', { tolerations: [{ operator: 'Exists' }] }) },
    });
    await expectThat(true, agent, (o) => o.status.numberAvailable === 1);
    await expectThat(false, await setImage(client, agent, BAD));
    await expectThat(false, agent, (o) => seen(o) && o.status.updatedNumberScheduled === 1);
  });

  story(k8s.Job, async (make, expectThat, client) => {
    for (const [name, phase, condition] of [
      ['passes', 'Succeeded', 'Complete'],
      ['fails', 'Failed', 'Failed'],
    ]) {
      const job = await make(name, {
        spec: { backoffLimit: 0, template: template(name, 'good', { restartPolicy: 'Never' }) },
      });
      await expectThat(false, job, (o) => o.status.active === 1);
      await endPods(client, name, phase);
      await expectThat(phase === 'Succeeded', job, hasCondition(condition));
    }
  });

  story(k8s.CronJob, async (make, expectThat, client) => {
    const ends = [
      ['cron-passes', 'Succeeded'],
      ['cron-fails', 'Failed'],
    ];
    await Promise.all(
      ends.map(async ([name, phase]) => {
        const jobTemplate = { spec: { backoffLimit: 0, template: template(name, 'good', { restartPolicy: 'Never' }) } };
        const cron = await make(name, { spec: { schedule: '* * * * *', concurrencyPolicy: 'Forbid', jobTemplate } });
        await expectThat(true, cron);
        await expectThat(true, cron, (o) => o.status.active);
        await client.patch(cron, { spec: { schedule: '0 0 29 2 *' } });
        await endPods(client, name, phase);
        await expectThat(
          phase === 'Succeeded',
          cron,
          (o) => !o.status.active && (phase === 'Failed' || o.status.lastSuccessfulTime),
        );
      }),
    );
  });

  story(k8s.Pod, async (make, expectThat) => {
    await expectThat(true, await make('runs', { spec: template('runs', 'good').spec }), hasCondition('Ready'));
    await expectThat(false, await make('stuck', { spec: template('stuck', BAD).spec }), hasCondition('Ready', 'False'));
  });

  story(k8s.PersistentVolumeClaim, async (make, expectThat) => {
    const claim = await make('data', {
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
    });
    await expectThat(false, claim);
    await expectThat(true, claim, (o) => o.status.phase === 'Bound');
  });

  // No load balancer runs here, so the test writes the address.
  const address = { loadBalancer: { ingress: [{ ip: '192.0.2.1' }] } };

  story(k8s.Service, async (make, expectThat, client) => {
    await expectThat(true, await make('inside', { spec: { ports: [{ port: 80 }] } }));
    const outside = await make('outside', { spec: { type: 'LoadBalancer', ports: [{ port: 80 }] } });
    await expectThat(false, outside);
    await expectThat(true, await client.patchStatus(outside, address));
  });

  story(k8s.Ingress, async (make, expectThat, client) => {
    const ingress = await make('site', {
      spec: { defaultBackend: { service: { name: 'inside', port: { number: 80 } } } },
    });
    await expectThat(false, ingress);
    await expectThat(true, await client.patchStatus(ingress, address));
  });

  story(k8s.HorizontalPodAutoscaler, async (make, expectThat, client) => {
    const scaling = async (name, replicas) => {
      const target = { apiVersion: 'apps/v1', kind: 'Deployment' };
      await client.apply({ ...target, metadata: { name }, spec: workload(name, { replicas }) });
      return make(name, { spec: { maxReplicas: 3, scaleTargetRef: { ...target, name } } });
    };
    const [blind, resting] = [await scaling('no-metrics', 1), await scaling('resting', 0)];
    await expectThat(false, blind, hasCondition('ScalingActive', 'False'));
    await expectThat(true, resting, hasCondition('ScalingActive', 'False'));
  });

  story(k8s.Namespace, async (make, expectThat, client) => {
    const namespace = await client.patch(await make('short-lived', {}), {
      metadata: { finalizers: ['example.org/hold'] },
    });
    await expectThat(true, namespace);
    await client.delete(namespace);
    await expectThat(false, namespace, (o) => o.status.phase === 'Terminating');
  });

  story(k8s.CustomResourceDefinition, async (make, expectThat) => {
    const versions = [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }];
    const define = (plural) =>
      make(`${plural}.example.org`, {
        spec: { group: 'example.org', scope: 'Cluster', names: { kind: 'Gadget', plural }, versions },
      });
    await expectThat(true, await define('gadgets'), hasCondition('Established'));
    await expectThat(false, await define('rivals'), hasCondition('NamesAccepted', 'False'));
  });
}
