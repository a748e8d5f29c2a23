import { ApiObject, type ApiObjectProps, Duration, JsonPatch, Size } from 'cdk8s';
import { Construct } from 'constructs';
import { plus } from '../crossplane/cdk8s-plus';
import { ClusterObject } from '../crossplane/manifest-object';
import { RBAC_GROUP } from '../crossplane/grants';
import { Needs } from '../crossplane/needs';
import { Plane } from '../crossplane/plane';
import { SMOKE_TEST_IMAGE } from '../crossplane/versions';
import { definedKind, xrdKind } from '../kubernetes/crossplane-kinds';
import { groupKind, type ObjectManifest } from '../kubernetes/manifest';
import { dnsLabel } from '../kubernetes/names';
import { oneOfEachKind, type SmokePlan, smokePlan } from './smoke-plan';
import { SMOKE_SCRIPT } from './smoke-script';
import { SMOKE_TEST } from './stages';

export interface SmokeTestProps {
  /**
   * The XRs to wait for. Their XRDs must be in the same control plane.
   *
   * @default - the first of each kind, by namespace and name
   */
  readonly xrs?: readonly ApiObject[];

  /**
   * Whether to check the Secret that an XR names in `status.secretName`. That takes the right to read Secrets, and
   * Objects, in the XR's namespace.
   *
   * @default true
   */
  readonly checkSecrets?: boolean;

  /**
   * How long to wait. Under Argo CD, which shows an unready XR itself, it counts from when the XR is Ready.
   *
   * @default Duration.minutes(10)
   */
  readonly timeout?: Duration;

  /**
   * Where the Job runs.
   *
   * @default - Crossplane's namespace
   */
  readonly namespace?: string;

  /**
   * An image with Node.js 20 or later.
   *
   * @default - the official Node.js image
   */
  readonly image?: string;
}

const ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';

/** A Job, run after each sync, that fails unless XRs are Synced and Ready at their generation and have their Secrets. */
export class SmokeTest extends Construct {
  private built?: { readonly from: string; readonly errors: string[] };

  constructor(
    scope: Construct,
    id: string,
    private readonly props: SmokeTestProps = {},
  ) {
    super(scope, id);
    Plane.of(this).claim('a SmokeTest', this, 'Remove one, and list all the XRs in the other.');
    if (props.namespace !== undefined) dnsLabel(this, 'namespace', props.namespace);
    // There is a Role for each namespace with an XR, and XRs may be written later. Validation is the first moment at
    // which the tree is whole, and cdk8s gathers a chart's objects after it.
    this.node.addValidation({ validate: () => this.refresh() });
  }

  private refresh(): string[] {
    const plane = Plane.of(this);
    const objects = plane.scope.node
      .findAll()
      .filter((c): c is ApiObject => c instanceof ApiObject && Plane.of(c) === plane && !c.node.scopes.includes(this));
    const namespace = this.props.namespace ?? Needs.of(this).namespace;
    const from = `${objects.length} ${namespace}`;
    if (this.built?.from !== from) this.built = { from, errors: this.build(objects, namespace) };
    return this.built.errors;
  }

  private build(objects: readonly ApiObject[], namespace: string): string[] {
    const xrds = objects.filter((object) => groupKind(object) === xrdKind).map((xrd) => xrd.toJson() as ObjectManifest);
    const xrs = this.props.xrs ?? oneOfEachKind(objects, xrds);
    if (xrs.length === 0) return ['There is no XR to check. Write one with xrd.instance(), or remove the smoke test.'];
    const strangers = xrs.filter((xr) => !xrds.some((xrd) => definedKind(xrd) === groupKind(xr)));
    if (strangers.length > 0) {
      return strangers.map(
        (xr) => `No XRD in this control plane defines the ${xr.kind} ${xr.node.path}. Remove it from xrs.`,
      );
    }
    for (const child of this.node.children) this.node.tryRemoveChild(child.node.id);
    this.write(smokePlan(this, xrs, xrds, this.props.checkSecrets ?? true), namespace);
    return [];
  }

  private write({ checks, grants }: SmokePlan, namespace: string): void {
    const { Cpu, EnvValue, ImagePullPolicy, Job, k8s, RestartPolicy, ServiceAccount } = plus();
    const name = SMOKE_TEST;
    const labels = { 'app.kubernetes.io/name': name };
    const account = new ServiceAccount(this, 'account', { metadata: { name, namespace, labels } });

    const subjects = [{ kind: 'ServiceAccount', name, namespace }];
    for (const [where, { rules }] of grants) {
      const metadata = { name, namespace: where, labels };
      const roleRef = { apiGroup: RBAC_GROUP, kind: where === undefined ? 'ClusterRole' : 'Role', name };
      if (where === undefined) {
        new ClusterObject(this, 'role', k8s.KubeClusterRole.manifest({ metadata, rules }) as ApiObjectProps);
        new ClusterObject(
          this,
          'binding',
          k8s.KubeClusterRoleBinding.manifest({ metadata, roleRef, subjects }) as ApiObjectProps,
        );
      } else {
        new k8s.KubeRole(this, `role-${where}`, { metadata, rules });
        new k8s.KubeRoleBinding(this, `binding-${where}`, { metadata, roleRef, subjects });
      }
    }

    const seconds = (this.props.timeout ?? Duration.minutes(10)).toSeconds();
    const variables = {
      CHECKS: JSON.stringify(checks),
      TIMEOUT_SECONDS: String(seconds),
      TOKEN_FILE: `${ACCOUNT}/token`,
      NODE_EXTRA_CA_CERTS: `${ACCOUNT}/ca.crt`,
    };
    const job = new Job(this, 'job', {
      metadata: { name, namespace, labels },
      serviceAccount: account,
      automountServiceAccountToken: true,
      restartPolicy: RestartPolicy.NEVER,
      backoffLimit: 0,
      // The script gives up first, and says why. This catches a pod that never starts.
      activeDeadline: Duration.seconds(seconds + 120),
      containers: [
        {
          name: 'check',
          image: this.props.image ?? SMOKE_TEST_IMAGE,
          imagePullPolicy: ImagePullPolicy.IF_NOT_PRESENT,
          command: ['node', '--eval', SMOKE_SCRIPT],
          envVariables: Object.fromEntries(
            Object.entries(variables).map(([key, value]) => [key, EnvValue.fromValue(value)]),
          ),
          securityContext: { user: 65532, group: 65532 },
          resources: {
            cpu: { request: Cpu.millis(50) },
            memory: { request: Size.mebibytes(64), limit: Size.mebibytes(256) },
          },
        },
      ],
    });
    // cdk8s-plus labels pods with a hash of the construct's path. It has no props for what the restricted
    // Pod Security Standard wants, nor for storage under 1 GiB.
    const container = '/spec/template/spec/containers/0';
    ApiObject.of(job).addJsonPatch(
      JsonPatch.add('/spec/template/metadata', { labels }),
      JsonPatch.add(`${container}/securityContext/capabilities`, { drop: ['ALL'] }),
      JsonPatch.add(`${container}/securityContext/seccompProfile`, { type: 'RuntimeDefault' }),
      JsonPatch.add(`${container}/resources/requests/ephemeral-storage`, '16Mi'),
      JsonPatch.add(`${container}/terminationMessagePolicy`, 'FallbackToLogsOnError'),
    );
  }
}
