import type { z } from 'zod';
import {
  type Composition,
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
import { podLabels, RESTRICTED_CONTAINER, RESTRICTED_POD, SELF_CONTAINED_POD } from '../pods';
import type { workloadFields } from './schema';
import type { Wiring } from './wiring';

export interface WorkloadResources {
  readonly config: Composed<typeof k8s.ConfigMap>;
  /** Its container is named `app`. */
  readonly deployment: Composed<typeof k8s.Deployment>;
  /** Its port is named `http`. */
  readonly service: Composed<typeof k8s.Service>;
  readonly autoscaler: Composed<typeof k8s.HorizontalPodAutoscaler>;
}

const CHECKSUM = 'cdk8s-crossplane/config-checksum';

export function composeWorkload(
  { xrd, xr: { metadata } }: Composition,
  destination: Destination,
  spec: Expr<z.output<z.ZodObject<typeof workloadFields>>>,
  env: Wiring['env'] | undefined,
): WorkloadResources {
  const { name } = metadata;
  const { selector, labels } = podLabels(xrd, name, 'app');

  const config = destination.resource(
    'config',
    k8s.ConfigMap,
    {
      metadata: { name: str`${name}-config`, labels, annotations: { [CHECKSUM]: sha256(json(spec.env)) } },
      data: spec.env,
    },
    // A watch copies every ConfigMap of the target into the provider, once a namespace. Running pods do not read this one.
    { watch: false },
  );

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
          ...SELF_CONTAINED_POD,
          securityContext: RESTRICTED_POD,
          containers: [
            {
              name: 'app',
              image: spec.image,
              ports: [{ name: 'http', containerPort: spec.port }],
              envFrom: [{ configMapRef: { name: config.name } }],
              env,
              resources: {
                requests: { cpu: str`${spec.cpu}`, memory: str`${spec.memory}` },
                limits: { memory: str`${spec.memory}` },
              },
              readinessProbe: ifPresent(
                spec.healthPath,
                (path) => ({ httpGet: { path, port: 'http' }, periodSeconds: 5 }),
                { tcpSocket: { port: 'http' }, periodSeconds: 5 },
              ),
              securityContext: RESTRICTED_CONTAINER,
            },
          ],
        },
      },
    },
  });

  const service = destination.resource('service', k8s.Service, {
    metadata: { name, labels },
    spec: { selector, ports: [{ name: 'http', port: spec.port, targetPort: 'http' }] },
  });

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
