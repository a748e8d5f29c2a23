import { groupKind, groupOf, type Manifest } from '../../kubernetes/manifest';
import { isDnsSubdomain, isQualifiedName } from '../../kubernetes/names';
import { Field, type FieldProblem, type TextRule } from '../field';
import {
  DNS_LABEL,
  DNS_SUBDOMAIN,
  LABEL_VALUE,
  PATH_SEGMENT,
  QUALIFIED_NAME,
  SERVICE_LABEL,
  type Validations,
} from './texts';

const subdomainOf = (most: number): TextRule => [
  (text) => text.length <= most && isDnsSubdomain(text),
  `must be a lowercase RFC 1123 subdomain of no more than ${most} characters`,
];

/** What the API server demands of a name. A kind's record has the stricter rule with which its controller works. */
const NAMES = new Map([
  ['Namespace', DNS_LABEL],
  ['Service', SERVICE_LABEL],
  ['StatefulSet.apps', DNS_LABEL],
  ['CronJob.batch', subdomainOf(52)],
  ['Job.batch', subdomainOf(63)],
  ['PodDisruptionBudget.policy', PATH_SEGMENT],
  ['CertificateSigningRequest.certificates.k8s.io', PATH_SEGMENT],
  ['IPAddress.networking.k8s.io', PATH_SEGMENT],
  ['APIService.apiregistration.k8s.io', PATH_SEGMENT],
  ['Event', PATH_SEGMENT],
]);

export function labels(field: Field): void {
  field.keysMatch(QUALIFIED_NAME);
  const [isValue, description] = LABEL_VALUE;
  for (const { text } of field.children) if (!isValue(text)) field.invalid(description, text);
}

export function annotations(field: Field): void {
  field.keysMatch([(key) => isQualifiedName(key.toLowerCase()), QUALIFIED_NAME[1]]);
  const size = field.children.reduce((sum, { key, text }) => sum + Buffer.byteLength(`${key}${text}`), 0);
  if (size > 262144) field.refuse('Too long: may not be more than 262144 bytes');
}

/** What is wrong with the metadata of an object of any kind. */
export function metadataProblems(object: Manifest): FieldProblem[] {
  const metadata = new Field(object).child('metadata');
  const isRbac = groupOf(object.apiVersion) === 'rbac.authorization.k8s.io';
  metadata.child('name').matches(isRbac ? PATH_SEGMENT : (NAMES.get(groupKind(object)) ?? DNS_SUBDOMAIN));
  metadata.child('namespace').matches(DNS_LABEL);
  labels(metadata.child('labels'));
  annotations(metadata.child('annotations'));
  const owners = metadata.child('ownerReferences');
  const controllers = owners.children.filter((owner) => owner.child('controller').value === true);
  if (controllers.length > 1) {
    const names = controllers.map((owner) => `${owner.child('kind').text}/${owner.child('name').text}`);
    const rule = 'Only one reference can have Controller set to true. Found "true" in references for';
    owners.refuse(`Invalid value: ${rule} ${names.join(' and ')}`);
  }
  return metadata.problems;
}

function requirement(field: Field, operators: readonly string[]): void {
  const [operator, values] = [field.child('operator'), field.child('values')];
  field.child('key').matches(QUALIFIED_NAME);
  operator.among(operators);
  if (operator.text.endsWith('In')) values.require(`for the operator ${operator.text}`);
  if (/Exists?$/.test(operator.text)) values.forbid(`the operator ${operator.text} takes no values`);
}

/** Whether a label selector selects some labels. */
export function selects(selector: Field, given: Field): boolean {
  const meets = (expression: Field): boolean => {
    const label = given.child(expression.child('key').text);
    const operator = expression.child('operator').text;
    const listed = label.exists && expression.child('values').children.some(({ text }) => text === label.text);
    return (operator.endsWith('In') ? listed : label.exists) !== operator.includes('Not');
  };
  return (
    selector.child('matchLabels').children.every(({ key, value }) => given.child(String(key)).value === value) &&
    selector.child('matchExpressions').children.every(meets)
  );
}

const OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist'];

export const selectorValidations: Validations = {
  'meta.LabelSelector': (selector) => labels(selector.child('matchLabels')),
  'meta.LabelSelectorRequirement'(field) {
    requirement(field, OPERATORS);
    for (const value of field.child('values').children) value.matches(LABEL_VALUE);
  },
  'core.NodeSelectorRequirement': (field) => requirement(field, [...OPERATORS, 'Gt', 'Lt']),
  'core.NodeSelector': (field) => field.child('nodeSelectorTerms').require(),
};
