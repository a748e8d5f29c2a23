import { Certificate } from '../../../../imports/kinds/cert-manager.io/v1/Certificate';
import { ifPresent, isPresent, k8s, present, str } from '../../../core';
import { defineWorkloadFeature } from '../feature';
import { hostFields, type HostOptions } from './host';

export interface IngressOptions extends HostOptions {
  /** @default - the cluster's default */
  readonly className?: string;

  /**
   * The cert-manager ClusterIssuer that gives each host its certificate.
   *
   * @default - none: the ingress controller's default certificate must cover the hosts
   */
  readonly clusterIssuer?: string;

  /** @default - none */
  readonly annotations?: Readonly<Record<string, string>>;
}

/** Adds the fields `host` and `status.url`, and serves the host with an Ingress. */
export function ingress(options: IngressOptions = {}) {
  const { className, clusterIssuer, annotations } = options;
  return defineWorkloadFeature({
    ...hostFields('ingress()', options),
    extend({ composition, xr: { metadata, spec }, destination, service, pod }) {
      const [host, when] = [present(spec.host), isPresent(spec.host)];
      const own = { name: metadata.name, labels: pod.labels() };
      const secretName = clusterIssuer === undefined ? undefined : str`${metadata.name}-tls`;
      const certificate =
        clusterIssuer === undefined || !secretName
          ? undefined
          : destination.resource(
              'certificate',
              Certificate,
              {
                metadata: own,
                spec: { dnsNames: [host], secretName, issuerRef: { kind: 'ClusterIssuer', name: clusterIssuer } },
              },
              { when },
            );

      const backend = { service: { name: service.name, port: { name: 'http' } } };
      const ingress = destination.resource(
        'ingress',
        k8s.Ingress,
        {
          metadata: { ...own, annotations },
          spec: {
            ingressClassName: className,
            tls: [{ hosts: [host], secretName }],
            rules: [{ host, http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }],
          },
        },
        { when },
      );
      composition.status({ url: ifPresent(spec.host, (name) => str`https://${name}`) });
      return { ingress, certificate };
    },
  });
}
