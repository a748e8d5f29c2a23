import { parseQuantity } from '../../kubernetes/quantity';
import { distinct, type Field, type TextRule } from '../field';
import { CONFIG_KEY, DNS_LABEL, DNS_SUBDOMAIN, notNegative, port, PORT_NAME, RELATIVE_PATH } from './texts';
import type { Validations } from './texts';

const VARIABLE: TextRule = [(text) => /^[ -<>-~]+$/.test(text), "must be printable ASCII characters other than '='"];
const RESOURCE: TextRule = [
  (text) => /^(cpu|memory|ephemeral-storage|hugepages-.*|.+\/.+)$/.test(text),
  'must be cpu, memory, ephemeral-storage, hugepages-<size>, or a name with a domain',
];
const POD_FIELD: TextRule = [
  (text) =>
    /^(metadata\.(name|namespace|uid|(labels|annotations)(\['.+'\])?)|spec\.(nodeName|serviceAccountName|host)|status\.(host|pod)IPs?)$/.test(
      text,
    ),
  'is not a field that a pod can read of itself',
];

/** A quantity in billionths. */
export function amount({ value }: Field): bigint | undefined {
  return typeof value === 'string' || typeof value === 'number' ? parseQuantity(String(value).trim()) : undefined;
}

function container(field: Field): void {
  field.child('name').matches(DNS_LABEL);
  field.child('image').require();
  distinct(field.child('ports').children.map((one) => one.child('name')));
  for (const name of ['livenessProbe', 'startupProbe']) {
    const threshold = field.child(name).child('successThreshold');
    if (threshold.number > 1) threshold.invalid('must be 1');
  }
  field.at('readinessProbe.terminationGracePeriodSeconds').forbid('must not be set for readiness probes');
  field.child('restartPolicy').among(['Always', 'OnFailure', 'Never']);
}

function resources(field: Field): void {
  for (const list of [field.child('limits'), field.child('requests')]) {
    list.keysMatch(RESOURCE);
    for (const one of list.children) if ((amount(one) ?? 0n) < 0n) one.invalid('must be greater than or equal to 0');
  }
  for (const request of field.child('requests').children) {
    const limit = amount(field.child('limits').child(String(request.key)));
    if (limit !== undefined && (amount(request) ?? 0n) > limit) {
      request.invalid(`must be less than or equal to the ${request.key} limit`);
    }
  }
}

function keySelector(field: Field): void {
  field.child('name').require().matches(DNS_SUBDOMAIN);
  field.child('key').matches(CONFIG_KEY);
}

const portOf = (field: Field) => port(field.child('port'));
const named = (field: Field) => field.child('name').require().matches(DNS_SUBDOMAIN);

export const containerValidations: Validations = {
  'core.Container': container,
  'core.ResourceRequirements': resources,
  'core.ContainerPort'(field) {
    field.child('name').matches(PORT_NAME);
    field.child('containerPort').between(1, 65535);
    field.child('hostPort').between(0, 65535);
  },
  'core.EnvVar'(field) {
    field.child('name').matches(VARIABLE);
    field.atMostOneOf(['value', 'valueFrom']);
  },
  'core.EnvVarSource': (field) =>
    field.oneOf(['fieldRef', 'resourceFieldRef', 'configMapKeyRef', 'secretKeyRef', 'fileKeyRef']),
  'core.EnvFromSource'(field) {
    field.child('prefix').matches(VARIABLE);
    field.oneOf(['configMapRef', 'secretRef']);
  },
  'core.ObjectFieldSelector': (field) => field.child('fieldPath').matches(POD_FIELD),
  'core.ConfigMapKeySelector': keySelector,
  'core.SecretKeySelector': keySelector,
  'core.ConfigMapEnvSource': named,
  'core.SecretEnvSource': named,
  'core.VolumeMount'(field) {
    field.child('subPath').matches(RELATIVE_PATH);
    field.atMostOneOf(['subPath', 'subPathExpr']);
  },
  'core.Probe'(field) {
    field.oneOf(['exec', 'httpGet', 'tcpSocket', 'grpc']);
    notNegative(field, 'initialDelaySeconds', 'timeoutSeconds', 'periodSeconds');
    notNegative(field, 'successThreshold', 'failureThreshold');
    field.child('terminationGracePeriodSeconds').between(1);
  },
  'core.LifecycleHandler': (field) => field.oneOf(['exec', 'httpGet', 'tcpSocket', 'sleep']),
  'core.ExecAction': (field) => field.child('command').require(),
  'core.HTTPGetAction': portOf,
  'core.TCPSocketAction': portOf,
  'core.GRPCAction': portOf,
  'core.HTTPHeader': (field) =>
    field.child('name').matches([(text) => /^[-A-Za-z\d]+$/.test(text), 'must be letters, digits and dashes']),
  'core.SecurityContext'(field) {
    for (const key of ['runAsUser', 'runAsGroup']) field.child(key).between(0, 2 ** 31 - 1);
    const escalation = field.child('allowPrivilegeEscalation');
    if (escalation.value === false && field.child('privileged').value === true) {
      escalation.invalid('cannot be false in a privileged container');
    }
  },
  'core.SeccompProfile'(field) {
    if (field.child('type').text === 'Localhost') field.child('localhostProfile').require('for the type Localhost');
    else field.child('localhostProfile').forbid('it is only for the type Localhost');
  },
};
