import type { KubeObject } from '../../../kubernetes/manifest';
import { at, listAt, textAt, textsAt } from '../../fields';
import { RUNTIME_CONTAINERS } from '../../inventory';
import { narrowsAccess } from './access';
import { dropsOneOf, hasPlaceholder, turnsOff, turnsOn, wasSet } from './conditions';
import { breaking, CARRIER, DESCRIPTIVE, type EditRule, RBAC, RUNTIME_CONFIG, UNKNOWN } from './edit';

const STOPPED = breaking('stopped', 'It stops running, or stops being reconciled.');
const WEAKENED = breaking('readiness-weakened', 'It counts as ready whether or not what it applies is working.');
const UNREACHABLE = breaking('output-removed', 'It is no longer reached at the address that its clients have.');
const featureFlags = (config: KubeObject) =>
  listAt(config, RUNTIME_CONTAINERS).flatMap((one) =>
    textsAt(one, 'args').filter((arg) => arg.startsWith('--enable-')),
  );
const portsOf = (service: KubeObject) =>
  listAt(service, 'spec.ports').flatMap((one) =>
    ['port', 'nodePort']
      .filter((field) => at(one, field) !== undefined)
      .map((field) => JSON.stringify([field, at(one, field), at(one, 'protocol') ?? 'TCP'])),
  );
const hostsOf = (route: KubeObject) => [
  ...textsAt(route, 'spec.hostnames'),
  ...listAt(route, 'spec.rules').flatMap((rule) => textAt(rule, 'host') ?? []),
];

/** The edits that stop something, hide its failure, or take away what others use. */
export const SERVICE: readonly EditRule[] = [
  { ...STOPPED, path: /^metadata\.annotations\[crossplane\.io\/paused\]$/, when: turnsOn },
  { ...STOPPED, path: /^spec\.(suspend|paused)$/, when: (edit) => !edit.isXr && turnsOn(edit) },
  { ...STOPPED, path: /\.(replicas|replicaCount)$/, when: ({ after, isXr }) => !isXr && after === 0 },
  {
    ...WEAKENED,
    kind: CARRIER,
    path: /^spec\.readiness\./,
    when: ({ old, now }) => {
      const asks = (object: KubeObject) =>
        (at(object, 'spec.readiness.policy') ?? 'SuccessfulCreate') !== 'SuccessfulCreate' &&
        textAt(object, 'spec.readiness.celQuery')?.trim() !== 'true';
      return asks(old) && !asks(now);
    },
  },
  { ...WEAKENED, path: /^spec\.(forProvider\.)?wait$/, when: (edit) => !edit.isXr && turnsOff(edit) },
  {
    ...breaking('output-removed', 'Its connection details are no longer written where they are read.'),
    path: /^spec\.(writeConnectionSecretToRef\.|connectionDetails\[\]\.toConnectionSecretKey$)/,
    when: wasSet,
  },
  {
    ...breaking(
      'output-removed',
      'The template now prints a placeholder in place of a value. Check the name of the field that it reads, or give it a default.',
    ),
    when: (edit) =>
      hasPlaceholder(edit.after) && wasSet(edit) && !hasPlaceholder(edit.before) && !DESCRIPTIVE.test(edit.path),
  },
  {
    ...UNREACHABLE,
    kind: /^Service$/,
    path: /^spec\.type$/,
    when: ({ before, after }) => before === 'LoadBalancer' || ['ClusterIP', 'ExternalName'].includes(String(after)),
  },
  {
    ...UNREACHABLE,
    kind: /^Service$/,
    path: /^spec\.ports\[\]\.(port|protocol|nodePort)$/,
    when: dropsOneOf(portsOf),
  },
  {
    ...UNREACHABLE,
    kind: /^(Ingress|\w+Route\.gateway)\.networking\.k8s\.io$/,
    path: /\.host(names\[\])?$/,
    when: dropsOneOf(hostsOf),
  },
  {
    ...breaking(UNKNOWN, 'The package loses an --enable flag. Check that nothing relies on that feature.'),
    kind: RUNTIME_CONFIG,
    path: /\.args\[\]$/,
    when: dropsOneOf(featureFlags),
  },
  {
    ...breaking('right-withdrawn', 'A user, group or account loses a right. Check that it no longer needs it.'),
    kind: RBAC,
    path: /^(rules|subjects|aggregationRule)/,
    when: ({ grantsKnownRights, old, now }) => !grantsKnownRights && narrowsAccess(old, now),
  },
];
