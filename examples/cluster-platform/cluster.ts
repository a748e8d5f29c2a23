import {
  Composition,
  HelmRelease,
  immutable,
  json,
  ProviderConfigTarget,
  RemoteObject,
  str,
  Xrd,
} from 'cdk8s-crossplane';
import type { Construct } from 'constructs';
import { z } from 'zod';
import * as eks from '../../imports/kinds/eks.aws.m.upbound.io';
import * as iam from '../../imports/kinds/iam.aws.m.upbound.io';
import type { networkApi } from './network';

/** An EKS cluster in a Network, with its nodes, metrics-server and a log agent. */
export function clusterApi(scope: Construct, group: string, networks: ReturnType<typeof networkApi>) {
  const xrd = new Xrd(scope, 'cluster', {
    group,
    kind: 'Cluster',
    spec: z.object({
      network: immutable(z.string()),
      version: z.string().default('1.34'),
      nodes: z.int().min(1).default(2),
    }),
    status: z.object({ target: z.string() }),
  });

  const aws = new Composition(scope, 'cluster-aws', { xrd });
  const { spec, metadata } = aws.xr;
  const network = aws.lookUp('network', networks, { name: spec.network });
  const { region, privateSubnetIds: subnetIds } = network.observed.status;

  const role = (key: string, service: string, policies: readonly string[]) => {
    const Statement = [{ Effect: 'Allow', Principal: { Service: service }, Action: 'sts:AssumeRole' }];
    const forProvider = {
      assumeRolePolicy: json({ Version: '2012-10-17', Statement }),
      managedPolicyArns: policies.map((name) => `arn:aws:iam::aws:policy/${name}`),
    };
    return aws.resource(key, iam.Role, { spec: { forProvider } }).observed.status.atProvider.arn;
  };
  const roleArn = role('cluster-role', 'eks.amazonaws.com', ['AmazonEKSClusterPolicy']);
  const nodeRoleArn = role('node-role', 'ec2.amazonaws.com', [
    'AmazonEKSWorkerNodePolicy',
    'AmazonEKS_CNI_Policy',
    'AmazonEC2ContainerRegistryReadOnly',
  ]);

  const cluster = aws.resource(
    'cluster',
    eks.Cluster,
    {
      spec: { forProvider: { region, roleArn, version: spec.version, vpcConfig: { subnetIds } } },
    },
    { dependsOn: [network], orderDeletion: true },
  );
  const clusterName = cluster.observed.status.atProvider.id;
  const scalingConfig = { minSize: spec.nodes, desiredSize: spec.nodes, maxSize: spec.nodes };
  const nodes = aws.resource(
    'nodes',
    eks.NodeGroup,
    { spec: { forProvider: { region, clusterName, nodeRoleArn, subnetIds, scalingConfig, version: spec.version } } },
    { updateAfter: [cluster] },
  );
  const auth = aws.resource('auth', eks.ClusterAuth, {
    spec: {
      forProvider: { region, clusterName },
      writeConnectionSecretToRef: { name: str`${metadata.name}-kubeconfig` },
    },
  });

  // What is sent here waits for the cluster and its nodes, and is deleted before them.
  const target = new ProviderConfigTarget(aws, 'target', {
    kubeconfig: { secretName: auth.observed.spec.writeConnectionSecretToRef.name },
    dependsOn: [nodes],
  });
  new HelmRelease(aws, 'metrics', {
    target,
    chart: {
      repository: 'https://kubernetes-sigs.github.io/metrics-server',
      name: 'metrics-server',
      version: '3.13.0',
    },
    name: 'metrics-server',
    namespace: 'kube-system',
    workloads: { server: { kind: 'Deployment' } },
  });
  const labels = { app: 'log-agent' };
  const containers = [
    { name: 'agent', image: 'docker.io/fluent/fluent-bit:4.0', env: [{ name: 'CLUSTER', value: metadata.name }] },
  ];
  new RemoteObject(aws, 'agent', {
    target,
    manifest: {
      kind: 'DaemonSet',
      metadata: { name: 'log-agent', namespace: 'kube-system' },
      spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } },
    },
  });

  aws.status({ target: target.configName });
  return xrd;
}
