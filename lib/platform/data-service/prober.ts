import type { Deployment } from 'kubernetes-types/apps/v1';
import {
  and,
  type Dependable,
  type Expr,
  type Composition,
  gte,
  type Input,
  k8s,
  not,
  orElse,
  Readiness,
  str,
  when,
} from '../../core';
import type { Destination } from '../destination';
import { podLabels, RESTRICTED_CONTAINER, RESTRICTED_POD } from '../pods';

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

const LOGS_IN = Readiness.rule<Pick<Deployment, 'status'>>(
  ({ status }) => gte(orElse(status.availableReplicas, 0), 1),
  'it cannot log in with the password in the Secret, which may have been changed in the database',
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
) {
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
            automountServiceAccountToken: false,
            enableServiceLinks: false,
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

  const isUp = servers.length === 1 ? servers[0].ready : and(...servers.map((one) => one.ready));
  composition.condition('LoginWorks', {
    status: prober.ready,
    reason: when(prober.ready, 'LoggedIn', when(isUp, 'LoginFailed', 'ServerNotReady')),
    message: when(
      and(isUp, not(prober.ready)),
      str`The server is up, but the prober has not logged in with the password in the Secret ${login.secretName}. The events of its pod have the server's answer.`,
    ),
  });
  return prober;
}
