import { document, script } from './administrator-files';

/** The validated facts that the administrator's documents are made from. */
export interface GcpSetting {
  readonly projectId: string;
  readonly projectNumber: string;
  /** Starts the name of every bucket. */
  readonly prefix: string;
  readonly roles: readonly string[];
  readonly dnsRecordsRole: string | undefined;
  readonly bucketLocation: string | undefined;
}

/** IAM's limit for one hasOnly(). Joining two with || is not safe, so each list has a binding of its own. */
const MOST_ROLES = 10;

/** What a Kubernetes ServiceAccount's principal starts with. `<namespace>/sa/<name>` follows. */
export function principalPrefix({ projectId, projectNumber }: GcpSetting): string {
  const pool = `projects/${projectNumber}/locations/global/workloadIdentityPools/${projectId}.svc.id.goog`;
  return `principal://iam.googleapis.com/${pool}/subject/ns/`;
}

export function customRole(projectId: string, prefix: string, purpose: string): string {
  return `projects/${projectId}/roles/${prefix.replaceAll('-', '_')}${purpose}`;
}

export function administratorFiles(setting: GcpSetting, namespace: string, account: string): Record<string, string> {
  const { projectId, prefix, roles, dnsRecordsRole, bucketLocation } = setting;
  const files: Record<string, string> = {};
  const commands = [`member=${principalPrefix(setting)}${namespace}/sa/${account}`];

  const define = (role: string, file: string, title: string, includedPermissions: readonly string[]) => {
    files[file] = document({ title, stage: 'GA', includedPermissions });
    commands.push(`gcloud iam roles create ${role.replace(/.*\//, '')} --project=${projectId} --file=${file}`);
  };
  const bind = (role: string, condition?: { title: string; expression: string }) => {
    const file = `${condition?.title ?? ''}.json`;
    if (condition) files[file] = document(condition);
    const flag = condition ? `--condition-from-file=${file}` : '--condition=None';
    commands.push(`gcloud projects add-iam-policy-binding ${projectId} --member="$member" --role=${role} ${flag}`);
  };

  if (dnsRecordsRole !== undefined) {
    const records = ['create', 'delete', 'get', 'list', 'update'].map((verb) => `dns.resourceRecordSets.${verb}`);
    const changes = ['create', 'get', 'list'].map((verb) => `dns.changes.${verb}`);
    const zones = ['dns.managedZones.get', 'dns.managedZones.list'];
    define(dnsRecordsRole, 'dns-records-role.json', 'DNS records', [...changes, ...zones, ...records]);
  }
  for (let start = 0; start < roles.length; start += MOST_ROLES) {
    const list = JSON.stringify(roles.slice(start, start + MOST_ROLES));
    bind('roles/resourcemanager.projectIamAdmin', {
      title: `grant-condition-${start / MOST_ROLES + 1}`,
      expression: `api.getAttribute("iam.googleapis.com/modifiedGrantsByRole", []).hasOnly(${list})`,
    });
  }
  if (bucketLocation !== undefined) {
    // Creating is checked on the project, where a condition cannot see the bucket's name.
    const [creator, keeper] = [
      customRole(projectId, prefix, 'bucket_creator'),
      customRole(projectId, prefix, 'bucket_keeper'),
    ];
    const keeps = ['get', 'getIamPolicy', 'setIamPolicy', 'update'].map((verb) => `storage.buckets.${verb}`);
    define(creator, 'bucket-creator-role.json', 'Create buckets', ['storage.buckets.create']);
    define(keeper, 'bucket-keeper-role.json', 'Configure buckets', keeps);
    bind(creator);
    bind(keeper, { title: 'bucket-condition', expression: `resource.name.startsWith("projects/_/buckets/${prefix}")` });
  }
  return { ...files, 'apply.sh': script(`Run once, as an administrator of the project ${projectId}.`, commands) };
}
