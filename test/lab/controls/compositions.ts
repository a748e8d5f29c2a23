// Compositions as people write them by hand, with nothing from the library.

interface Composed {
  readonly key: string;
  /** YAML with template actions. */
  readonly manifest: string;
  /** Whether the kind has an Available condition to ask. */
  readonly available?: boolean;
}

const fromCredentials = (variable: string, owner: string, key: string) =>
  `{name: ${variable}, valueFrom: {secretKeyRef: {name: "{{ ${owner} }}-credentials", key: ${key}}}}`;

const service = (port: string): Composed => ({
  key: 'service',
  manifest: `
apiVersion: v1
kind: Service
spec:
  selector: {app: "{{ $name }}"}
  ports: [{port: ${port} }]`,
});

export const config: Composed = { key: 'config', manifest: '\napiVersion: v1\nkind: ConfigMap\ndata: {A: b}' };

export const workload: Composed[] = [
  service('{{ $spec.port }}'),
  {
    key: 'deployment',
    available: true,
    manifest: `
apiVersion: apps/v1
kind: Deployment
spec:
  replicas: {{ $spec.replicas }}
  selector: {matchLabels: {app: "{{ $name }}"}}
  template:
    metadata: {labels: {app: "{{ $name }}"}}
    spec:
      containers:
        - name: app
          image: {{ $spec.image }}
          {{- with $spec.dataServiceRef }}
          env:
            - {name: DB_HOST, value: "{{ . }}.{{ $namespace }}.svc.cluster.local"}
            - {name: DB_PORT, value: "5432"}
            - ${fromCredentials('DB_NAME', '.', 'database')}
            - ${fromCredentials('DB_USER', '.', 'username')}
            - ${fromCredentials('DB_PASSWORD', '.', 'password')}
          {{- end }}`,
  },
];

export const dataService: Composed[] = [
  service('5432'),
  {
    key: 'credentials',
    manifest: `
apiVersion: v1
kind: Secret
data:
  username: {{ b64enc "app" }}
  database: {{ b64enc $spec.database }}
  password: {{ $xr.metadata.uid | sha256sum | trunc 24 | b64enc }}`,
  },
  {
    key: 'server',
    manifest: `
apiVersion: apps/v1
kind: StatefulSet
spec:
  serviceName: {{ $name }}
  selector: {matchLabels: {app: "{{ $name }}"}}
  template:
    metadata: {labels: {app: "{{ $name }}"}}
    spec:
      containers:
        - name: postgres
          image: postgres:17
          env:
            - ${fromCredentials('POSTGRES_DB', '$name', 'database')}
            - ${fromCredentials('POSTGRES_USER', '$name', 'username')}
            - ${fromCredentials('POSTGRES_PASSWORD', '$name', 'password')}
          volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}`,
  },
];

const preamble = `
{{- $xr := .observed.composite.resource }}
{{- $name := $xr.metadata.name }}
{{- $namespace := $xr.metadata.namespace }}
{{- $spec := $xr.spec }}
{{- $observed := .observed.resources | default dict }}`;

/** Ready when the observed resource has this condition or, given none, as soon as it exists. */
function annotations(key: string, condition?: string): string {
  const seen = `(get $observed "${key}")`;
  const ready = condition ? `and ${seen} (eq (getResourceCondition "${condition}" ${seen}).Status "True")` : seen;
  return `
  annotations:
    gotemplating.fn.crossplane.io/composition-resource-name: ${key}
    gotemplating.fn.crossplane.io/ready: "{{ if ${ready} }}True{{ else }}False{{ end }}"`;
}

const metadata = (key: string) => `
metadata:
  name: "{{ $name }}${key === 'credentials' ? '-credentials' : ''}"
  namespace: {{ $namespace }}`;

export function local(resources: Composed[]): string {
  const documents = resources.map(
    ({ key, manifest, available }) => manifest + metadata(key) + annotations(key, available ? 'Available' : undefined),
  );
  return [preamble, ...documents].join('\n---');
}

const availableQuery = `
  readiness:
    policy: DeriveFromCelQuery
    celQuery: object.status.conditions.exists(c, c.type == "Available" && c.status == "True")`;

/** With `askAvailable` false, every Object has provider-kubernetes' default readiness. */
export function remote(resources: Composed[], { askAvailable = false, watch = false } = {}): string {
  const object = (key: string, manifest: string, more: string) => `
apiVersion: kubernetes.m.crossplane.io/v1alpha1
kind: Object
metadata:
  name: "{{ $name }}-${key}"${annotations(key, 'Ready')}
spec:${more}
  providerConfigRef: {kind: ClusterProviderConfig, name: usual-target}
  forProvider:
    manifest:${manifest.replaceAll('\n', '\n      ')}`;
  const namespace = '\napiVersion: v1\nkind: Namespace\nmetadata: {name: "{{ $namespace }}"}';
  return [
    preamble,
    object('namespace', namespace, '\n  managementPolicies: [Observe, Create]'),
    ...resources.map(({ key, manifest, available }) =>
      object(key, manifest + metadata(key), `\n  watch: ${watch}${available && askAvailable ? availableQuery : ''}`),
    ),
  ].join('\n---');
}
