// The Workload as someone would write it by hand: the same API, look-ups and manifests, and none of the guarantees.

interface Composed {
  readonly key: string;
  /** The condition under which it is composed. */
  readonly when?: string;
  readonly manifest: string;
}

const labels = (indent: string) =>
  [
    'platform.example.org/workload: {{ $name }}',
    'app.kubernetes.io/component: app',
    'app.kubernetes.io/name: {{ $name }}',
  ]
    .map((line) => `\n${indent}${line}`)
    .join('');

const head = (apiVersion: string, kind: string, name: string) => `
apiVersion: ${apiVersion}
kind: ${kind}
metadata:
  name: ${name}
  namespace: {{ $namespace }}
  labels:${labels('    ')}`;

const LOOK_UPS = `
{{- $xr := .observed.composite.resource }}
{{- $name := $xr.metadata.name }}
{{- $namespace := $xr.metadata.namespace }}
{{- $spec := $xr.spec }}
{{- $observed := .observed.resources | default dict }}
{{- $bindings := $spec.bindings }}
{{- with $spec.dataServiceRef }}
  {{- $bindings = prepend $bindings (dict "prefix" "DB" "name" .) }}
{{- end }}
{{- $data := dict }}
{{- range $bindings }}
---
apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: ExtraResources
requirements:
  {{ .prefix }}:
    apiVersion: platform.example.org/v1alpha1
    kind: DataService
    matchName: {{ .name }}
    namespace: {{ $namespace }}
  {{- $found := dig .prefix "items" list ($.requiredResources | default dict) | first }}
  {{- if and $found (eq (getResourceCondition "Ready" $found).Status "True") }}
    {{- $_ := set $data .prefix $found.resource.status }}
  {{- end }}
{{- end }}
{{- $wired := eq (len $data) (len $bindings) }}`;

const RESOURCES: Composed[] = [
  {
    key: 'config',
    manifest: `${head('v1', 'ConfigMap', '{{ $name }}-config')}
data: {{ toJson $spec.env }}`,
  },
  {
    key: 'deployment',
    when: '$wired',
    manifest: `${head('apps/v1', 'Deployment', '{{ $name }}')}
spec:
  {{- if not $spec.autoscaling }}
  replicas: {{ $spec.replicas | default 1 }}
  {{- end }}
  selector:
    matchLabels:
      platform.example.org/workload: {{ $name }}
      app.kubernetes.io/component: app
  template:
    metadata:
      labels:${labels('        ')}
      annotations:
        checksum/config: {{ toJson $spec.env | sha256sum }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: app
          image: {{ $spec.image }}
          ports:
            - name: http
              containerPort: {{ $spec.port }}
          envFrom:
            - configMapRef:
                name: {{ $name }}-config
          env:
            {{- range $bindings }}
            {{- $status := get $data .prefix }}
            - name: {{ .variables.host | default (print .prefix "_HOST") }}
              value: {{ $status.host }}
            - name: {{ .variables.port | default (print .prefix "_PORT") }}
              value: {{ $status.port | quote }}
            - name: {{ .variables.database | default (print .prefix "_NAME") }}
              value: {{ $status.database }}
            - name: {{ .variables.username | default (print .prefix "_USER") }}
              value: {{ $status.username }}
            - name: {{ .variables.password | default (print .prefix "_PASSWORD") }}
              valueFrom:
                secretKeyRef:
                  name: {{ $status.secretName }}
                  key: password
            {{- end }}
          resources:
            requests:
              cpu: {{ $spec.cpu }}
              memory: {{ $spec.memory }}
            limits:
              memory: {{ $spec.memory }}
          readinessProbe:
            {{- with $spec.healthPath }}
            httpGet:
              path: {{ . }}
              port: http
            {{- else }}
            tcpSocket:
              port: http
            {{- end }}
            periodSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL`,
  },
  {
    key: 'service',
    manifest: `${head('v1', 'Service', '{{ $name }}')}
spec:
  selector:
    platform.example.org/workload: {{ $name }}
    app.kubernetes.io/component: app
  ports:
    - name: http
      port: {{ $spec.port }}
      targetPort: http`,
  },
  {
    key: 'autoscaler',
    when: '$spec.autoscaling',
    manifest: `${head('autoscaling/v2', 'HorizontalPodAutoscaler', '{{ $name }}')}
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: {{ $name }}
  minReplicas: {{ $spec.autoscaling.minReplicas }}
  maxReplicas: {{ $spec.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: {{ $spec.autoscaling.targetCpuPercent }}`,
  },
];

const NAMESPACE: Composed = {
  key: 'namespace',
  manifest: '\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: {{ $namespace }}',
};

/** Ready when the observed resource has this condition or, given none, as soon as it exists. */
function annotations(key: string, condition?: string): string {
  const seen = `(get $observed "${key}")`;
  const ready = condition ? `and ${seen} (eq (getResourceCondition "${condition}" ${seen}).Status "True")` : seen;
  return `
  annotations:
    gotemplating.fn.crossplane.io/composition-resource-name: ${key}
    gotemplating.fn.crossplane.io/ready: "{{ if ${ready} }}True{{ else }}False{{ end }}"`;
}

function native({ key, manifest }: Composed): string {
  return manifest.replace(
    '\nmetadata:',
    (line) => line + annotations(key, key === 'deployment' ? 'Available' : undefined),
  );
}

function wrapped({ key, manifest }: Composed): string {
  return `
apiVersion: kubernetes.m.crossplane.io/v1alpha1
kind: Object
metadata:
  name: {{ $name }}-${key}${annotations(key, 'Ready')}
spec:
  providerConfigRef:
    kind: ClusterProviderConfig
    name: {{ $spec.target }}${key === 'namespace' ? '\n  managementPolicies: [Observe, Create, Update]' : ''}
  forProvider:
    manifest:${manifest.replaceAll('\n', '\n      ')}`;
}

export function plainWorkload(placement: 'local' | 'remote'): string {
  const [resources, print] = placement === 'local' ? [RESOURCES, native] : [[NAMESPACE, ...RESOURCES], wrapped];
  const documents = resources.map((one) =>
    one.when ? `{{- if ${one.when} }}\n---${print(one)}\n{{- end }}` : `---${print(one)}`,
  );
  const status = `---
apiVersion: platform.example.org/v1alpha1
kind: Workload
status:
  connected: {{ and $wired (not (empty $bindings)) }}
  target: ${placement === 'local' ? 'local' : '{{ $spec.target }}'}
  observedGeneration: {{ $xr.metadata.generation }}`;
  return [LOOK_UPS, ...documents, status].join('\n');
}
