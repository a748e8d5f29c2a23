import { Chart, Testing } from 'cdk8s';
import { ProviderConfigTarget, RemoteObject } from 'cdk8s-crossplane';
import { evaluateCel } from '../../lib/schema/cel';
import { goTemplating } from '../../lib/simulator/functions/go-templating';
import { synth } from '../composition/platform';

/** Judges objects of a kind by both forms of a rule, as they are emitted: an Object's query, and a template. */
export function judge(kind, readiness?) {
  const chart = new Chart(Testing.app(), 'platform');
  const target = new ProviderConfigTarget(chart, 'edge', { kubeconfig: { secretName: 'edge' } });
  new RemoteObject(chart, 'it', { target, manifest: { kind }, readiness });
  const { celQuery } = Testing.synth(chart).find((one) => one.kind === 'Object').spec.readiness;
  const manifests = synth({}, (c) => c.lookUp('it', kind, { name: 'it', readiness }));
  const { input } = manifests.find((one) => one.kind === 'Composition').spec.pipeline[0];
  const xr = { apiVersion: 'example.org/v1alpha1', kind: 'App', metadata: { name: 'a', namespace: 'b' }, spec: {} };

  return async (object, run = goTemplating) => {
    const cel: any = evaluateCel(celQuery, { object });
    const request = {
      input,
      observed: { composite: { resource: xr } },
      requiredResources: { 'it/it': { items: [{ resource: object }] } },
    };
    const { conditions, results } = await run(request, { random: () => 0, now: new Date(0) });
    const [working] = conditions ?? [];
    return {
      cel: cel.message ?? cel.value,
      template: results?.[0]?.message ?? working.status === 'STATUS_CONDITION_TRUE',
      reason: working?.message?.replace(/^.*? is not ready: /, ''),
    };
  };
}
