import { Construct } from 'constructs';
import { z } from 'zod';
import { type GcpProviders, uniqueList, SideFiles } from '../../core';
import { checked } from '../checked';
import { administratorFiles, customRole, type GcpSetting } from './gcp-grants';

export interface GcpAllowListProps {
  /** The provider family. Roles are granted on the project of its `default` config. */
  readonly providers: GcpProviders;
  readonly projectNumber: string;

  /** The GKE cluster that the workloads run on. It is the prefix of each bucket's name. */
  readonly clusterName: string;

  /** The roles that workloads may have. Take one out only once no workload has it, or it cannot be revoked. */
  readonly roles: readonly string[];

  /**
   * Defines and allows a custom role that changes DNS records, and not zones.
   *
   * @default false
   */
  readonly dnsRecords?: boolean;

  /**
   * Lets a workload have a bucket, in this location.
   *
   * @default - no buckets
   */
  readonly buckets?: { readonly location: string };
}

/** The well-known roles with which a workload could give itself more. */
const ESCALATING =
  /^roles\/(owner|editor|resourcemanager\.\w*Admin|iam\.(securityAdmin|roleAdmin|serviceAccount(Admin|KeyAdmin|TokenCreator)))$/;

/** What one cluster's workloads may be given in Google Cloud. Synth writes the matching grant for the administrator. */
export class GcpAllowList extends Construct {
  /** A field for an XR's spec, to hand to `GcpAccess`. The API server refuses any other role. */
  readonly rolesField: z.ZodDefault<z.ZodArray<z.ZodEnum<Record<string, string>>>>;

  /** @internal */
  readonly _setting: GcpSetting;

  private readonly providers: GcpProviders;

  constructor(scope: Construct, id: string, props: GcpAllowListProps) {
    super(scope, id);
    const where = this.node.path;
    const { projectId } = props.providers;
    const projectNumber = checked(where, 'projectNumber', props.projectNumber, /^\d+$/, '123456789012');
    const clusterName = checked(where, 'clusterName', props.clusterName, /^[a-z][-a-z0-9]{0,39}$/, 'prod-eu');
    const bucketLocation =
      props.buckets && checked(where, 'buckets.location', props.buckets.location, /^[a-z][-a-z0-9]*$/i, 'EU');
    const prefix = `${clusterName}-`;
    const dnsRecordsRole = props.dnsRecords ? customRole(projectId, prefix, 'dns_records') : undefined;
    const roles = [...new Set([...props.roles, ...(dnsRecordsRole === undefined ? [] : [dnsRecordsRole])])].sort();
    for (const role of roles) {
      checked(
        where,
        'a role',
        role,
        /^((projects|organizations)\/[\w.:-]+\/)?roles\/[\w.]+$/,
        'roles/pubsub.publisher',
      );
      if (ESCALATING.test(role)) {
        throw new Error(`${where}: with ${role}, a workload could give itself more rights. Remove it from roles.`);
      }
    }
    if (roles.length === 0) throw new Error(`${where}: roles is empty. Name at least one, or set dnsRecords.`);

    this.providers = props.providers;
    this._setting = { projectId, projectNumber, prefix, roles, dnsRecordsRole, bucketLocation };
    this.rolesField = uniqueList(z.array(z.enum(roles)).max(roles.length))
      .default([])
      .describe('Its roles on the Google Cloud project.');
    new SideFiles(this, 'administrator', { folder: `administrator/gcp-${clusterName}`, files: () => this.files() });
  }

  /** The name of the role that `dnsRecords` defines. */
  get dnsRecordsRole(): string {
    const { dnsRecordsRole } = this._setting;
    if (dnsRecordsRole === undefined)
      throw new Error(`${this.node.path}: dnsRecordsRole is read, but the role is not defined. Set dnsRecords: true.`);
    return dnsRecordsRole;
  }

  /** What synth writes to `administrator/gcp-<clusterName>/`, by name. */
  files(): Record<string, string> {
    return administratorFiles(this._setting, this.providers.namespace, this.providers.serviceAccountName);
  }
}
