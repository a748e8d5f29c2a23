// Small APIs for what the reference platform does not do. They use its target, packages and target account.
import { App, Chart } from 'cdk8s';
import { z } from 'zod';
import {
  Composition,
  type CompositionScope,
  type Input,
  k8s,
  ProviderConfigTarget,
  RemoteObject,
  str,
  waitFor,
  Xrd,
} from '../../../lib/core';
import { loadManifests } from '../../../lib/manifests/load';
import type { Resource } from '../../cluster/servers';
import { GOOD_IMAGE } from '../rig';
import { GROUP } from './reference';

export function typedApis(): Resource[] {
  const app = new App();
  const chart = new Chart(app, 'lab');
  const target = new ProviderConfigTarget(chart, 'workload-target', { kubeconfig: { secretName: 'workload-target' } });
  const api = <TFields extends z.ZodRawShape>(kind: string, fields: TFields) => {
    const xrd = new Xrd(chart, kind, { group: GROUP, kind, spec: z.object(fields) });
    return new Composition(chart, kind.toLowerCase(), { xrd });
  };
  const note = (scope: CompositionScope, key: string, text: Input<string>) =>
    new RemoteObject(scope, key, { target, manifest: { kind: 'ConfigMap', data: { text } } });

  // Two XRDs with the same keys, and no names of their own.
  for (const kind of ['Shelf', 'Rack']) {
    const shelf = api(kind, { items: z.array(z.string()) });
    shelf.forEach(shelf.xr.spec.items, { key: (item) => item }, (each, text) => {
      each.resource('item', k8s.ConfigMap, { data: { text } });
      note(each, 'copy', text);
    });
  }

  // A Deployment on each cluster, for each entry of the ConfigMap `members`.
  const roster = api('Roster', {});
  const members = roster.lookUp('members', k8s.ConfigMap, { name: 'members' });
  roster.forEachEntry(waitFor(members.observed.data), (each, name, value) => {
    const labels = { member: name };
    const container = { name: 'app', image: GOOD_IMAGE, ports: [{ containerPort: 80 }], env: [{ name: 'A', value }] };
    const spec = {
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers: [container] } },
    };
    each.resource('member', k8s.Deployment, { metadata: { name }, spec });
    new RemoteObject(each, 'copy', { target, manifest: { kind: 'Deployment', metadata: { name }, spec } });
  });

  const stack = api('Stack', {});
  const layer = (name: string, options = {}) =>
    new RemoteObject(stack, name, { target, manifest: { kind: 'ConfigMap', metadata: { name } }, ...options });
  layer('top', { dependsOn: [layer('base')], orderDeletion: true });
  layer('archive', { retain: true });

  const task = api('Task', { revision: z.int() });
  const image = str`registry.test/task:${task.xr.spec.revision}`;
  const job = { spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'task', image }] } } } };
  task.resource('job', k8s.Job, job);

  const manifests = loadManifests(app).map(({ manifest }) => manifest as Resource);
  const role = manifests.find(({ kind }) => kind === 'ClusterRole') as Resource;
  return [
    ...manifests.filter(({ kind }) => kind.startsWith('Composit')),
    { ...role, metadata: { ...role.metadata, name: 'typed-apis' } },
  ];
}
