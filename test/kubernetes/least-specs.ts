import { merge } from '../../lib/kubernetes/values';

const labels = { app: 'web' };
const pod = { containers: [{ name: 'web', image: 'web:1' }] };
const controller = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } };
const job = { template: { spec: { ...pod, restartPolicy: 'Never' } } };

const LEAST = {
  Deployment: controller,
  StatefulSet: controller,
  DaemonSet: controller,
  ReplicaSet: controller,
  Pod: pod,
  Job: job,
  CronJob: { schedule: '@daily', jobTemplate: { spec: job } },
  Service: { ports: [{ port: 80 }] },
  Ingress: { defaultBackend: { service: { name: 'web', port: { number: 80 } } } },
  PersistentVolumeClaim: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  HorizontalPodAutoscaler: {
    scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' },
    maxReplicas: 3,
  },
};

/** The least spec that an API server takes for a kind, with a test's own fields over it. */
export const leastSpec = (kind: string, fields: object = {}): any => merge(LEAST[kind] ?? {}, fields as any);
