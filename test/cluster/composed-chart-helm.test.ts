import { Helm } from 'cdk8s';
import { ComposedChart, generateSecret } from 'cdk8s-crossplane';
import { z } from 'zod';
import { running } from '../composition/platform';
import { scratchFolder } from '../manifests/scratch-folder';
import { requirePrograms } from './servers';

const NAME = '{{ printf "%s-cache" .Release.Name | trunc 63 }}';
const LABELS = '{ app: cache, release: {{ .Release.Name }} }';

const chartFolder = scratchFolder({
  'Chart.yaml': 'apiVersion: v2\nname: cache\nversion: 1.0.0\n',
  'templates/settings.yaml': `
apiVersion: v1
kind: ConfigMap
metadata: { name: ${NAME} }
data:
  host: ${NAME}.{{ .Release.Namespace }}.svc
  motto: {{ .Values.motto | default "none" | quote }}
  encoded: {{ .Values.password | default "none" | b64enc }}`,
  'templates/deployment.yaml': `
apiVersion: apps/v1
kind: Deployment
metadata: { name: ${NAME}, namespace: {{ .Release.Namespace }} }
spec:
  replicas: {{ .Values.replicas }}
  selector: { matchLabels: ${LABELS} }
  template:
    metadata:
      labels: ${LABELS}
      annotations:
        checksum/settings: {{ include (print .Template.BasePath "/settings.yaml") . | sha256sum }}
    spec:
      containers:
        - name: cache
          image: "cache:{{ .Values.tag }}"
          envFrom: [{ configMapRef: { name: ${NAME} } }]`,
});

const FIELDS = { tag: z.string().min(1), replicas: z.int().min(0) };

function release(propsOf = (_markers, _spec) => ({})) {
  const build = (spec) => (chart, markers) =>
    new Helm(chart, 'helm', {
      chart: chartFolder,
      releaseName: markers.name,
      namespace: chart.namespace,
      values: { tag: markers.text(spec.tag), replicas: markers.integer(spec.replicas) },
      ...propsOf(markers, spec),
    });
  return running(FIELDS, (c, { spec }) => new ComposedChart(c, 'app', { build: build(spec) }), {
    spec: { tag: '1"\n2', replicas: 3 },
  });
}

beforeAll(() => requirePrograms('helm'));

test("a Helm chart is composed for each XR, with the XR's values and a release name of its own", async () => {
  const { sim, xr } = release();
  await sim.settle({ healthy: true });
  expect(xr.ready).toBe(true);
  expect(xr.keys).toEqual(['app.helm.cache-configmap', 'app.helm.cache-deployment']);
  const [settings, deployment] = xr.keys.map((key): any => xr.resource(key).manifest);
  const { name } = settings.metadata;
  expect(name).toMatch(/^shop-app-[0-9a-f]{8}-cache$/);
  expect(settings.data.host).toBe(`${name}.default.svc`);
  expect(deployment.spec).toMatchObject({
    replicas: 3,
    selector: { matchLabels: { release: name.replace('-cache', '') } },
    template: { spec: { containers: [{ image: 'cache:1"\n2', envFrom: [{ configMapRef: { name } }] }] } },
  });
});

test.each<[string, any, string]>([
  ["Helm's default release name", () => ({ releaseName: undefined }), "Helm's releaseName: name"],
  [
    'a value that the chart encodes',
    ({ text }) => ({ values: { password: text(generateSecret()) } }),
    'data.encoded of the ConfigMap',
  ],
  [
    'a value that the chart hashes',
    ({ text }, spec) => ({ values: { motto: text(spec.tag) } }),
    'annotations.checksum/settings of the Deployment',
  ],
])('%s is refused', (_name, propsOf, message) => {
  expect(() => release(propsOf)).toThrow(message);
});
