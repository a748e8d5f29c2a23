import { isDnsSubdomain } from '../../kubernetes/names';
import { distinct, type Field, type TextRule } from '../field';
import { labels } from './metadata';
import { CIDR, DNS_LABEL, DNS_SUBDOMAIN, IP_ADDRESS, port, PORT_NAME, QUALIFIED_NAME, SERVICE_LABEL } from './texts';
import type { Validations } from './texts';

const HOST: TextRule = [
  (text) => isDnsSubdomain(text.replace(/^\*\./, '')),
  "must be a lowercase DNS name, which may start with '*.'",
];

function service(object: Field): void {
  const spec = object.child('spec');
  const type = spec.child('type').text || 'ClusterIP';
  const [address, ports] = [spec.child('clusterIP'), spec.child('ports')];
  const isHeadless = address.text === 'None';
  const isExposed = type === 'NodePort' || type === 'LoadBalancer';

  if (type === 'ExternalName') {
    const name = spec.child('externalName').require();
    name.matches([(text) => isDnsSubdomain(text.replace(/\.$/, '')), DNS_SUBDOMAIN[1]]);
    address.forbid('may not be set for ExternalName services');
  } else if (!isHeadless) {
    ports.require();
    address.matches(IP_ADDRESS);
  } else if (isExposed) address.invalid(`may not be set to 'None' for ${type} services`);

  for (const one of ports.children) {
    if (ports.children.length > 1) one.child('name').require('when there are several ports');
    if (type === 'ClusterIP' && one.child('nodePort').number !== 0) {
      one.child('nodePort').forbid("may not be used when `type` is 'ClusterIP'");
    }
  }
  distinct(ports.children.map((one) => one.child('name')));
  labels(spec.child('selector'));
  for (const one of spec.child('externalIPs').children) one.matches(IP_ADDRESS);
  for (const one of spec.child('loadBalancerSourceRanges').children) one.matches(CIDR);
  if (!isExposed && !spec.child('externalIPs').isSet) {
    spec.child('externalTrafficPolicy').forbid('may only be set for externally-accessible services');
  }
  for (const key of ['loadBalancerSourceRanges', 'loadBalancerClass', 'allocateLoadBalancerNodePorts']) {
    if (type !== 'LoadBalancer') spec.child(key).forbid("may only be used when `type` is 'LoadBalancer'");
  }
}

function ingressPath(field: Field): void {
  const path = field.child('path');
  const isLiteral = ['Exact', 'Prefix'].includes(field.child('pathType').text);
  if (isLiteral) path.require();
  path.matches([(text) => text.startsWith('/'), 'must be an absolute path']);
  if (isLiteral)
    path.matches([(text) => !/\/\/|\/\.\.?(\/|$)|%2f/i.test(text), "must not contain '//', '/./' or '/../'"]);
}

export const networkValidations: Validations = {
  'core.Service': service,
  'core.ServicePort'(field) {
    field.child('name').matches(DNS_LABEL);
    field.child('port').between(1, 65535);
    field.child('nodePort').between(0, 65535);
    field.child('appProtocol').matches(QUALIFIED_NAME);
    if (field.child('targetPort').value !== 0) port(field.child('targetPort'));
  },
  'networking.Ingress'(ingress) {
    if (!ingress.at('spec.defaultBackend').exists) ingress.at('spec.rules').require('unless there is a defaultBackend');
    const className = ingress.at('spec.ingressClassName');
    if (className.exists) className.require().matches(DNS_SUBDOMAIN);
  },
  'networking.IngressRule'(rule) {
    rule.child('host').matches(HOST);
    rule.child('host').matches([(text) => !IP_ADDRESS[0](text), 'must be a DNS name, not an IP address']);
  },
  'networking.IngressTLS'(tls) {
    for (const host of tls.child('hosts').children) host.require().matches(HOST);
    tls.child('secretName').matches(DNS_SUBDOMAIN);
  },
  'networking.HTTPIngressRuleValue': (field) => field.child('paths').require(),
  'networking.HTTPIngressPath': ingressPath,
  'networking.IngressBackend': (field) => field.oneOf(['service', 'resource']),
  'networking.IngressServiceBackend'(backend) {
    const [name, number] = [backend.at('port.name'), backend.at('port.number')];
    backend.child('name').matches(SERVICE_LABEL);
    name.matches(PORT_NAME);
    if (!name.isSet) number.require('a port needs a name or a number').between(1, 65535);
    else if (number.number !== 0) number.forbid('may not be set beside name');
  },
  'networking.NetworkPolicySpec'(spec) {
    const types = spec.child('policyTypes');
    if (types.children.length > 2) types.invalid('may not specify more than two policyTypes');
  },
  'networking.NetworkPolicyPort'(field) {
    const [first, last] = [field.child('port'), field.child('endPort')];
    port(first);
    if (field.child('protocol').exists) field.child('protocol').require();
    if (typeof first.value === 'number') last.between(first.value, 65535);
    else last.forbid('may only follow a numbered port');
  },
  'networking.NetworkPolicyPeer'(peer) {
    if (!peer.children.some(({ exists }) => exists)) peer.missing('must specify a peer');
    for (const selector of ['podSelector', 'namespaceSelector']) peer.atMostOneOf([selector, 'ipBlock']);
  },
  'networking.IPBlock'(block) {
    for (const one of [block.child('cidr'), ...block.child('except').children]) one.matches(CIDR);
  },
};
