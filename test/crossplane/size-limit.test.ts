import { readdirSync } from 'node:fs';
import { warnings } from '../gitops/platform';
import { appHolding } from './oversized';

warnings();

test.each([
  ['Composition', 'x', 1350, 1530, /platform\/big\/Resource\] The revision .* Repeat resources with a loop/],
  ['CompositeResourceDefinition', 'x', 1510, 1530, /platform\/store\/Resource\] The CRD .* Shorten its descriptions/],
  ['CompositeResourceDefinition', '<', 250, 260, /platform\/store\/Resource\] The CRD /],
  ['Object', 'x', 750, 770, /platform\/big\/.*\] With the copy of its manifest .* Split the manifest/],
] as const)('a %s of "%s" takes %d KiB, and at %d fails the synth', (kind, character, fits, tooMuch, message) => {
  appHolding(kind, fits, character).app.synth();
  const { app } = appHolding(kind, tooMuch, character);
  expect(() => app.synth()).toThrow(message);
  expect(() => app.synth()).toThrow(/takes about 1[5-7]\d\d KiB, and etcd's limit is 1536 KiB/);
  expect(readdirSync(app.outdir)).toEqual([]);
});
