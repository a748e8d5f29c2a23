import { Testing } from 'cdk8s';
import { z } from 'zod';
import { Xrd } from '../../lib/crossplane/xrd';
import { Simulator } from '../../lib/testing';

const chart = Testing.chart();
const store = new Xrd(chart, 'store', {
  group: 'platform.example.org',
  kind: 'Store',
  spec: z.object({
    size: z.int(),
    readers: z.array(z.string()).default([]),
    tls: z.object({ on: z.boolean() }).optional(),
  }),
  status: z.object({ arn: z.string() }),
});
const sim = new Simulator([chart, 'compositions']);
const metadata = { name: 'a' };

const typed = sim.applyXr(store, { metadata, spec: { size: 1 } });
typed.status.arn satisfies string | undefined;
typed.manifest.spec.size satisfies number;
typed
  .patch({ spec: { readers: ['a'], tls: null } })
  .patch({ spec: { tls: { on: true } }, metadata: { labels: { a: null } } });
typed.nested('inner', store).setStatus({ arn: null });
sim.xr(store, 'a').status.conditions?.at(0)?.reason satisfies string | undefined;
expect(typed).not.toCompose('bucket', { spec: {} });

// @ts-expect-error: size is required.
sim.applyXr(store, { metadata, spec: {} });
// @ts-expect-error: the field is misspelt.
sim.applyXr(store, { metadata, spec: { size: 1, redaers: [] } });
// @ts-expect-error: size is a number.
typed.patch({ spec: { size: '1' } });
// @ts-expect-error: the XRD declares no such status.
typed.setStatus({ url: 'x' });
// @ts-expect-error: a status field may not be there yet.
typed.status.arn satisfies string;
// @ts-expect-error: there is no such state.
typed.resource('bucket').become('helthy');

const untyped = sim.applyXr({ apiVersion: 'example.org/v1', kind: 'App' }, { metadata, spec: { any: 1 } });
untyped
  .patch({ spec: { other: 2 } })
  .resource('a')
  .setStatus({ atProvider: { id: 1 } });
sim.applyXr(store.instance(chart, 'b', { spec: { size: 1 } }));
