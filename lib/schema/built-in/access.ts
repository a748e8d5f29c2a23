import type { Field } from '../field';
import { DNS_SUBDOMAIN, PATH_SEGMENT, type Validations } from './texts';

const RBAC_GROUP = 'rbac.authorization.k8s.io';

function binding(object: Field, roles: readonly string[]): void {
  object.at('roleRef.kind').among(roles);
  object.at('roleRef.apiGroup').among([RBAC_GROUP]);
  object.at('roleRef.name').matches(PATH_SEGMENT);
}

export const accessValidations: Validations = {
  'rbac.PolicyRule'(rule) {
    rule.child('verbs').require();
    if (rule.child('nonResourceURLs').isSet) {
      for (const key of ['apiGroups', 'resources', 'resourceNames']) rule.atMostOneOf(['nonResourceURLs', key]);
    } else for (const key of ['apiGroups', 'resources']) rule.child(key).require();
  },
  'rbac.Role'(role) {
    for (const rule of role.child('rules').children)
      rule.child('nonResourceURLs').forbid('only a ClusterRole has these');
  },
  'rbac.RoleBinding': (object) => binding(object, ['Role', 'ClusterRole']),
  'rbac.ClusterRoleBinding'(object) {
    binding(object, ['ClusterRole']);
    for (const subject of object.child('subjects').children) {
      if (subject.child('kind').text === 'ServiceAccount') subject.child('namespace').require();
    }
  },
  'rbac.Subject'(subject) {
    const [kind, group] = [subject.child('kind'), subject.child('apiGroup')];
    kind.among(['ServiceAccount', 'User', 'Group']);
    if (kind.text !== 'ServiceAccount') group.among([RBAC_GROUP]);
    else {
      group.forbid('a ServiceAccount is in the core group');
      subject.child('name').matches(DNS_SUBDOMAIN);
    }
  },
};
