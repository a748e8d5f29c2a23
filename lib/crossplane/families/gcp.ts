import type { Construct } from 'constructs';
import { type SecretKeyRef, secretSource } from '../secret-key-ref';
import { identifier } from './cloud';
import { ProviderFamily, type ProviderFamilyProps } from './provider-family';

/** How the providers reach one Google Cloud project. */
export interface GcpConfig {
  readonly projectId: string;

  /**
   * A service account's JSON key.
   *
   * @default - the pod's own identity, through Workload Identity Federation
   */
  readonly credentials?: SecretKeyRef;
}

export interface GcpProvidersProps extends GcpConfig, ProviderFamilyProps {}

/** The Google Cloud provider family, on the ServiceAccount `provider-gcp`. */
export class GcpProviders extends ProviderFamily<GcpConfig> {
  /** The project of the `default` config. */
  readonly projectId: string;

  constructor(scope: Construct, id: string, props: GcpProvidersProps) {
    super(scope, id, props, 'gcp', describe);
    this.projectId = props.projectId;
  }
}

function describe(scope: Construct, { projectId, credentials }: GcpConfig) {
  return {
    spec: {
      projectID: identifier(scope, 'projectId', projectId, /^([a-z0-9.-]+:)?[a-z][-a-z0-9]*$/, 'my-project-123'),
      credentials: credentials ? secretSource(scope, 'credentials', credentials) : { source: 'InjectedIdentity' },
    },
  };
}
