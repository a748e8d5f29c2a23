import { Testing } from 'cdk8s';
import { z } from 'zod';
import type { Kind } from '../../lib/crossplane/kind';
import { Xrd } from '../../lib/crossplane/xrd';
import { immutable, keyedList, quantity, uniqueList, withRules } from '../../lib/schema';

const chart = Testing.chart();
const group = 'platform.example.org';
const users = z.array(z.object({ name: z.string() }));
const store = new Xrd(chart, 'store', {
  group,
  kind: 'Store',
  spec: withRules(z.object({ size: immutable(z.int()).min(1) }), { rule: 'self.size > 0' }).extend({
    region: immutable(z.enum(['eu', 'us'])).default('eu'),
    storage: quantity().default('1Gi'),
    tags: uniqueList(z.array(z.string()).optional()),
    users: keyedList(users, 'name').max(5).default([]),
  }),
  status: z.object({ arn: z.string() }),
});

store.instance(chart, 'a', { spec: { size: 1, storage: 2, crossplane: { compositionUpdatePolicy: 'Manual' } } });
// @ts-expect-error a misspelt field
store.instance(chart, 'b', { spec: { size: 1, reigon: 'eu' } });
// @ts-expect-error a wrong type
store.instance(chart, 'c', { spec: { size: '1' } });
// @ts-expect-error a value outside the enum
store.instance(chart, 'd', { spec: { size: 1, region: 'asia' } });
// @ts-expect-error a missing field
store.instance(chart, 'e', { spec: {} });

// @ts-expect-error a key that the items lack
keyedList(users, 'id');
// @ts-expect-error a set of objects
uniqueList(users);
// @ts-expect-error a spec that is no object
new Xrd(chart, 'f', { group, kind: 'F', spec: z.string() });

const statusOf = <TStatus>(kind: Kind<unknown, TStatus>) => kind.types?.status as TStatus;
statusOf(store).arn satisfies string;
// @ts-expect-error an undeclared status field
void statusOf(store).url;

const bare = new Xrd(chart, 'bare', { group, kind: 'Bare', spec: z.object({}) });
bare.instance(chart, 'g', { spec: { crossplane: { compositionRef: { name: 'a' } } } });
// @ts-expect-error an empty spec has no fields
bare.instance(chart, 'h', { spec: { size: 1 } });
// @ts-expect-error an Xrd without a status has no status fields
statusOf(bare).arn satisfies string;

export const all: Xrd[] = [store, bare];
