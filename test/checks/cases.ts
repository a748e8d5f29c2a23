import { ApiObject, Chart, Testing } from 'cdk8s';
import { folderOf } from './folders';
import {
  api,
  clusterRole,
  composition,
  configMap,
  core,
  deployment,
  doc,
  flux,
  named,
  object,
  pkg,
  provider,
  query,
  ROLLED_OUT,
  runtimeConfig,
  secret,
  status,
  step,
  text,
  version,
  workload,
  wrap,
  xr,
  xrd,
} from './manifests';

/** Builds the mistake when `bad`, and otherwise the nearest thing that is right. The finding must say `says`. */
type Case = [id: string, says: string | RegExp, build: (bad: boolean) => any];

const NAME = '{{ $xr.metadata.name }}';
const READY = 'gotemplating.fn.crossplane.io/ready';
const frozen = (bad) => (bad ? {} : { 'x-kubernetes-validations': [{ rule: 'self == oldSelf' }] });
const functions = [pkg('Function', 'function-go-templating'), pkg('Function', 'function-auto-ready')];
const bucket = { apiVersion: 's3.aws.m.upbound.io/v1beta1', kind: 'Bucket', spec: { forProvider: {} } };
const observed = (key, path) => `dig "resources" "${key}" "resource" ${path} "" .observed`;
const lookUp = (fields) =>
  `---\napiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1\nkind: ExtraResources\nrequirements:\n  found: { apiVersion: v1, kind: ConfigMap, ${fields} }\n`;
const selecting = (name, list, entry, spec = {}) =>
  composition('', {
    before: [
      step(name, name === 'extra-resources' ? name : 'environmentconfigs', {
        spec: { [list]: [{ type: 'Selector', ...entry }], ...spec },
      }),
    ],
  });
const patching = (resources) =>
  composition('', { more: { pipeline: [step('patch-and-transform', 'pt', { resources })] } });
const password = (assign) =>
  `{{- $password := ${observed('login', '"data" "password"')} }}\n{{- if not $password }}{{ $password ${assign} randAlphaNum 24 | b64enc }}{{ end }}\n` +
  doc('login', secret({ password: '{{ $password }}' }));
const postgres = (image, mountPath, spec = {}) =>
  workload('StatefulSet', { image, volumeMounts: [{ name: 'data', mountPath }] }, spec);
const claim = (storage) => ({
  volumeClaimTemplates: [
    { metadata: { name: 'data' }, spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage } } } },
  ],
});
const environment = (name, region) =>
  named(
    'apiextensions.crossplane.io/v1beta1',
    'EnvironmentConfig',
    name,
    { data: { region } },
    { labels: { stage: 'prod' } },
  );
const byStage = { matchLabels: [{ key: 'stage', type: 'Value', value: 'prod' }] };

const service = (port) => named('v1', 'Service', 'web', { spec: { ports: [{ port }] } });
const withInput = (name, group, input) => [xrd(), composition('', { more: { pipeline: [step(name, group, input)] } })];
const transforming = (transform) =>
  patching([{ name: 'a', base: bucket, patches: [{ fromFieldPath: 'spec.a', transforms: [transform] }] }]);
const awsConfig = named('aws.m.upbound.io/v1beta1', 'ClusterProviderConfig', 'prod');
const bucketOn = (name) => ({
  ...bucket,
  spec: { forProvider: {}, providerConfigRef: { kind: awsConfig.kind, name } },
});

export const cases: Case[] = [
  [
    'manifest-invalid',
    'It is served as batch/v1',
    (bad) =>
      api(
        doc('a', wrap(named(bad ? 'batch/v1beta1' : 'batch/v1', 'CronJob', 'a'), { managementPolicies: ['Observe'] })),
      ),
  ],
  ['manifest-invalid', 'spec.ports[0].port: expected integer', (bad) => service(bad ? '80' : 80)],
  ['manifest-invalid', 'Service in Object wrapper would be refused', (bad) => wrap(service(bad ? 70000 : 80))],
  [
    'manifest-invalid',
    'spec.ports: Required value',
    (bad) => wrap(named('v1', 'Service', 'web'), { managementPolicies: [bad ? '*' : 'Observe'] }),
  ],
  [
    'manifest-invalid',
    'must be a valid IP address',
    (bad) => named('v1', 'Service', 'web', { spec: { ports: [{ port: 1 }], clusterIP: bad ? 'ip' : '${IP}' } }),
  ],
  [
    'manifest-invalid',
    'Did you mean Composition?',
    (bad) => ({ ...composition(''), kind: bad ? 'Compositon' : 'Composition' }),
  ],
  [
    'manifest-invalid',
    'spec.packagePullPolicy: expected string',
    (bad) =>
      named('pkg.crossplane.io/v1', 'Provider', 'p', {
        spec: { package: 'a.io/b/c:v1', packagePullPolicy: bad || 'Never' },
      }),
  ],
  [
    'manifest-invalid',
    'Did you mean readiness?',
    (bad) => api(doc('a', wrap(configMap(), { [bad ? 'readyness' : 'readiness']: { policy: 'SuccessfulCreate' } }))),
  ],
  [
    'function-input-invalid',
    'transforms[0].string.type: Required value',
    (bad) => transforming({ type: 'string', string: { fmt: '%s', ...(!bad && { type: 'Format' }) } }),
  ],
  [
    'function-input-invalid',
    'string.type: Unsupported value',
    (bad) => transforming({ type: 'string', string: { type: bad ? 'Concat' : 'Join', join: { separator: '' } } }),
  ],
  [
    'function-input-invalid',
    'Did you mean inline?',
    (bad) =>
      withInput('go-templating', 'gotemplating', { source: 'Inline', [bad ? 'inlin' : 'inline']: { template: ' ' } }),
  ],
  [
    'function-input-invalid',
    'spec.environmentConfigs[0].ref: Required value',
    (bad) =>
      withInput('environment-configs', 'environmentconfigs', {
        spec: { environmentConfigs: [{ toFieldPath: 'a', ...(!bad && { ref: { name: 'a' } }) }] },
      }),
  ],
  [
    'reference-unresolved',
    'there is none named nope',
    (bad) => [api(''), xr({ crossplane: { compositionRef: { name: bad ? 'nope' : 'app' } } })],
  ],
  ['reference-unresolved', 'can never get a composition', (bad) => [xrd(), xr(), bad ? core() : []]],
  [
    'reference-unresolved',
    'enforcedCompositionRef names nope',
    (bad) => api('', {}, { more: { enforcedCompositionRef: { name: bad ? 'nope' : 'app' } } }),
  ],
  [
    'reference-unresolved',
    'Ap.example.org, which no XRD',
    (bad) => [xrd(), composition('', { kind: bad ? 'Ap' : 'App' })],
  ],
  [
    'reference-unresolved',
    'DeploymentRuntimeConfig tund',
    (bad) => [pkg('Provider', 'provider-sql', undefined, 'tund'), bad ? runtimeConfig() : []],
  ],
  [
    'reference-unresolved',
    'ClusterProviderConfig prdo, which the inputs do not define. They define prod.',
    (bad) => [
      awsConfig,
      api(doc('a', bucketOn(bad ? 'prdo' : '{{ $xr.spec.account }}')), { account: text }, { required: ['account'] }),
    ],
  ],
  [
    'xr-refused',
    'defines Shelf.example.org',
    (bad) => [xrd(), xr({}, 'a', 'Shelf'), bad ? [] : xrd({}, { kind: 'Shelf' })],
  ],
  [
    'defined-twice',
    'and differently',
    (bad) => [service(80), { ...service(81), metadata: { name: bad ? 'web' : 'api' } }],
  ],
  [
    'kustomization-not-built',
    'CDK8S_CROSSPLANE_BUILD is false: images',
    (bad) =>
      folderOf({
        'kustomization.yaml': [{ resources: ['a.yaml'], images: bad ? [{ name: 'a' }] : [] }],
        'a.yaml': [deployment],
      }),
  ],
  [
    'management-policies-unsupported',
    '[Observe, Update, Delete]',
    (bad) => wrap(configMap(), { managementPolicies: ['Observe', 'Update', 'Delete', ...(bad ? [] : ['Create'])] }),
  ],
  [
    'xrd-invalid',
    'scale.specReplicasPath is "spec.n"',
    (bad) => {
      const scale = { specReplicasPath: bad ? 'spec.n' : '.spec.n', statusReplicasPath: '.status.n' };
      const counted = { n: { type: 'integer' } };
      return xrd({}, { more: { versions: [{ ...version(counted, { status: counted }), subresources: { scale } }] } });
    },
  ],
  [
    'xrd-invalid',
    'the message of a rule of spec.a must be text',
    (bad) =>
      xrd({ a: { ...text, 'x-kubernetes-validations': [{ rule: 'self != "a"', message: bad ? false : 'no' }] } }),
  ],
  ['xrd-invalid', 'a pattern that Go cannot compile', (bad) => xrd({ a: { ...text, pattern: bad ? '^(?!a)' : '^b' } })],
  [
    'package-installed-twice',
    'as both one and two',
    (bad) =>
      ['one', 'two'].map((name) =>
        named('pkg.crossplane.io/v1', 'Function', name, {
          spec: { package: 'a.io/b/c:v1', skipDependencyResolution: !bad },
        }),
      ),
  ],
  ['object-default-readiness', 'as soon as its Deployment is applied', (bad) => wrap(bad ? deployment : configMap())],
  [
    'object-default-readiness',
    'Object "web"',
    (bad) => api(doc('web', wrap(deployment, bad ? {} : query(ROLLED_OUT)))),
  ],
  [
    'object-default-readiness',
    'Object "web"',
    (bad) =>
      patching([
        {
          name: 'web',
          base: wrap(deployment),
          patches: [{ toFieldPath: bad ? 'spec.watch' : 'spec.readiness.policy' }],
        },
      ]),
  ],
  [
    'object-impossible-readiness',
    'no Ready condition',
    (bad) => wrap(bad ? deployment : bucket, { readiness: { policy: 'DeriveFromObject' } }),
  ],
  [
    'object-impossible-readiness',
    'no conditions for the query',
    (bad) => wrap(bad ? configMap() : deployment, query('object.status.conditions.exists(c, c.type == "Available")')),
  ],
  [
    'readiness-query-invalid',
    'does not compile',
    (bad) => wrap(configMap(), query(bad ? 'object.kind ==' : 'object.kind == "x"')),
  ],
  [
    'readiness-query-invalid',
    'not known to be a bool',
    (bad) => wrap(bucket, query(`object.status.ready${bad ? '' : ' == true'}`)),
  ],
  [
    'readiness-query-invalid',
    'uses lowerAscii',
    (bad) => wrap(bucket, query(`object.kind${bad ? '.lowerAscii()' : ''} == "x"`)),
  ],
  [
    'readiness-passes-stuck-rollout',
    'rollout is stuck',
    (bad) => wrap(deployment, query(bad ? 'object.status.readyReplicas == object.spec.replicas' : ROLLED_OUT)),
  ],
  [
    'watch-without-flag',
    'runs without --enable-watches',
    (bad) => [wrap(configMap(), { watch: true }), provider(`--enable-watches${bad ? '=false' : ''}`)],
  ],
  [
    'watch-without-rights',
    'cannot list or watch ConfigMap',
    (bad) =>
      folderOf({
        'plane.yaml': [wrap(configMap(), { watch: true })],
        'targets/edge/access.yaml': [
          clusterRole('', 'configmaps'),
          named('rbac.authorization.k8s.io/v1', bad ? 'RoleBinding' : 'ClusterRoleBinding', 'rights', {
            roleRef: { name: 'rights' },
            subjects: [{ name: 'crossplane' }],
          }),
        ],
      }),
  ],
  [
    'runtime-container-misnamed',
    '"provider"',
    (bad) => runtimeConfig({ name: 'provider', ...(!bad && { image: 'sidecar:1' }) }),
  ],
  [
    'runtime-config-unused',
    'tuned',
    (bad) => [runtimeConfig(), pkg('Provider', 'provider-helm', undefined, bad ? undefined : 'tuned')],
  ],
  [
    'service-account-shared',
    'provider-s3, provider-iam',
    (bad) => [
      runtimeConfig({}, { serviceAccountTemplate: { metadata: bad ? { name: 'aws' } : { labels: { a: 'b' } } } }),
      ...['provider-s3', 'provider-iam'].map((name) => pkg('Provider', name, undefined, 'tuned')),
    ],
  ],
  ['function-not-installed', 'function-auto-ready', (bad) => [composition(''), functions.slice(0, bad ? 1 : 2)]],
  [
    'package-installed-twice',
    'both function-kcl and kcl',
    (bad) =>
      ['function-kcl', bad ? 'kcl' : 'function-kcl'].map((name, index) =>
        pkg('Function', name, `example.org/a/function-kcl:v0.1.${index}`),
      ),
  ],
  [
    'package-unqualified',
    'no registry',
    (bad) => pkg('Provider', 'p', `${bad ? '' : 'example.org:5000/'}contrib/p:v1.0.0`),
  ],
  [
    'package-unpinned',
    '"latest"',
    (bad) => pkg('Provider', 'p', `example.org/a/p:${bad ? 'latest' : `latest@sha256:${'a'.repeat(64)}`}`),
  ],
  [
    'package-unpinned',
    'no tag or digest',
    (bad) => pkg('Provider', 'p', `example.org:5000/a/p${bad ? '' : ':v1.0.0'}`),
  ],
  [
    'operations-without-flag',
    'will never run',
    (bad) => [
      named('ops.crossplane.io/v1alpha1', 'CronOperation', 'backup'),
      core(bad ? '--debug' : '--enable-operations'),
    ],
  ],
  [
    'circuit-breaker-burst',
    '5 watched Objects',
    (bad) => [
      api(['a', 'b', 'c', 'd', 'e'].map((name) => doc(name, wrap(configMap(), { watch: true }, { name }))).join('')),
      core(...(bad ? [] : ['--circuit-breaker-burst=1000'])),
    ],
  ],
  [
    'kind-not-granted',
    'create, update, patch, delete StatefulSet.apps',
    (bad) => [
      api(doc('db', workload('StatefulSet')) + doc('web', deployment) + doc('bucket', bucket)),
      clusterRole('apps', 'statefulsets', bad ? ['get', 'list', 'watch'] : ['*'], {
        'rbac.crossplane.io/aggregate-to-crossplane': 'true',
      }),
    ],
  ],
  [
    'cluster-scoped-under-namespaced',
    'Namespace "home"',
    (bad) => api(doc('home', (bad ? (one) => one : wrap)(named('v1', 'Namespace', 'home')))),
  ],
  [
    'foreign-namespace',
    'the namespace gateway',
    (bad) => api(doc('route', configMap({}, { namespace: bad ? 'gateway' : '{{ $xr.metadata.namespace }}' }))),
  ],
  [
    'xrd-invalid',
    'spec.size has the default "medium"',
    (bad) => xrd({ size: { ...text, enum: ['small', 'large'], default: bad ? 'medium' : 'small' } }),
  ],
  ['xrd-invalid', 'spec.size has no type', (bad) => xrd({ size: bad ? {} : { 'x-kubernetes-int-or-string': true } })],
  [
    'xrd-invalid',
    'not valid CEL',
    (bad) => xrd({ size: { type: 'integer', 'x-kubernetes-validations': [{ rule: bad ? 'self >' : 'self > 1' }] } }),
  ],
  [
    'xrd-invalid',
    'type of spec.size must be one of',
    (bad) => {
      const definition = xrd({ size: { type: bad ? 'text' : 'string' } });
      definition.spec.versions[0].schema.openAPIV3Schema.properties.spec.type = 'ignored';
      return definition;
    },
  ],
  ['xrd-invalid', 'must be referenceable', (bad) => xrd({}, { referenceable: !bad })],
  [
    'composition-invalid',
    'spec.mode: Unsupported value: "pipeline"',
    (bad) => composition('', { more: { mode: bad ? 'pipeline' : 'Pipeline' } }),
  ],
  ['xrd-name', '64 characters', (bad) => xrd({}, { group: `${'g'.repeat(bad ? 55 : 54)}.org` })],
  ['xrd-name', 'must be named apps.example.org', (bad) => xrd({}, { name: bad ? 'app.example.org' : undefined })],
  [
    'schema-dropped',
    'settings beside spec',
    (bad) => (bad ? xrd({}, { root: { settings: text } }) : xrd({ settings: text })),
  ],
  [
    'version-fields-lost',
    'v2 has spec.tier',
    (bad) =>
      xrd(
        {},
        {
          more: {
            versions: [
              version({ size: text, ...(!bad && { tier: text }) }),
              version({ tier: text }, { name: 'v2', referenceable: false }),
            ],
          },
        },
      ),
  ],
  [
    'composition-version',
    'example.org/v2',
    (bad) => [
      xrd(
        {},
        { more: { versions: [version({}, { referenceable: !bad }), version({}, { name: 'v2', referenceable: bad })] } },
      ),
      composition(''),
    ],
  ],
  [
    'nested-default-unreachable',
    'spec.backup.days',
    (bad) => xrd({ backup: object({ days: { type: 'integer', default: 7 } }, bad ? {} : { default: {} }) }),
  ],
  [
    'xr-field-misspelt',
    'reads spec.imgae',
    (bad) =>
      api(doc('a', configMap({ image: `x{{ $xr.spec.${bad ? 'imgae' : 'image'} | default "y" }}` })), { image: text }),
  ],
  [
    'no-default-composition',
    'app, other',
    (bad) => [
      xrd({}, { more: bad ? {} : { defaultCompositionRef: { name: 'app' } } }),
      composition(''),
      composition('', { name: 'other' }),
    ],
  ],
  [
    'outputs-differ',
    'status.port',
    (bad) => [
      xrd({}, { status: { host: text, port: text } }),
      composition(status('status: { host: a, port: b }')),
      composition(status(`status: { host: c${bad ? '' : ', port: d'} }`), { name: 'other' }),
    ],
  ],
  [
    'status-undeclared',
    'status.host',
    (bad) => api(status('status: { host: a }'), {}, { status: bad ? {} : { host: text } }),
  ],
  [
    'status-undeclared',
    'patches status.arn',
    (bad) => [
      xrd({}, { status: bad ? {} : { arn: text } }),
      patching([
        {
          name: 'bucket',
          base: bucket,
          patches: [
            { type: 'ToCompositeFieldPath', fromFieldPath: 'status.atProvider.arn', toFieldPath: 'status.arn' },
          ],
        },
      ]),
    ],
  ],
  ['template-invalid', 'does not parse', (bad) => composition(bad ? '{{ if true }}' : '{{ if true }}{{ end }}')],
  [
    'selector-path-optional',
    'spec.databaseRef',
    (bad) => [
      xrd({ databaseRef: bad ? text : { ...text, default: '' } }),
      selecting('extra-resources', 'extraResources', {
        ...{ apiVersion: 'v1', kind: 'Namespace', into: 'found' },
        selector: { matchLabels: [{ key: 'name', valueFromFieldPath: 'spec.databaseRef' }] },
      }),
    ],
  ],
  [
    'look-up-spans-namespaces',
    'every namespace',
    (bad) => api(lookUp(`namespace: team, ${bad ? 'matchLabels: { role: main }' : 'matchName: main'}`)),
  ],
  [
    'look-up-without-namespace',
    'never finds',
    (bad) => api(lookUp(`matchName: main${bad ? '' : ', namespace: team'}`)),
  ],
  [
    'environment-selection',
    'still fails',
    (bad) =>
      selecting(
        'environment-configs',
        'environmentConfigs',
        { selector: { ...byStage, mode: bad ? 'Single' : 'Multiple' } },
        { policy: { resolution: 'Optional' } },
      ),
  ],
  [
    'environment-selection',
    'differ in region',
    (bad) => [
      selecting('environment-configs', 'environmentConfigs', { selector: { ...byStage, mode: 'Multiple' } }),
      [environment('a', 'eu'), environment('b', bad ? 'us' : 'eu')],
    ],
  ],
  [
    'v1-connection-settings',
    'writeConnectionSecretsToNamespace',
    (bad) => [
      xrd({}, { more: bad ? {} : { scope: 'LegacyCluster' } }),
      composition('', { more: { writeConnectionSecretsToNamespace: 'team' } }),
    ],
  ],
  [
    'secret-in-object',
    "Object's status",
    (bad) => [wrap(secret({ password: 'YQ==' })), provider(bad ? '--debug' : '--sanitize-secrets')],
  ],
  [
    'secret-exposed',
    'status.password',
    (bad) =>
      api(
        password('=') + status(`status: { password: "${bad ? '{{ $password | b64dec }}' : 'login'}" }`),
        {},
        { status: { password: text } },
      ),
  ],
  [
    'secret-exposed',
    'data.url of ConfigMap',
    (bad) =>
      api(
        password('=') +
          doc('settings', configMap({ url: `postgres://app${bad ? ':{{ $password | b64dec }}' : ''}@db` })),
      ),
  ],
  [
    'credentials-in-tenant-namespace',
    'Its Secret is in demo',
    (bad) => [
      wrap(configMap(), {}, { namespace: 'demo' }),
      named('kubernetes.m.crossplane.io/v1alpha1', 'ClusterProviderConfig', 'edge', {
        spec: { credentials: { secretRef: { namespace: bad ? 'demo' : 'platform' } } },
      }),
    ],
  ],
  [
    'job-reruns',
    'created again',
    (bad) =>
      (bad ? wrap : (one) => one)(named('batch/v1', 'Job', 'migrate', { spec: { ttlSecondsAfterFinished: 30 } })),
  ],
  [
    'replicas-beside-autoscaler',
    'fights its autoscaler',
    (bad) =>
      api(
        doc('web', workload('Deployment', {}, bad ? { replicas: 2 } : {})) +
          doc(
            'scaler',
            named('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', {
              spec: { scaleTargetRef: { kind: 'Deployment', name: 'web' } },
            }),
          ),
      ),
  ],
  ['postgres-data-path', 'Postgres 18', (bad) => postgres(`postgres:${bad ? 18 : 17}`, '/var/lib/postgresql/data')],
  [
    'postgres-data-path',
    'Postgres 17',
    (bad) => postgres(`docker.io/library/postgres:${bad ? 17 : 18}-alpine`, '/var/lib/postgresql'),
  ],
  [
    'redis-without-maxmemory',
    'does not tell Redis',
    (bad) =>
      workload('StatefulSet', {
        image: 'redis:7',
        resources: { limits: { memory: '128Mi' } },
        args: bad ? ['--maxmemory-policy', 'allkeys-lru'] : ['--maxmemory', '96mb'],
      }),
  ],
  [
    'canary-not-honoured',
    'goes to App shop',
    (bad) => [
      [xrd(), composition('', { metadata: { labels: { channel: 'canary' } } })],
      xr(bad ? {} : { crossplane: { compositionRevisionSelector: { matchLabels: { channel: 'stable' } } } }),
    ],
  ],
  [
    'near-annotation-limit',
    'near the 256 KiB',
    (bad) => configMap({ big: 'x'.repeat(bad ? 230_000 : 180_000) }, { name: 'big' }),
  ],
  [
    'object-too-large',
    "etcd's limit is 1536 KiB",
    (bad) => {
      const annotations = { 'argocd.argoproj.io/sync-options': 'ServerSideApply=true' };
      return configMap({ big: 'x'.repeat(bad ? 1_600_000 : 1_000_000) }, { name: 'big', annotations });
    },
  ],
  [
    'text-changes-type',
    'has a boolean at data.tls',
    (bad) => api(doc('settings', configMap({ tls: bad ? '<<no>>' : 'no' }))),
  ],
  [
    'text-changes-type',
    'the text "0o10"',
    (bad) => {
      const app = Testing.app();
      new ApiObject(new Chart(app, 'chart'), 'settings', configMap({ mode: bad ? '0o10' : '010' }));
      return app;
    },
  ],
  [
    'suppression-invalid',
    'gives no reason',
    (bad) => configMap({}, { annotations: { 'suppress.cdk8s-crossplane/job-reruns': bad ? ' ' : 'Meant.' } }),
  ],
  [
    'suppression-invalid',
    'no rule "job-rerun"',
    (bad) => configMap({}, { annotations: { [`suppress.cdk8s-crossplane/job-rerun${bad ? '' : 's'}`]: 'Meant.' } }),
  ],
  [
    'rewritten-in-delivery',
    '${DB_USER}',
    (bad) =>
      folderOf({
        'sync.yaml': [flux('apis', { postBuild: { substitute: { REGION: 'eu' } } })],
        'apis/app.yaml': [
          composition('# ${REGION} ${DB_USER}', {
            metadata: { annotations: bad ? {} : { 'kustomize.toolkit.fluxcd.io/substitute': 'disabled' } },
          }),
        ],
      }),
  ],
  [
    'rewritten-in-delivery',
    'Helm would evaluate',
    (bad) => folderOf({ 'Chart.yaml': 'name: apis', [`${bad ? 'templates' : 'files'}/app.yaml`]: [composition('')] }),
  ],
  [
    'first-sync-fails',
    'Flux applies it together',
    (bad) =>
      folderOf({
        'sync.yaml': [flux('apis'), flux('apps')],
        'apis/xrd.yaml': [xrd()],
        [`${bad ? 'apis' : 'apps'}/xr.yaml`]: [xr()],
      }),
  ],
  [
    'tracking-label-copied',
    'app.kubernetes.io/instance',
    (bad) =>
      api(
        doc(
          'settings',
          wrap(
            configMap(
              {},
              {
                labels: `<<{{ omit $xr.metadata.labels "${bad ? 'other' : 'app.kubernetes.io/instance'}" | toJson }}>>`,
              },
            ),
          ),
        ),
      ),
  ],
  ['xr-refused', 'defines Ap.example.org', (bad) => [xrd({}), xr({}, 'shop', bad ? 'Ap' : 'App')]],
  ['xr-refused', 'spec.imgae', (bad) => [xrd({ image: text }), xr({ [bad ? 'imgae' : 'image']: 'nginx' })]],
  [
    'render-fails',
    'App shop',
    (bad) => [
      api('# {{ index $xr.spec.tags "a" }}', {
        tags: { type: 'object', additionalProperties: text, ...(!bad && { default: {} }) },
      }),
      xr(),
    ],
  ],
  [
    'composed-resource-invalid',
    'metadata.labels',
    (bad) => [
      api(
        doc('settings', configMap({}, { labels: { owner: '{{ $xr.spec.owner }}' } })),
        { owner: text },
        { required: ['owner'] },
      ),
      xr({ owner: bad ? 'a b' : 'ab' }),
    ],
  ],
  [
    'missing-value-printed',
    'metadata.name',
    (bad) =>
      api(doc('settings', configMap({}, { name: `${NAME}-{{ $xr.spec.suffix }}` })), {
        suffix: bad ? text : { ...text, default: 'a' },
      }),
  ],
  [
    'duplicate-key',
    'only the Service is created',
    (bad) => api(doc('web', deployment) + doc(bad ? 'web' : 'service', named('v1', 'Service', 'web'))),
  ],
  [
    'duplicate-key',
    '"a-b"',
    (bad) => [
      api(
        `{{- range $xr.spec.hosts }}\n${doc(bad ? '{{ replace "." "-" . }}' : '{{ . }}', configMap({ host: '{{ . }}' }))}{{- end }}`,
        {
          hosts: { type: 'array', items: text },
        },
      ),
      xr({ hosts: ['a.b', 'a-b'] }),
    ],
  ],
  [
    'index-based-key',
    '"host-0"',
    (bad) => [
      api(
        `{{- range $i, $host := $xr.spec.hosts }}\n${doc(`host-{{ ${bad ? '$i' : '$host'} }}`, configMap({ host: '{{ $host }}' }))}{{- end }}`,
        { hosts: { type: 'array', items: text } },
      ),
      xr({ hosts: ['node-0', 'node-1', 'node-2'] }),
    ],
  ],
  [
    'name-collision',
    'ConfigMap sample-settings',
    (bad) => [
      api(doc('settings', configMap({}, { name: `${NAME}-settings` }))),
      [
        xrd({}, { kind: 'Db' }),
        composition(doc('settings', configMap({}, { name: `${NAME}${bad ? '' : '-db'}-settings` })), {
          name: 'db',
          kind: 'Db',
        }),
      ],
    ],
  ],
  [
    'name-collision',
    'both compose the ConfigMap shared',
    (bad) => [
      api(doc('settings', wrap(configMap({}, { name: bad ? 'shared' : NAME }), {}, { name: NAME }))),
      [xr({}, 'one'), xr({}, 'two')],
    ],
  ],
  [
    'name-too-long',
    '63 characters',
    (bad) =>
      api(
        doc('service', named('v1', 'Service', `${NAME}-headless`, { spec: { clusterIP: 'None' } })),
        {},
        { root: bad ? {} : { metadata: object({ name: { ...text, maxLength: 54 } }) } },
      ),
  ],
  [
    'dropped-when-unready',
    'ConfigMap "app" is deleted',
    (bad) =>
      api(
        `${doc('db', bucket)}{{- $all := .observed.resources | default dict }}\n` +
          `{{- if or (eq (getResourceCondition "Ready" $all.db).Status "True") ${bad ? 'false' : '$all.app'} }}\n${doc('app', configMap())}{{- end }}`,
      ),
  ],
  [
    'green-over-broken',
    'can be down',
    (bad) =>
      api(
        doc('web', {
          ...deployment,
          metadata: {
            annotations: {
              [READY]: bad
                ? 'True'
                : `{{ eq (${observed('web', '"status" "unavailableReplicas"')} | toString) "" | ternary "True" "False" }}`,
            },
          },
        }),
      ),
  ],
  [
    'green-over-broken',
    'stuck in a rollout',
    (bad) => api(doc('web', workload('Deployment', {}, { replicas: bad ? 1 : 3 }))),
  ],
  [
    'never-ready',
    'ResourceQuota "quota"',
    (bad) =>
      api(doc('quota', named('v1', 'ResourceQuota', 'quota', {}, { annotations: bad ? {} : { [READY]: 'True' } }))),
  ],
  [
    'xr-not-working',
    'is never Ready: Unready resources: settings',
    (bad) =>
      api(
        doc('settings', named('v1', 'ConfigMap', 'settings', {}, { annotations: { [READY]: bad ? 'False' : 'True' } })),
      ),
  ],
  [
    'never-settles',
    'data.at',
    (bad) =>
      api(doc('stamp', configMap({ at: bad ? '{{ now | unixEpoch }}' : '{{ $xr.metadata.creationTimestamp }}' }))),
  ],
  [
    'fresh-password',
    'data.password',
    (bad) => api(bad ? doc('login', secret({ password: '{{ randAlphaNum 24 | b64enc }}' })) : password('=')),
  ],
  [
    'immutable-field-changes',
    'spec.selector',
    (bad) => {
      const web = doc('web', workload('Deployment', {}, { selector: { matchLabels: { bucket: '{{ $id }}' } } }));
      return api(
        `${doc('bucket', bucket)}{{- $id := ${observed('bucket', '"status" "atProvider" "id"')} }}\n${bad ? web : `{{- if $id }}\n${web}{{- end }}`}`,
      );
    },
  ],
  [
    'edit-renames-resource',
    'left running on the target',
    (bad) =>
      api(doc('settings', wrap(configMap({}, { name: '{{ $xr.spec.appName }}' }))), {
        appName: { ...text, default: 'one', ...frozen(bad) },
      }),
  ],
  [
    'edit-cannot-apply',
    'spec.volumeClaimTemplates',
    (bad) =>
      api(doc('db', workload('StatefulSet', {}, claim('{{ $xr.spec.size }}'))), {
        size: { ...text, default: '1Gi', ...frozen(bad) },
      }),
  ],
  [
    'edit-cannot-apply',
    'an edit of spec.place, and spec.forProvider.region',
    (bad) => {
      const region = '{{ if eq $xr.spec.place `north` }}eu-west-1{{ else }}us-east-1{{ end }}';
      return api(doc('bucket', { ...bucket, spec: { forProvider: { region } } }), {
        place: { ...text, enum: ['north', 'south'], default: 'north', ...frozen(bad) },
      });
    },
  ],
  [
    'edit-cannot-apply',
    'an edit of spec.stores[0].place',
    (bad) => {
      const region = '{{ if eq (first $xr.spec.stores).place `north` }}eu-west-1{{ else }}us-east-1{{ end }}';
      const place = { ...text, enum: ['north', 'south'], default: 'north' };
      const items = { type: 'object', properties: { place } };
      return api(doc('bucket', { ...bucket, spec: { forProvider: { region } } }), {
        stores: { type: 'array', items, minItems: 1, maxItems: 1, default: [{ place: 'north' }], ...frozen(bad) },
      });
    },
  ],
  [
    'edit-cannot-apply',
    'another major version',
    (bad) =>
      api(doc('db', wrap(postgres('postgres:{{ $xr.spec.version }}', '/var/lib/postgresql/data', claim('1Gi')))), {
        version: { ...text, enum: ['16', '17'], default: '16', ...frozen(bad) },
      }),
  ],
  [
    'xr-metadata-ignored',
    'metadata.labels.team',
    (bad) =>
      api(
        status(
          bad
            ? 'metadata: { labels: { team: shop } }'
            : `metadata: { name: ${NAME}, annotations: { ${READY}: "True" } }`,
        ),
      ),
  ],
  [
    'not-rendered',
    'function-own',
    (bad) => [xrd(), composition('', bad ? { more: { pipeline: [step('own', 'own', {})] } } : {})],
  ],
  [
    'not-rendered',
    '/templates',
    (bad) => [
      xrd(),
      bad
        ? composition('', {
            before: [
              { ...step('files', 'gotemplating', { source: 'FileSystem', fileSystem: { dirPath: '/templates' } }) },
            ],
          })
        : composition(''),
    ],
  ],
];
