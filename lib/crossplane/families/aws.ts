import type { Construct } from 'constructs';
import { type SecretKeyRef, secretSource } from '../secret-key-ref';
import { identifier } from './cloud';
import { ProviderFamily, type ProviderFamilyProps } from './provider-family';

/** How the providers reach one AWS account. */
export interface AwsConfig {
  /**
   * The Secret key that holds an AWS credentials file.
   *
   * @default - EKS Pod Identity
   */
  readonly credentials?: SecretKeyRef;

  /**
   * A role to assume, usually in another account.
   *
   * @default - none
   */
  readonly assumeRole?: { readonly arn: string; readonly externalId?: string };
}

export interface AwsProvidersProps extends AwsConfig, ProviderFamilyProps {}

/** The AWS provider family, on the ServiceAccount `provider-aws`. */
export class AwsProviders extends ProviderFamily<AwsConfig> {
  constructor(scope: Construct, id: string, props: AwsProvidersProps = {}) {
    super(scope, id, props, 'aws', describe);
  }
}

function describe(scope: Construct, { credentials, assumeRole }: AwsConfig) {
  const arn = (value: string) =>
    identifier(
      scope,
      'assumeRole.arn',
      value,
      /^arn:[\w-]+:iam::\d{12}:role\/\S+$/,
      'arn:aws:iam::123456789012:role/name',
    );
  return {
    spec: {
      credentials: credentials ? secretSource(scope, 'credentials', credentials) : { source: 'PodIdentity' },
      assumeRoleChain: assumeRole && [{ roleARN: arn(assumeRole.arn), externalID: assumeRole.externalId }],
    },
  };
}
