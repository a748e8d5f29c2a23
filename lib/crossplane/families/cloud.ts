import type { IConstruct } from 'constructs';
import { groupOf } from '../../kubernetes/manifest';
import type { KindName } from '../kind';

export type Cloud = 'aws' | 'azure' | 'gcp';

/** The provider that brings a cloud kind. A group with no service in it, as of Azure's ResourceGroup, is the family's. */
export function cloudProviderOf({
  apiVersion,
}: Pick<KindName, 'apiVersion'>): { cloud: Cloud; key: string } | undefined {
  const [, service, cloud] = /^(?:([a-z0-9]+)\.)?(aws|azure|gcp)(?:\.m)?\.upbound\.io$/.exec(groupOf(apiVersion)) ?? [];
  if (cloud === undefined) return undefined;
  const key = service === undefined ? `provider-family-${cloud}` : `provider-${cloud}-${service}`;
  return { cloud: cloud as Cloud, key };
}

/** A cloud finds a malformed identifier only when the first resource is reconciled. */
export function identifier(scope: IConstruct, prop: string, value: unknown, form: RegExp, example: string): string {
  if (typeof value === 'string' && form.test(value)) return value;
  throw new Error(`${scope.node.path}: ${prop} is ${JSON.stringify(value)}. It should look like ${example}.`);
}
