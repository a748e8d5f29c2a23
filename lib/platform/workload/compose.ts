import {
  concat,
  type Expr,
  get,
  ifPresent,
  isPresent,
  json,
  k8s,
  not,
  orElse,
  sha256,
  str,
  waitFor,
  when,
} from '../../core';
import type { Composed } from '../composed';
import type { Destination } from '../destination';
import type { Pod } from './pod';
import type { WorkloadSpec } from './schema';

export interface WorkloadResources {
  readonly config: Composed<typeof k8s.ConfigMap>;
  /** The app's Deployment. Its container is named `app`. */
  readonly deployment: Composed<typeof k8s.Deployment>;
  /** The app's Service. Its port is named `http`. */
  readonly service: Composed<typeof k8s.Service>;
  readonly autoscaler: Composed<typeof k8s.HorizontalPodAutoscaler>;
}

const CHECKSUM = 'cdk8s-crossplane/config-checksum';

/**
 * Only the first XR of a namespace can arrive before that namespace. Waiting for it would cost every XR more passes.
 */
const WITHOUT_NAMESPACE_WAIT = { awaitNamespace: false };

export function composeWorkload(
  destination: Destination,
  name: Expr<string>,
  spec: Expr<WorkloadSpec>,
  pod: Pod,
): WorkloadResources {
  const { selector, listens } = pod;
  const labels = pod.labels();
  const ifListening = <const T>(value: T) => (listens ? when(listens, value) : value);

  const config = destination.resource(
    'config',
    k8s.ConfigMap,
    {
      metadata: { name: str`${name}-config`, labels, annotations: { [CHECKSUM]: sha256(json(spec.env)) } },
      data: spec.env,
    },
    // A watch copies every ConfigMap of the target into the provider, once a namespace. Running pods do not read this one.
    { ...WITHOUT_NAMESPACE_WAIT, watch: false },
  );
  const fromConfig = [{ configMapRef: { name: config.name } }];
  const fromOthers = pod.all('envFrom');

  const deployment = destination.resource('deployment', k8s.Deployment, {
    metadata: { name, labels },
    spec: {
      // Each apply would undo the autoscaler's choice.
      replicas: when(not(isPresent(spec.autoscaling)), orElse(spec.replicas, 1)),
      selector: { matchLabels: selector },
      template: {
        // Taken from the ConfigMap as it is seen, so that new pods cannot start before it has changed.
        metadata: { labels, annotations: { [CHECKSUM]: waitFor(get(config.observed.metadata.annotations, CHECKSUM)) } },
        spec: {
          ...pod.spec,
          containers: [
            {
              name: 'app',
              image: spec.image,
              ports: ifListening([{ name: 'http', containerPort: spec.port }]),
              envFrom: fromOthers ? concat(fromOthers, fromConfig) : fromConfig,
              env: pod.all('env'),
              ...pod.settings,
              readinessProbe: ifPresent(
                spec.healthPath,
                (path) => ({
                  httpGet: { path, port: listens ? when(listens, 'http', spec.port) : 'http' },
                  periodSeconds: 5,
                }),
                ifListening({ tcpSocket: { port: 'http' }, periodSeconds: 5 }),
              ),
            },
          ],
        },
      },
    },
  });

  const service = destination.resource(
    'service',
    k8s.Service,
    {
      metadata: { name, labels },
      spec: { selector, ports: [{ name: 'http', port: spec.port, targetPort: 'http' }] },
    },
    { ...WITHOUT_NAMESPACE_WAIT, when: listens },
  );

  const autoscaler = destination.resource(
    'autoscaler',
    k8s.HorizontalPodAutoscaler,
    {
      metadata: { name, labels },
      spec: ifPresent(spec.autoscaling, ({ minReplicas, maxReplicas, targetCpuPercent }) => ({
        scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: deployment.name },
        minReplicas,
        maxReplicas,
        metrics: [
          {
            type: 'Resource',
            resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: targetCpuPercent } },
          },
        ],
      })),
    },
    { when: isPresent(spec.autoscaling), dependsOn: [deployment] },
  );

  return { config, deployment, service, autoscaler };
}
