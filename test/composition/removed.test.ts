import { Testing } from 'cdk8s';
import * as x from 'cdk8s-crossplane';
import { platform, running, synth, templateOf, Thing } from './platform';

const remove = (construct) => expect(construct.node.scope.node.tryRemoveChild(construct.node.id)).toBe(true);

async function keysAfter(build) {
  const { sim, xr } = running({}, build);
  await sim.settle({ healthy: true });
  expect(xr).toBeReady();
  return xr.keys;
}

test('a removed resource is not composed, and nor is its Usage', async () => {
  const keys = await keysAfter((c, { target }) => {
    const kept = c.resource('kept', Thing, {});
    remove(c.resource('gone', Thing, {}, { dependsOn: [kept], orderDeletion: true }));
    remove(new x.RemoteObject(c, 'far', { target, manifest: { kind: 'ConfigMap' } }));
  });
  expect(keys).toEqual(['kept']);
});

test('a removed construct takes its resources, loops, look-ups and assertions', async () => {
  const keys = await keysAfter((c) => {
    const part = new x.CompositionScope(c, 'part');
    part.lookUp('missing', x.k8s.ConfigMap, { name: 'missing' });
    part.forEach(['a'], { key: (one) => one }, (each) => each.resource('member', Thing, {}));
    part.assert(false, 'it is still here');
    remove(part);
  });
  expect(keys).toEqual([]);
});

test('the key of a removed resource can be used again', async () => {
  const keys = await keysAfter((c) => {
    remove(c.resource('thing', x.k8s.ConfigMap, {}));
    c.resource('thing', Thing, {});
  });
  expect(keys).toEqual(['thing']);
});

test('a removal counts after an earlier synth', () => {
  const { chart, composition } = platform({}, (c) => c.resource('thing', Thing, {}));
  expect(templateOf(Testing.synth(chart))).toContain('kind: Thing');
  composition.node.tryRemoveChild('thing');
  expect(templateOf(Testing.synth(chart))).not.toContain('kind: Thing');
});

test('a removed step leaves the pipeline', () => {
  const manifests = synth({}, (c) => remove(new x.AutoReadyStep(c, 'auto')));
  expect(manifests.find(({ kind }) => kind === 'Composition').spec.pipeline.map(({ step }) => step)).toEqual([
    'render',
  ]);
});

test.each([
  [
    'reads',
    (gone) => [{ spec: { name: gone.name } }],
    'gone.name is read from platform/app-default/gone, which has been removed',
  ],
  [
    'depends on',
    (gone) => [{}, { dependsOn: [gone] }],
    'it depends on platform/app-default/gone, which has been removed',
  ],
])('a resource that %s a removed one is refused', (_, argumentsFor, message) => {
  const build = (c) => {
    const gone = c.resource('gone', Thing, {});
    c.resource('user', Thing, ...argumentsFor(gone));
    remove(gone);
  };
  expect(() => synth({}, build)).toThrow(message);
});
