import type { Deployment } from '../../../imports/kubernetes/apps';
import {
  and,
  type Composition,
  type Dependable,
  eq,
  type Expr,
  gte,
  type Input,
  k8s,
  not,
  optional,
  or,
  orElse,
  Readiness,
  some,
  str,
  when,
} from '../../core';
import type { Composed } from '../composed';
import type { Destination } from '../destination';
import { podLabels, RESTRICTED_CONTAINER, RESTRICTED_POD, SELF_CONTAINED_POD } from '../pods';

export interface Login {
  readonly name: Expr<string>;
  readonly image: Input<string>;
  readonly secretName: Expr<string>;
  /** A shell script that exits 0 only after logging in. `$password` holds the Secret's current value. */
  readonly script: string;
  readonly env: Readonly<Record<string, Input<string> | undefined>>;
}

const CREDENTIALS_DIR = '/var/run/credentials';

// The dot keeps a trailing newline, which an application's variable would have too.
const READ_PASSWORD = `password=$(cat "$CREDENTIALS_DIR/password" && echo .) || exit 1
password=\${password%.}
`;

type Progress = Expr<{ availableReplicas?: number; conditions?: { reason?: string }[] }>;

const isLoggedIn = (status: Progress) => gte(orElse(status.availableReplicas, 0), 1);

/** A pod that is starting is unready too, so a login has failed only once the rollout has finished or timed out. */
const hasRolloutEnded = (status: Progress) =>
  some(optional(status.conditions), ({ reason }) =>
    or(eq(reason, 'NewReplicaSetAvailable'), eq(reason, 'ProgressDeadlineExceeded')),
  );

const LOGS_IN = Readiness.rule<Pick<Deployment, 'status'>>(
  ({ status }) => isLoggedIn(status),
  ({ status }) =>
    when(
      hasRolloutEnded(status),
      'it cannot log in with the password in the Secret, so the server is down or has another password',
      'it has not logged in yet',
    ),
);

/**
 * Logs in over the network, as an application would, and is ready only while that works. It has a Deployment of its own
 * so that a wrong password does not take the server out of its Service.
 */
export function composeProber(
  composition: Composition,
  destination: Destination,
  servers: readonly [Dependable, ...Dependable[]],
  login: Login,
): Composed<typeof k8s.Deployment> {
  const { name } = composition.xr.metadata;
  const { selector, labels } = podLabels(composition.xrd, name, 'prober');
  const env = Object.entries<Input<string> | undefined>({ ...login.env, CREDENTIALS_DIR }).filter(
    ([, value]) => value !== undefined,
  );

  const prober = destination.resource(
    'prober',
    k8s.Deployment,
    {
      metadata: { name: str`${login.name}-prober`, labels },
      spec: {
        replicas: 1,
        selector: { matchLabels: selector },
        template: {
          metadata: { labels },
          spec: {
            ...SELF_CONTAINED_POD,
            terminationGracePeriodSeconds: 1,
            securityContext: { ...RESTRICTED_POD, runAsUser: 65534 },
            containers: [
              {
                name: 'prober',
                image: login.image,
                command: ['sleep', '2147483647'],
                env: env.map(([key, value]) => ({ name: key, value })),
                readinessProbe: {
                  exec: { command: ['sh', '-c', READ_PASSWORD + login.script] },
                  periodSeconds: 10,
                  timeoutSeconds: 8,
                  failureThreshold: 2,
                },
                resources: { requests: { cpu: '5m', memory: '16Mi' }, limits: { memory: '64Mi' } },
                securityContext: { ...RESTRICTED_CONTAINER, readOnlyRootFilesystem: true },
                // A mounted Secret follows changes, and a variable does not.
                volumeMounts: [{ name: 'credentials', mountPath: CREDENTIALS_DIR, readOnly: true }],
              },
            ],
            volumes: [{ name: 'credentials', secret: { secretName: login.secretName } }],
          },
        },
      },
    },
    { dependsOn: servers, readiness: Readiness.all(LOGS_IN, Readiness.of(k8s.Deployment)) },
  );

  reportLogin(composition, servers, prober, login.secretName);
  return prober;
}

function reportLogin(
  composition: Composition,
  servers: readonly [Dependable, ...Dependable[]],
  prober: Composed<typeof k8s.Deployment>,
  secretName: Expr<string>,
): void {
  const { status } = prober.observed;
  const isUp = servers.length === 1 ? servers[0].ready : and(...servers.map((one) => one.ready));
  const hasFailed = and(hasRolloutEnded(status), not(isLoggedIn(status)));
  composition.condition('LoginWorks', {
    status: prober.ready,
    reason: when(
      prober.ready,
      'LoggedIn',
      when(isUp, when(hasFailed, 'LoginFailed', 'ProberNotReady'), 'ServerNotReady'),
    ),
    message: when(
      and(isUp, not(prober.ready)),
      when(
        hasFailed,
        str`The server is up, but the prober has not logged in with the password in the Secret ${secretName}. The events of its pod have the server's answer.`,
        'The server is up, and the prober is starting. If that lasts, the events of its pod say why.',
      ),
    ),
  });
}
