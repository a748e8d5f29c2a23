import { distinct, type Field } from '../field';
import { annotations, labels } from './metadata';
import { DNS_LABEL, DNS_SUBDOMAIN, IP_ADDRESS, LABEL_VALUE, QUALIFIED_NAME, RELATIVE_PATH } from './texts';
import type { Validations } from './texts';

const names = (list: Field) => list.children.map((item) => item.child('name'));

function podSpec(pod: Field): void {
  const [containers, first] = [pod.child('containers').require().children, pod.child('initContainers').children];
  distinct([...containers, ...first].map((one) => one.child('name')));

  // A StatefulSet's pods also have a volume for each of its claims.
  const claims = pod.parent?.parent?.child('volumeClaimTemplates').children ?? [];
  const volumes = [...names(pod.child('volumes')), ...claims.map((claim) => claim.at('metadata.name'))];
  for (const name of [...containers, ...first].flatMap((one) => names(one.child('volumeMounts')))) {
    if (name.isSet && !volumes.some(({ text }) => text === name.text)) name.refuse(`Not found: "${name.text}"`);
  }
  for (const one of first.filter((each) => each.child('restartPolicy').text !== 'Always')) {
    for (const key of ['lifecycle', 'livenessProbe', 'readinessProbe', 'startupProbe']) {
      one.child(key).forbid('may not be set for init containers without restartPolicy=Always');
    }
  }

  labels(pod.child('nodeSelector'));
  for (const key of ['serviceAccountName', 'priorityClassName', 'runtimeClassName', 'nodeName']) {
    pod.child(key).matches(DNS_SUBDOMAIN);
  }
  for (const key of ['hostname', 'subdomain']) pod.child(key).matches(DNS_LABEL);
  pod.child('activeDeadlineSeconds').between(1, 2 ** 31 - 1);
  if (pod.child('dnsPolicy').text === 'None') pod.at('dnsConfig.nameservers').require('when dnsPolicy is None');
}

function toleration(field: Field): void {
  const [key, operator] = [field.child('key'), field.child('operator')];
  key.matches(QUALIFIED_NAME);
  if (operator.text === 'Exists') field.child('value').forbid('the operator Exists takes no value');
  else {
    key.require('unless the operator is Exists');
    field.child('value').matches(LABEL_VALUE);
  }
  if (field.child('effect').text !== 'NoExecute') {
    field.child('tolerationSeconds').forbid('it is only for the effect NoExecute');
  }
}

const mode = (field: Field) => field.between(0, 0o777);
const weighted = (field: Field) => field.child('weight').between(1, 100);

export const podValidations: Validations = {
  'core.PodSpec': podSpec,
  'core.Toleration': toleration,
  'core.Pod': (pod) => pod.child('spec').require(),
  'core.PodTemplateSpec'(template) {
    labels(template.at('metadata.labels'));
    annotations(template.at('metadata.annotations'));
    template.child('spec').require();
  },
  'core.PodSecurityContext'(field) {
    const ids = ['runAsUser', 'runAsGroup', 'fsGroup'].map((key) => field.child(key));
    for (const id of [...ids, ...field.child('supplementalGroups').children]) id.between(0, 2 ** 31 - 1);
  },
  'core.HostAlias': (field) => field.child('ip').matches(IP_ADDRESS),
  'core.PodAffinityTerm': (field) => field.child('topologyKey').matches(QUALIFIED_NAME),
  'core.WeightedPodAffinityTerm': weighted,
  'core.PreferredSchedulingTerm': weighted,
  'core.TopologySpreadConstraint': (field) => field.child('maxSkew').between(1),
  'core.Volume'(volume) {
    volume.child('name').matches(DNS_LABEL);
    volume.atMostOneOf(volume.children.map(({ key }) => String(key)).filter((key) => key !== 'name'));
  },
  'core.ConfigMapVolumeSource'(field) {
    field.child('name').require();
    mode(field.child('defaultMode'));
  },
  'core.SecretVolumeSource'(field) {
    field.child('secretName').require();
    mode(field.child('defaultMode'));
  },
  'core.KeyToPath'(field) {
    field.child('path').matches(RELATIVE_PATH);
    mode(field.child('mode'));
  },
};
