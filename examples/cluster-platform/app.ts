import { Composition, Fleet, FleetTarget, RemoteObject, Xrd } from 'cdk8s-crossplane';
import type { Construct } from 'constructs';
import { z } from 'zod';
import type { clusterApi } from './cluster';

/** A Deployment on any Cluster of the same namespace, which the XR names. */
export function appApi(scope: Construct, group: string, clusters: ReturnType<typeof clusterApi>) {
  const xrd = new Xrd(scope, 'app', {
    group,
    kind: 'App',
    spec: z.object({ cluster: z.string(), image: z.string(), replicas: z.int().min(0).default(1) }),
  });

  const composition = new Composition(scope, 'app-on-cluster', { xrd });
  const { spec, metadata } = composition.xr;
  const { status } = composition.lookUp('cluster', clusters, { name: spec.cluster }).observed;
  const target = new FleetTarget(composition, 'target', { fleet: new Fleet(scope, 'fleet'), name: status.target });

  const namespace = new RemoteObject(composition, 'namespace', {
    target,
    createOnly: true,
    manifest: { kind: 'Namespace', metadata: { name: metadata.namespace } },
  });
  const labels = { app: metadata.name };
  const template = { metadata: { labels }, spec: { containers: [{ name: 'app', image: spec.image }] } };
  new RemoteObject(composition, 'deployment', {
    target,
    dependsOn: [namespace],
    manifest: {
      kind: 'Deployment',
      metadata: { name: metadata.name },
      spec: { replicas: spec.replicas, selector: { matchLabels: labels }, template },
    },
  });
  return xrd;
}
