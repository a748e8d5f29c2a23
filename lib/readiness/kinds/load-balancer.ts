import type { Service } from '../../../imports/kubernetes/core';
import type { Ingress } from '../../../imports/kubernetes/networking';
import { gt, length, ne, or } from '../../expr';
import { check } from '../check';

const NO_ADDRESS = 'its load balancer has no address';

export const service = [
  check<Service>(
    ({ spec, status }) => or(ne(spec.type, 'LoadBalancer'), gt(length(status.loadBalancer.ingress), 0)),
    NO_ADDRESS,
  ),
];

export const ingress = [check<Ingress>(({ status }) => gt(length(status.loadBalancer.ingress), 0), NO_ADDRESS)];
