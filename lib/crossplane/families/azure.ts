import type { Construct } from 'constructs';
import { type SecretKeyRef, secretSource } from '../secret-key-ref';
import { identifier } from './cloud';
import { ProviderFamily, type ProviderFamilyProps } from './provider-family';

/** How the providers reach one Azure subscription: as a workload identity, or with a service principal's Secret. */
export type AzureConfig =
  | {
      readonly subscriptionId: string;
      readonly tenantId: string;
      readonly clientId: string;
      readonly credentials?: never;
    }
  | {
      readonly credentials: SecretKeyRef;
      readonly subscriptionId?: never;
      readonly tenantId?: never;
      readonly clientId?: never;
    };

export type AzureProvidersProps = AzureConfig & ProviderFamilyProps;

/** The Azure provider family, on the ServiceAccount `provider-azure`. */
export class AzureProviders extends ProviderFamily<AzureConfig> {
  constructor(scope: Construct, id: string, props: AzureProvidersProps) {
    super(scope, id, props, 'azure', describe);
  }
}

const GUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

function describe(scope: Construct, config: AzureConfig) {
  if (config.credentials) return { spec: { credentials: secretSource(scope, 'credentials', config.credentials) } };
  const guid = (prop: 'subscriptionId' | 'tenantId' | 'clientId') =>
    identifier(scope, prop, config[prop], GUID, '00000000-0000-0000-0000-000000000000');
  const ids = { subscriptionID: guid('subscriptionId'), tenantID: guid('tenantId'), clientID: guid('clientId') };
  return {
    spec: { ...ids, credentials: { source: 'OIDCTokenFile' } },
    pod: {
      // The webhook mounts the token only into pods with this label.
      podLabels: { 'azure.workload.identity/use': 'true' },
      serviceAccount: {
        'azure.workload.identity/client-id': ids.clientID,
        'azure.workload.identity/tenant-id': ids.tenantID,
      },
    },
  };
}
