import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Chart, Testing } from 'cdk8s';
import type { Construct } from 'constructs';
import { z } from 'zod';
import {
  AwsProviders,
  Composition,
  CrossplaneSettings,
  GitOps,
  installRequirements,
  k8s,
  ProviderConfigTarget,
  ReleaseChannels,
  RemoteObject,
  SideFiles,
  StaticResource,
  Xrd,
} from '../../lib';
import { warnings } from '../gitops/platform';

const warned = warnings();
const remove = ({ node }: Construct) => expect(node.scope!.node.tryRemoveChild(node.id)).toBe(true);
const managed = (service, kind) =>
  ({
    apiVersion: `${service}.aws.m.upbound.io/v1beta1`,
    kind,
    plural: `${kind.toLowerCase()}s`,
    scope: 'Namespaced',
    category: 'managed',
  }) as const;
const bucket = (chart, id = 'bucket') =>
  new StaticResource(chart, id, { kind: managed('s3', 'Bucket'), manifest: { spec: { forProvider: {} } } });
const aws = (chart) => new AwsProviders(chart, 'aws', { credentials: { secretName: 'aws', key: 'key' } } as any);
const target = (chart, id = 'edge') => new ProviderConfigTarget(chart, id, { kubeconfig: { secretName: id } });

function platform() {
  const app = Testing.app();
  const chart = new Chart(app, 'platform');
  const xrd = new Xrd(chart, 'store', { group: 'example.org', kind: 'Store', spec: z.object({}) });
  return { app, chart, xrd };
}

function compose({ chart, xrd }, id, props = {}) {
  const composition = new Composition(chart, id, { xrd, ...props });
  composition.resource('quota', k8s.ResourceQuota, { spec: { hard: { pods: '1' } } });
  return composition;
}

function written({ app, chart }) {
  const before = warned().length;
  app.synth();
  const files = readdirSync(app.outdir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const texts = files.map((file) => readFileSync(join(file.parentPath, file.name), 'utf8'));
  // Derived objects stay where the first construct that needed any was written, so documents are compared unordered.
  const documents = texts.flatMap((text) => text.split(/^---\n/m)).sort();
  return { documents, needs: installRequirements(chart), warnings: warned().slice(before) };
}

// What stays in the app, and what is added and then removed.
const cases: Record<string, [(parts) => any, (parts, kept) => Construct]> = {
  'the only Composition': [() => {}, (parts) => compose(parts, 'one')],
  'the default Composition of two': [
    (parts) => compose(parts, 'one'),
    (parts) => compose(parts, 'two', { default: true }),
  ],
  'a managed resource': [({ chart }) => aws(chart), ({ chart }) => bucket(chart)],
  'one of two resources of a kind': [({ chart }) => [aws(chart), bucket(chart)], ({ chart }) => bucket(chart, 'other')],
  'a provider family': [({ chart }) => bucket(chart), ({ chart }) => aws(chart)],
  'a target': [() => {}, ({ chart }) => target(chart)],
  'a RemoteObject': [
    ({ chart }) => target(chart),
    ({ chart }, edge) => new RemoteObject(chart, 'map', { target: edge, manifest: { kind: 'ConfigMap' } }),
  ],
  settings: [
    (parts) => compose(parts, 'one'),
    ({ chart }) => new CrossplaneSettings(chart, 'settings', { managedElsewhere: true }),
  ],
  channels: [
    (parts) => compose(parts, 'one'),
    ({ chart, xrd }) => new ReleaseChannels(chart, 'channels', { xrd, release: 'canary' }),
  ],
  GitOps: [() => {}, ({ app }) => new GitOps(app, 'gitops', { tool: 'kubectl' })],
  SideFiles: [() => {}, ({ app }) => new SideFiles(app, 'notes', { folder: 'notes', files: () => ({ 'a.md': 'a' }) })],
};

test.each(Object.keys(cases))('removing %s leaves what the app would be without it', (name) => {
  const [keep, add] = cases[name];
  const synthesised = (then?: (added: Construct) => void) => {
    const parts = platform();
    const kept = keep(parts);
    then?.(add(parts, kept));
    return written(parts);
  };
  const without = synthesised();
  expect(synthesised(() => {})).not.toEqual(without);
  expect(synthesised(remove)).toEqual(without);
});

test('what two charts need moves to the second when the first is removed', () => {
  const { app, chart, xrd } = platform();
  const first = new Chart(app, 'first');
  compose({ chart: first, xrd }, 'one');
  compose({ chart, xrd }, 'two', { default: true });
  expect(Testing.synth(first).map(({ kind }) => kind)).toContain('Function');
  remove(first);
  expect(Testing.synth(chart).map(({ kind }) => kind)).toEqual(expect.arrayContaining(['Function', 'ClusterRole']));
});

test('the name of a removed construct is free again', () => {
  const parts = platform();
  remove(target(parts.chart));
  target(parts.chart);
  remove(compose(parts, 'one', { default: true }));
  compose(parts, 'one');
  compose(parts, 'two', { default: true });
  const definition = Testing.synth(parts.chart).find(({ kind }) => kind === 'CompositeResourceDefinition');
  expect(definition.spec.defaultCompositionRef).toEqual({ name: 'two' });
});

test('a patch of a derived object survives synth', () => {
  const parts = platform();
  compose(parts, 'one');
  const role = parts.chart.node.findAll().find((child: any) => child.kind === 'ClusterRole') as any;
  role.metadata.addLabel('team', 'a');
  expect(Testing.synth(parts.chart).find(({ kind }) => kind === 'ClusterRole').metadata.labels.team).toBe('a');
});
