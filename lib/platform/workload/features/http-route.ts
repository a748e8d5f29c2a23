import { HTTPRoute } from '../../../../imports/kinds/gateway.networking.k8s.io/v1/HTTPRoute';
import { ifPresent, isPresent, present, str } from '../../../core';
import { defineWorkloadFeature } from '../feature';
import { hostFields, type HostOptions } from './host';

export interface HttpRouteOptions extends HostOptions {
  /** The Gateway on each cluster, and its HTTPS listener, which has the certificate and admits the XRs' namespaces. */
  readonly gateway: { readonly name: string; readonly namespace: string; readonly listener: string };
}

/** Adds the fields `host` and `status.url`, and serves the host with an HTTPRoute of the Gateway API. */
export function httpRoute(options: HttpRouteOptions) {
  const { name, namespace, listener } = options.gateway;
  return defineWorkloadFeature({
    ...hostFields('httpRoute()', options),
    extend({ composition, xr: { metadata, spec }, destination, service, pod }) {
      const route = destination.resource(
        'route',
        HTTPRoute,
        {
          metadata: { name: metadata.name, labels: pod.labels() },
          spec: {
            parentRefs: [{ name, namespace, sectionName: listener }],
            hostnames: [present(spec.host)],
            rules: [{ backendRefs: [{ name: service.name, port: spec.port }] }],
          },
        },
        { when: isPresent(spec.host) },
      );
      composition.status({ url: ifPresent(spec.host, (host) => str`https://${host}`) });
      return { route };
    },
  });
}
