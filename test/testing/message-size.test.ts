import { fromJson, toBinary } from '@bufbuild/protobuf';
import { ValueSchema } from '@bufbuild/protobuf/wkt';
import fc from 'fast-check';
import { messageBytes } from '../../lib/simulator/functions/message-size';
import { ConfigMap, doc, lookUp, simulate, templateStep } from './platform';

test('the size of a value is what protobuf writes', () => {
  const property = fc.property(fc.jsonValue({ stringUnit: 'grapheme' }), fc.nat(20_000), (json: any, length) => {
    fc.pre(!JSON.stringify(json).includes('__proto__'));
    const value = { json, text: 'x'.repeat(length) };
    expect(messageBytes(value)).toBe(toBinary(ValueSchema, fromJson(ValueSchema, value)).length);
  });
  fc.assert(property, { seed: 1 });
});

const large = (count) =>
  [...Array(count).keys()].map((index) => ({
    ...ConfigMap,
    metadata: { name: `large-${index}`, namespace: 'shop', labels: { size: 'large' } },
    data: { text: 'x'.repeat(1_000_000) },
  }));
const container = { name: 'package-runtime', args: ['--max-recv-message-size=8'] };
const raised = {
  apiVersion: 'pkg.crossplane.io/v1beta1',
  kind: 'DeploymentRuntimeConfig',
  metadata: { name: 'default' },
  spec: { deploymentTemplate: { spec: { selector: {}, template: { spec: { containers: [container] } } } } },
};

async function errorOf(template, also = []) {
  const { sim, app } = simulate([templateStep(template)], { also });
  await sim.step();
  return app.error;
}

test('a request over 4 MiB fails the pass', async () => {
  const template = lookUp('{ all: { apiVersion: v1, kind: ConfigMap, matchLabels: { size: large } } }');
  // The function asks under both of the protocol's names, so it is sent each object twice.
  expect(await errorOf(template, large(3))).toMatch(/ResourceExhausted.*larger than max \(600\d{4} vs. 4194304\)/);
  expect(await errorOf(template, large(1))).toBeUndefined();
});

test('an answer over 4 MiB fails the pass, whatever the function is set to take', async () => {
  const each = doc('a-{{ . }}', ConfigMap, 'data: { text: {{ repeat 900000 "x" }} }');
  expect(await errorOf(`{{ range until 5 }}${each}{{ end }}`, [raised])).toContain('vs. 4194304');
});

test('a function takes what its runtime config says', async () => {
  const { sim, app } = simulate([templateStep('')], { also: [raised], spec: { text: 'x'.repeat(5_000_000) } });
  await sim.step();
  expect(app.error).toBeUndefined();
});
