import { Construct } from 'constructs';
import { z } from 'zod';
import { type AwsProviders, SideFiles } from '../../core';
import { checked } from '../checked';
import { administratorFiles, type AwsSetting, DENIED_SERVICES } from './aws-policies';

export interface AwsAllowListProps {
  readonly providers: AwsProviders;
  readonly accountId: string;
  readonly region: string;

  /**
   * The EKS cluster that the workloads run on, in at most 40 characters. It is the prefix of each role's and bucket's
   * name.
   */
  readonly clusterName: string;

  /** The services that workloads may use, by their prefix in IAM actions, such as `sqs`. */
  readonly services: readonly string[];

  /**
   * Whether a workload may have a bucket. You need not list `s3` in `services` for that.
   *
   * @default false
   */
  readonly buckets?: boolean;

  /**
   * The IAM path of the workloads' roles.
   *
   * @default - `/crossplane/<clusterName>/`
   */
  readonly path?: string;
}

/** What one cluster's workloads may be given in AWS. Synth writes the matching policies for the account's administrator. */
export class AwsAllowList extends Construct {
  /** A field for an XR's spec, to hand to `AwsAccess`. The API server refuses an action of any other service. */
  readonly statementsField: z.ZodDefault<
    z.ZodArray<z.ZodObject<Record<'actions' | 'resources', z.ZodArray<z.ZodString>>>>
  >;

  /** @internal */
  readonly _setting: AwsSetting;

  /** @internal */
  readonly _action: RegExp;

  private readonly providers: AwsProviders;

  constructor(scope: Construct, id: string, props: AwsAllowListProps) {
    super(scope, id);
    const where = this.node.path;
    const accountId = checked(where, 'accountId', props.accountId, /^\d{12}$/, '123456789012');
    const region = checked(where, 'region', props.region, /^[a-z]{2}(-[a-z]+)+-\d+$/, 'eu-west-1');
    const clusterName = checked(
      where,
      'clusterName',
      props.clusterName,
      /^[a-z0-9][\w-]{0,39}$/i,
      'prod-eu, in at most 40 characters',
    );
    const path = checked(
      where,
      'path',
      props.path ?? `/crossplane/${clusterName}/`,
      /^(\/[\w.-]+)+\/$/,
      '/platform/prod/',
    );
    const services = [...new Set(props.services)].sort();
    for (const service of services) {
      checked(where, 'a service', service, /^[a-z0-9-]+$/, 'secretsmanager');
      if (DENIED_SERVICES.includes(service)) {
        throw new Error(
          `${where}: with ${service}, a workload could give itself more rights. Remove it from services.`,
        );
      }
    }
    if (services.length === 0) throw new Error(`${where}: services is empty. Name at least one, such as s3.`);

    const partition = region.startsWith('cn-') ? 'aws-cn' : region.startsWith('us-gov-') ? 'aws-us-gov' : 'aws';
    const prefix = `${clusterName.toLowerCase().replaceAll('_', '-')}-`;
    const boundaryArn = `arn:${partition}:iam::${accountId}:policy${path}${prefix}boundary`;
    const { buckets = false } = props;
    this.providers = props.providers;
    this._setting = { partition, accountId, region, clusterName, prefix, path, boundaryArn, services, buckets };
    this._action = new RegExp(`^(${services.join('|')}):[A-Za-z0-9*?]+$`);

    const actions = z.array(
      z
        .string()
        .max(128)
        .regex(this._action)
        .meta({ examples: [`${services[0] ?? ''}:List*`] }),
    );
    const resources = z.array(
      z
        .string()
        .max(2048)
        .regex(/^(\*|arn:.+)$/)
        .meta({ examples: ['*'] }),
    );
    this.statementsField = z
      .array(z.object({ actions: actions.min(1).max(50), resources: resources.min(1).max(20) }))
      .max(20)
      .default([])
      .describe(`What it may do in AWS. The services are ${services.join(', ')}.`);

    new SideFiles(this, 'administrator', { folder: `administrator/aws-${clusterName}`, files: () => this.files() });
  }

  /** What synth writes to `administrator/aws-<clusterName>/`, by name. */
  files(): Record<string, string> {
    return administratorFiles(this._setting, this.providers.namespace, this.providers.serviceAccountName);
  }
}
