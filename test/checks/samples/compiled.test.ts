import { App, Chart, Testing } from 'cdk8s';
import { Composition, eq, k8s, optional, some, when, Xrd } from 'cdk8s-crossplane';
import { z } from 'zod';
import { diff } from '../../../lib/checks/diff';
import { deployment, gates } from '../diff/platform';

function compiled() {
  const chart = new Chart(new App(), 'platform');
  const xrd = new Xrd(chart, 'store', { group: 'example.org', kind: 'Store', spec: z.object({}) });
  const composition = new Composition(chart, 'composition', { xrd });
  composition.resource('service', k8s.Service, {
    metadata: { name: composition.xr.metadata.name },
    spec: { ports: [{ port: 80 }] },
  });
  return Testing.synth(chart);
}

function edited(from: string, to: string) {
  const text = JSON.stringify(compiled());
  expect(text).toContain(from);
  return JSON.parse(text.replace(from, to));
}

test("a change to one of the compiler's named templates is tried with the XRs that steer it", async () => {
  const result = await diff(compiled(), edited('(regexMatch (last .) $text)', 'true'));
  expect(gates(result)).toEqual([expect.stringMatching(/^unready:Store\/sample@/)]);
});

test('a change to the signature alone changes nothing', async () => {
  expect(gates(await diff(compiled(), edited('format: 1', 'format: 2')))).toEqual([]);
});

test('a change to a search of an observed list has no branch out of reach', async () => {
  function side(reason: string) {
    const chart = new Chart(new App(), 'platform');
    const xrd = new Xrd(chart, 'store', { group: 'example.org', kind: 'Store', spec: z.object({}) });
    const composition = new Composition(chart, 'composition', { xrd });
    const web = composition.resource('web', k8s.Deployment, { spec: deployment().spec });
    const stalls = some(optional(web.observed.status.conditions), (one) => eq(one.reason, reason));
    composition.condition('Moves', { status: web.ready, reason: when(stalls, 'Stalled', 'Moving') });
    return Testing.synth(chart);
  }
  expect(await diff(side('Stalled'), side('Late'))).toMatchObject({ ok: true, branches: { unreached: [] } });
});
