// Objects of the common built-in kinds, and seeded damage to them. A real API server judges each in the cluster tier.
import fc from 'fast-check';
import { leavesOf } from '../../lib/kubernetes/field-path';
import { parseYaml } from '../../lib/manifests/yaml';
import { metadataProblems, validateBuiltIn } from '../../lib/schema/built-in';

const pod = (more = '') => `{ metadata: { labels: { app: web } }, spec: { ${more}
  containers: [{ name: web, image: 'nginx:1.27', volumeMounts: [{ name: data, mountPath: /data }] }],
  volumes: [{ name: data, emptyDir: {} }] } }`;

const SEEDS: any[] = parseYaml(`
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, labels: { example.org/team: shop }, annotations: { note: any } }
spec:
  replicas: 2
  minReadySeconds: 5
  progressDeadlineSeconds: 120
  strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 25%, maxUnavailable: 0 } }
  selector: { matchLabels: { app: web }, matchExpressions: [{ key: tier, operator: In, values: [front] }] }
  template:
    metadata: { labels: { app: web, tier: front } }
    spec:
      restartPolicy: Always
      serviceAccountName: web
      containers:
        - name: web
          image: nginx:1.27
          imagePullPolicy: IfNotPresent
          ports: [{ name: http, containerPort: 8080, protocol: TCP }, { name: metrics, containerPort: 9090 }]
          env:
            - { name: MODE, value: live }
            - { name: PASSWORD, valueFrom: { secretKeyRef: { name: login, key: password } } }
            - { name: POD, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
          envFrom: [{ configMapRef: { name: settings } }]
          resources: { requests: { cpu: 100m, memory: 64Mi }, limits: { cpu: 1, memory: 1Gi } }
          readinessProbe: { httpGet: { path: /, port: http, httpHeaders: [{ name: Host, value: a }] }, periodSeconds: 5 }
          livenessProbe: { tcpSocket: { port: 8080 }, successThreshold: 1 }
---
apiVersion: v1
kind: Pod
metadata: { name: once }
spec:
  serviceAccountName: default
  nodeSelector: { disk: ssd }
  securityContext: { runAsUser: 1000, seccompProfile: { type: RuntimeDefault } }
  tolerations: [{ key: spot, operator: Equal, value: any, effect: NoSchedule }]
  topologySpreadConstraints: [{ maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule }]
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 10, podAffinityTerm: { topologyKey: zone } }]
  initContainers: [{ name: first, image: busybox, command: [sh] }]
  containers:
    - name: main
      image: busybox
      startupProbe: { exec: { command: [ls] } }
      securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
      volumeMounts: [{ name: settings, mountPath: /etc/app, subPath: app }, { name: login, mountPath: /login }]
  volumes:
    - { name: settings, configMap: { name: settings, items: [{ key: a, path: app }] } }
    - { name: login, secret: { secretName: login, defaultMode: 256 } }
    - { name: disk, persistentVolumeClaim: { claimName: disk } }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: db }
spec:
  serviceName: db
  podManagementPolicy: Parallel
  selector: { matchLabels: { app: web } }
  template: ${pod()}
  volumeClaimTemplates:
    - { metadata: { name: disk }, spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } } }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: agent }
spec: { selector: { matchLabels: { app: web } }, template: ${pod()} }
---
apiVersion: batch/v1
kind: Job
metadata: { name: migrate }
spec: { backoffLimit: 2, ttlSecondsAfterFinished: 60, template: ${pod('restartPolicy: Never,')} }
---
apiVersion: batch/v1
kind: CronJob
metadata: { name: backup }
spec:
  schedule: '*/5 1-3 * jan MON'
  timeZone: Europe/Oslo
  concurrencyPolicy: Forbid
  jobTemplate: { spec: { template: ${pod('restartPolicy: OnFailure,')} } }
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  type: ClusterIP
  selector: { app: web }
  ports: [{ name: http, port: 80, targetPort: http }, { name: dns, port: 53, protocol: UDP, targetPort: 5353 }]
---
apiVersion: v1
kind: Service
metadata: { name: away }
spec: { type: ExternalName, externalName: db.example.org }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: web }
spec:
  ingressClassName: nginx
  tls: [{ hosts: [shop.example.org], secretName: tls }]
  rules:
    - host: shop.example.org
      http: { paths: [{ path: /, pathType: Prefix, backend: { service: { name: web, port: { number: 80 } } } }] }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: web }
spec:
  podSelector: { matchLabels: { app: web } }
  policyTypes: [Ingress, Egress]
  ingress: [{ from: [{ namespaceSelector: {} }], ports: [{ port: 80, protocol: TCP }] }]
  egress: [{ to: [{ ipBlock: { cidr: 10.0.0.0/8 } }] }]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: web }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
  minReplicas: 2
  maxReplicas: 5
  metrics: [{ type: Resource, resource: { name: cpu, target: { type: Utilization, averageUtilization: 70 } } }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: web }
spec: { maxUnavailable: 1, selector: { matchLabels: { app: web } } }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: settings }
data: { app.conf: text }
binaryData: { logo: YWJj }
---
apiVersion: v1
kind: Secret
metadata: { name: tls }
type: kubernetes.io/tls
data: { tls.crt: YWJj }
stringData: { tls.key: text }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: disk }
spec: { accessModes: [ReadWriteOnce], storageClassName: fast, resources: { requests: { storage: 1Gi } } }
---
apiVersion: v1
kind: ResourceQuota
metadata: { name: team }
spec: { hard: { pods: 10, requests.cpu: '4' } }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: 'app:reader' }
rules: [{ apiGroups: [''], resources: [pods], verbs: [get] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: reader }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view }
subjects: [{ kind: ServiceAccount, name: web, namespace: shop }, { kind: Group, name: staff }]
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: web }
automountServiceAccountToken: false
---
apiVersion: v1
kind: Namespace
metadata: { name: shop, labels: { team: shop } }
`);

const TEXTS = ['', 'other', 'Not_Valid!', 'UPPER', 'a.b', '9lives', 'x'.repeat(64), '80', '150%', '/a//b', '2Gi', '-1'];
const NUMBERS = [0, 1, -1, 3, 700, 70000, 1.5];
const ODD = [null, true, 'text', 7, [], {}];
const VERSIONS = ['extensions/v1beta1', 'apps/v1beta2', 'v1', 'batch/v1beta1', 'policy/v1beta1', 'app/v1'];

/** Makes one change: a value of the same type or of another, a field removed, misspelt or moved up, an item twice. */
function damage(object, [where, depth, how, which]: number[]): string {
  const pick = (all) => all[which % all.length];
  const paths = leavesOf(object)
    .map(([path]) => path)
    .filter(([first]) => first !== 'apiVersion' && first !== 'kind');
  const leaf = paths[where % paths.length];
  const path = how % 10 < 5 ? leaf : leaf.slice(0, leaf.length - (depth % Math.min(leaf.length, 3)));
  const at = (steps) => steps.reduce((value, key) => value[key], object);
  const [parent, key, value] = [at(path.slice(0, -1)), path.at(-1), at(path)];
  const isName = path.join('.') === 'metadata.name' || path.join('.') === 'metadata';

  if (how % 40 === 39) return `apiVersion = ${(object.apiVersion = pick(VERSIONS))}`;
  // The name is part of the request's address, so it stays text that an address can hold.
  if (isName) return `name = ${(object.metadata.name = pick(TEXTS.filter((text) => /^[^/%]+$/.test(text))))}`;
  if (how % 10 < 6) {
    parent[key] = pick(how % 10 === 5 ? ODD : typeof value === 'number' ? NUMBERS : TEXTS);
    return `${path.join('.')} = ${JSON.stringify(parent[key])}`;
  }
  if (Array.isArray(parent)) {
    if (how % 2) parent.push(value);
    else parent.splice(key as number, 1);
    return `${path.join('.')} ${how % 2 ? 'twice' : 'removed'}`;
  }
  delete parent[key];
  if (how % 10 < 9) return `${path.join('.')} removed`;
  if (which % 2 || path.length < 2 || Array.isArray(at(path.slice(0, -2)))) parent[`${key}s`] = value;
  else at(path.slice(0, -2))[`${key}`] ??= value;
  return `${path.join('.')} misplaced`;
}

/** Each seed object as it is, and then damaged ones. */
export function builtInObjects(count = 1000, seed = 1): { title: string; object: any }[] {
  // The larger an object, the more often it is drawn.
  const weighted = SEEDS.flatMap((one) => Array(Math.ceil(leavesOf(one).length / 8)).fill(one));
  const draws = fc.sample(fc.noBias(fc.array(fc.nat(9999), { minLength: 5, maxLength: 5 })), {
    seed,
    numRuns: count - SEEDS.length,
  });
  const damaged = draws.map(([first, ...rest]) => {
    const object = JSON.parse(JSON.stringify(weighted[first % weighted.length]));
    return { title: `${object.kind}: ${damage(object, rest)}`, object };
  });
  return [...SEEDS.map((object) => ({ title: object.kind, object })), ...damaged];
}

/** Our reasons for refusing an object. */
export function refusalsOf(object): string[] {
  const { unserved, malformed, invalid } = validateBuiltIn(object);
  const all = [...(unserved ? [unserved] : []), ...malformed, ...invalid, ...metadataProblems(object)];
  return all.map(({ path, message }) => `${path}: ${message}`);
}

/** One letter for each object: `a` where the API server accepted it, and `r` where it refused it. */
export const RECORDED_VERDICTS = `${__dirname}/built-in-verdicts.txt`;
