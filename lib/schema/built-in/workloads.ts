import type { Field } from '../field';
import { selects } from './metadata';
import { scheduleFault } from './schedule';
import { DNS_LABEL, notNegative, PATH_SEGMENT, share, type Validations } from './texts';

function selectsOwnPods(spec: Field): void {
  const [selector, labels] = [spec.child('selector'), spec.at('template.metadata.labels')];
  if (!selector.exists || selects(selector, labels)) return;
  if (labels.exists) labels.invalid('`selector` does not match template `labels`');
  else labels.missing('`selector` does not match template `labels`');
}

/** What Deployments, StatefulSets, DaemonSets and ReplicaSets share. */
function controller(spec: Field): void {
  notNegative(spec, 'replicas', 'minReadySeconds');
  const selector = spec.child('selector');
  if (selector.exists && !selector.children.some(({ children }) => children.length > 0)) {
    selector.invalid('an empty selector would select every pod');
  }
  selectsOwnPods(spec);
  spec.at('template.spec.restartPolicy').among(['Always']);
  spec.at('template.spec.activeDeadlineSeconds').forbid('it is only for pods that run to an end');
}

function onlyWhenRolling(strategy: Field): void {
  const type = strategy.child('type').text || 'RollingUpdate';
  if (type !== 'RollingUpdate') strategy.child('rollingUpdate').forbid(`may not be set when the type is ${type}`);
}

const isZero = ({ value }: Field) => value === 0 || value === '0%';

function job(spec: Field): void {
  notNegative(spec, 'parallelism', 'completions', 'backoffLimit', 'activeDeadlineSeconds', 'ttlSecondsAfterFinished');
  const pod = spec.at('template.spec');
  const policies = spec.child('podFailurePolicy').exists ? ['Never'] : ['OnFailure', 'Never'];
  const valid = `valid values: ${policies.join(', ')}`;
  if (pod.exists) pod.child('restartPolicy').require(valid).among(policies);
  if (spec.child('manualSelector').value === true) selectsOwnPods(spec);
  if (spec.child('completionMode').text !== 'Indexed') {
    spec.child('backoffLimitPerIndex').forbid('it is only for the completionMode Indexed');
  } else if (spec.child('parallelism').exists) spec.child('completions').require('when completionMode is Indexed');
}

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

function autoscaler(spec: Field): void {
  const [least, most] = [spec.child('minReplicas'), spec.child('maxReplicas')];
  least.between(1);
  most.between(Math.max(1, least.number));
  const target = spec.child('scaleTargetRef');
  for (const key of ['kind', 'name']) target.child(key).matches(PATH_SEGMENT);
  if (target.exists && target.child('kind').text !== 'ReplicationController') {
    target
      .child('apiVersion')
      .require()
      .matches([(text) => /^[^/]+\/[^/]*$/.test(text), 'must specify API group']);
  }
  spec.child('targetCPUUtilizationPercentage').between(1);
}

const METRICS = ['ContainerResource', 'External', 'Object', 'Pods', 'Resource'];
const sourceOf = (type: string) => type.charAt(0).toLowerCase() + type.slice(1);
const hasSpec = (object: Field) => object.child('spec').require();

export const workloadValidations: Validations = {
  'apps.Deployment': hasSpec,
  'apps.StatefulSet': hasSpec,
  'apps.DaemonSet': hasSpec,
  'apps.ReplicaSet': hasSpec,
  'apps.DaemonSetSpec': controller,
  'apps.ReplicaSetSpec': controller,
  'apps.DeploymentSpec'(spec) {
    controller(spec);
    notNegative(spec, 'revisionHistoryLimit');
    onlyWhenRolling(spec.child('strategy'));
    spec.child('progressDeadlineSeconds').between(spec.child('minReadySeconds').number + 1);
  },
  'apps.StatefulSetSpec'(spec) {
    controller(spec);
    onlyWhenRolling(spec.child('updateStrategy'));
    spec.child('serviceName').matches(DNS_LABEL);
    for (const claim of spec.child('volumeClaimTemplates').children)
      claim.at('metadata.name').require().matches(DNS_LABEL);
    spec.at('updateStrategy.rollingUpdate.partition').between(0);
    for (const policy of spec.child('persistentVolumeClaimRetentionPolicy').children)
      policy.among(['Retain', 'Delete']);
  },
  'apps.RollingUpdateDeployment'(field) {
    const [unavailable, surge] = [field.child('maxUnavailable'), field.child('maxSurge')];
    share(unavailable);
    share(surge, Infinity);
    if (isZero(unavailable) && isZero(surge)) unavailable.invalid('may not be 0 when `maxSurge` is 0');
  },
  'apps.RollingUpdateDaemonSet': (field) => field.children.forEach((one) => share(one)),
  'batch.Job': hasSpec,
  'batch.CronJob': hasSpec,
  'batch.JobTemplateSpec': hasSpec,
  'batch.JobSpec': job,
  'batch.CronJobSpec'(spec) {
    const schedule = spec.child('schedule');
    const fault = schedule.isSet ? scheduleFault(schedule.text) : undefined;
    if (fault !== undefined) schedule.invalid(fault);
    spec.child('timeZone').matches([isTimeZone, 'unknown time zone']);
    notNegative(spec, 'startingDeadlineSeconds', 'successfulJobsHistoryLimit', 'failedJobsHistoryLimit');
  },
  'autoscaling.HorizontalPodAutoscaler': hasSpec,
  'autoscaling.HorizontalPodAutoscalerSpec': autoscaler,
  'autoscalingV1.HorizontalPodAutoscaler': hasSpec,
  'autoscalingV1.HorizontalPodAutoscalerSpec': autoscaler,
  'autoscaling.MetricSpec'(metric) {
    const type = metric.child('type');
    type.among(METRICS);
    metric.atMostOneOf(METRICS.map(sourceOf));
    if (METRICS.includes(type.text)) metric.child(sourceOf(type.text)).require(`for the type ${type.text}`);
  },
  'autoscaling.MetricTarget'(target) {
    target.child('type').among(['Utilization', 'Value', 'AverageValue']);
    target.child('averageUtilization').between(1);
    if (/^(containerR|r)esource$/.test(String(target.parent?.key))) {
      target.oneOf(['averageUtilization', 'averageValue']);
    } else if (!target.child('value').isSet) target.child('averageValue').require();
  },
  'autoscaling.HPAScalingRules'(field) {
    field.child('stabilizationWindowSeconds').between(0, 3600);
    field.child('selectPolicy').among(['Max', 'Min', 'Disabled']);
  },
  'autoscaling.HPAScalingPolicy'(field) {
    field.child('type').among(['Pods', 'Percent']);
    field.child('value').between(1);
    field.child('periodSeconds').between(1, 1800);
  },
  'policy.PodDisruptionBudgetSpec': (spec) =>
    spec.atMostOneOf(['minAvailable', 'maxUnavailable']).forEach((one) => share(one)),
};
