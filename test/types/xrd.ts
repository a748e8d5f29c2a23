import { Testing } from 'cdk8s';
import { z } from 'zod';
import type { Kind } from '../../lib/crossplane/kind';
import { Xrd, type XrdProps } from '../../lib/crossplane/xrd';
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

const scalable = {
  group,
  kind: 'Scalable',
  spec: z.object({ name: z.string(), size: z.object({ replicas: z.int().default(1) }).optional() }),
  status: z.object({ replicas: z.int().optional(), selector: z.string() }),
};
const paths = { specReplicasPath: '.spec.size.replicas', statusReplicasPath: '.status.replicas' } as const;
new Xrd(chart, 'scaled', { ...scalable, scale: { ...paths, labelSelectorPath: '.status.selector' } });
// @ts-expect-error a misspelt path
new Xrd(chart, 'misspelt', { ...scalable, scale: { ...paths, specReplicasPath: '.spec.size.replica' } });
// @ts-expect-error a path to text
new Xrd(chart, 'text', { ...scalable, scale: { ...paths, specReplicasPath: '.spec.name' } });

// Props that were written for any API fit an Xrd of a generic schema.
export function generic<TSpec extends z.ZodObject>(props: Omit<XrdProps, 'spec' | 'status'>, spec: TSpec): Xrd {
  const all: XrdProps<TSpec> = { ...props, spec };
  const widened: XrdProps = all;
  return new Xrd(chart, 'generic', widened);
}
