import { composition, xrd } from '../diff/platform';

export const text = { type: 'string' };
export const flag = { type: 'boolean' };
export const count = { type: 'integer' };
export const oneOf = (...values) => ({ type: 'string', enum: values });
export const listOf = (items) => ({ type: 'array', items });

/** A resource that is ready whatever happens. `key` and `body` are template text. */
export const resource = (key, body = 'data: {}', type = 'apiVersion: v1\nkind: ConfigMap') => `
---
${type}
metadata:
  annotations:
    gotemplating.fn.crossplane.io/composition-resource-name: ${key}
    gotemplating.fn.crossplane.io/ready: "True"
${body}
`;

export const cluster = resource(
  'cluster',
  'spec: { forProvider: {} }',
  'apiVersion: eks.aws.m.upbound.io/v1beta1\nkind: Cluster',
);

export const settings = `
---
apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: ExtraResources
requirements:
  settings: { apiVersion: v1, kind: ConfigMap, matchName: settings, namespace: default }
{{- $settings := dict }}
{{- range getExtraResources . "settings" }}{{ $settings = .resource.data }}{{ end }}
`;

/** A hand-written API, whose template has `$spec`, and `$cluster` for the status of that key. */
export const platform = (properties, template, schema = {}) => [
  xrd({ properties, ...schema }),
  composition({
    all: `{{- $spec := $xr.spec }}{{ $cluster := (getComposedResource . "cluster").status }}${template}`,
  }),
];
