import { externalNameAnnotation } from '../kubernetes/crossplane-kinds';
import { valueAt } from '../kubernetes/field-path';
import { groupKind, groupOf, type KubeObject } from '../kubernetes/manifest';
import { type Fields, isMapping, mapValues, merge, toBase64 } from '../kubernetes/values';
import type { OpenApiSchema } from '../schema/openapi';
import type { ConnectionDetails } from './connection-secrets';
import { sha256 } from './identity';

// What a cloud would have told a provider. Each value is made from the resource's name, so it is the same on each run.

export function externalNameOf({ metadata }: KubeObject): string {
  return metadata.annotations?.[externalNameAnnotation] ?? metadata.name;
}

export function inventText(object: KubeObject, field: string): string {
  const name = externalNameOf(object);
  const service = groupOf(object.apiVersion).split('.')[0] ?? '';
  if (field === 'id') return name;
  // IAM has no regions, and compositions read the account out of a role's ARN by that.
  const region = service === 'iam' ? '' : 'eu-west-1';
  if (field === 'arn') return `arn:aws:${service}:${region}:123456789012:${object.kind.toLowerCase()}/${name}`;
  if (/email$/i.test(field)) return `${name}@example.com`;
  if (/(ip|ipAddress)$/.test(field) || /Ip(Address)?$/.test(field)) return '192.0.2.20';
  if (/(address|endpoint|host|hostname|fqdn|domainName)$/i.test(field)) return `${name}.example.com`;
  return `${name}-${field}`;
}

/** Every scalar of a schema, and what it takes to reach the addresses that are nested in it. */
function invent(object: KubeObject, schema: OpenApiSchema, field: string, depth: number): unknown {
  if (schema.enum) return schema.enum[0];
  if (schema.type === 'string')
    return schema.format === 'date-time' ? '2024-01-01T00:00:00Z' : inventText(object, field);
  if (schema.type === 'boolean') return false;
  if (schema.type === 'number' || schema.type === 'integer') return /port$/i.test(field) ? 5432 : 1;
  if (schema.type === 'array') return schema.items && depth < 3 ? [invent(object, schema.items, field, depth)] : [];
  return depth < 3 ? mapValues(schema.properties ?? {}, (child, name) => invent(object, child, name, depth + 1)) : {};
}

/** A managed resource's `status.atProvider`: what was asked for, over what the CRD says a provider reports. */
export function inventAtProvider(object: KubeObject, crd: OpenApiSchema | undefined, known: Fields): Fields {
  const schema = crd?.properties?.status?.properties?.atProvider;
  const asked = isMapping(object.spec?.forProvider) ? object.spec.forProvider : {};
  const usual = {
    id: externalNameOf(object),
    ...(/\baws\b/.test(groupOf(object.apiVersion)) && { arn: inventText(object, 'arn') }),
  };
  const invented = schema ? (invent(object, schema, '', 0) as Fields) : usual;
  const echoed = Object.entries(asked).filter(([field]) =>
    schema ? Object.hasOwn(invented, field) : !/(Refs?|Selector)$/.test(field),
  );
  return merge({ ...invented, ...known }, Object.fromEntries(echoed));
}

/** What provider-helm reports of a release that Helm has deployed, or that has failed. */
export function inventRelease(release: KubeObject, failure: string | undefined): Fields {
  return {
    state: failure === undefined ? 'deployed' : 'failed',
    releaseDescription: failure ?? 'Install complete',
    revision: release.metadata.generation ?? 1,
    version: valueAt(release, 'spec.forProvider.chart.version') ?? '1.0.0',
  };
}

/** The kinds of EKS, GKE and AKS whose connection details have a kubeconfig. */
const CLUSTER_CREDENTIALS = /^(ClusterAuth\.eks|Cluster\.container|KubernetesCluster\.containerservice)\./;

export function inventPassword(object: KubeObject): string {
  return sha256(object.metadata.uid ?? '').slice(0, 24);
}

export function inventConnectionDetails(object: KubeObject): ConnectionDetails {
  const host = inventText(object, 'host');
  const details = { host, address: host, endpoint: host, port: '5432', username: 'admin' };
  const kubeconfig = CLUSTER_CREDENTIALS.test(groupKind(object)) && { kubeconfig: 'apiVersion: v1\nkind: Config\n' };
  return mapValues({ ...details, ...kubeconfig, password: inventPassword(object) }, toBase64);
}
