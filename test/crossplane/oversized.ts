import { Chart, Testing } from 'cdk8s';
import { z } from 'zod';
import { Composition, k8s, ProviderConfigTarget, RemoteObject, Xrd } from '../../lib';

const store = (chart, description?) =>
  new Xrd(chart, 'store', { group: 'example.org', kind: 'Store', spec: z.object({}), description });

const builders = {
  Composition: (chart, text) =>
    new Composition(chart, 'big', { xrd: store(chart) }).resource('a', k8s.ConfigMap, { data: { text } }),
  CompositeResourceDefinition: store,
  Object: (chart, text) => {
    const target = new ProviderConfigTarget(chart, 'edge', { kubeconfig: { secretName: 'edge' } });
    new RemoteObject(chart, 'big', { target, manifest: { kind: 'ConfigMap', data: { text } } });
  },
};

/** An app with one object of a kind that holds so many KiB of one character. */
export function appHolding(kind: keyof typeof builders, kib: number, character = 'x') {
  const app = Testing.app();
  const chart = new Chart(app, 'platform');
  builders[kind](chart, character.repeat(kib * 1024));
  return { app, manifest: () => Testing.synth(chart).find((manifest) => manifest.kind === kind) };
}
