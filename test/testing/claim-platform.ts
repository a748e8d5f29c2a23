import { App, composition, ConfigMap, doc, statusDoc, templateStep, xrd } from './platform';

export const AppClaim = { ...App, kind: 'AppClaim' };

const text = { type: 'string' };
const meta = (kind: string, body: string) =>
  `\n---\napiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1\nkind: ${kind}\n${body}\n`;
const note = doc(
  'note',
  ConfigMap,
  'data: { owner: "{{ dig "claimRef" "namespace" "nobody" $spec }}", size: "{{ $spec.size }}" }',
  'namespace: default',
).replace(
  'annotations: {',
  `annotations: { gotemplating.fn.crossplane.io/ready: "{{ ternary "False" "True" (eq $spec.size "stuck") }}",`,
);
const template = [
  `{{ if ne $spec.size "none" }}${note}{{ end }}`,
  statusDoc('{ url: here }'),
  meta('CompositeConnectionDetails', 'data: { user: YQ==, other: Yg== }'),
  meta(
    'ClaimConditions',
    'conditions: [{ type: Shared, status: "True", reason: A, target: CompositeAndClaim }, { type: Own, status: "True", reason: B }]',
  ),
].join('');

const definition: any = xrd({
  spec: { type: 'object', properties: { size: { ...text, default: 'small' } } },
  status: { url: text },
  claimNames: { kind: 'AppClaim', plural: 'appclaims' },
  connectionSecretKeys: ['user'],
});
delete definition.spec.scope;
const composing: any = composition([templateStep(template)]);
composing.spec.writeConnectionSecretsToNamespace = 'default';

/** A v1 API with claims. The size `stuck` is never ready, and `none` composes nothing. */
export const claimPlatform = [{ ...definition, apiVersion: 'apiextensions.crossplane.io/v1' }, composing];

export const claim = (spec: object = {}, metadata: object = {}) => ({
  ...AppClaim,
  metadata: { name: 'orders', namespace: 'shop', ...metadata },
  spec: { writeConnectionSecretToRef: { name: 'login' }, ...spec },
});
