import { z } from 'zod';
import { freeFormObject, immutable, intOrString, keyedList, quantity, uniqueList, withRules } from '../../lib/schema';

/** A spec with every feature of the schema layer. */
export const everyFeature = withRules(
  z.object({
    image: z.string().min(1).max(40).describe('What to run.'),
    region: immutable(z.enum(['eu', 'us'])).default('eu'),
    zone: immutable(z.string().max(10).optional()),
    slug: z
      .string()
      .regex(/^[a-z\u00e9/]+$/i)
      .startsWith('a')
      .optional(),
    replicas: z.int().min(0).max(10).default(1),
    ratio: z.number().gt(0).lt(1).optional(),
    step: z.int32().multipleOf(5).optional(),
    level: z.literal([1, 2, 3]).optional(),
    enabled: z.boolean().default(false),
    note: z.string().nullable().optional(),
    port: intOrString().optional(),
    storage: withRules(quantity().default('1Gi'), {
      rule: '!quantity(string(self)).isLessThan(quantity(string(oldSelf)))',
      message: 'storage cannot shrink',
    }),
    backup: z.object({ days: z.int().default(7), bucket: immutable(z.string().optional()) }),
    scaling: withRules(z.object({ min: z.int().default(1), max: z.int().default(3) }), {
      rule: 'self.min <= self.max',
      messageExpression: "'min is above %d'.format([self.max])",
      fieldPath: '.min',
    }).prefault({}),
    network: z.object({ 'dns-name': immutable(z.string()), namespace: immutable(z.string().optional()) }).optional(),
    tags: immutable(uniqueList(z.array(z.string().max(5)).max(3))).optional(),
    users: keyedList(
      z.array(z.object({ name: z.string().max(8), role: immutable(z.enum(['read', 'write']).default('read')) })).max(4),
      'name',
    ).default([]),
    steps: withRules(z.array(z.int()).min(1).max(4), { rule: 'self.isSorted() && self.sum() < 20' }).optional(),
    env: z.record(z.string().regex(/^[A-Z_]+$/), z.string()).optional(),
    limits: z.partialRecord(z.enum(['cpu', 'memory']), quantity()).optional(),
    values: freeFormObject().optional(),
    extra: z.looseObject({ id: z.int().optional() }).optional(),
    anything: z.unknown(),
    owner: z.email().optional(),
    site: z.url().optional(),
    host: z.hostname().optional(),
    address: z.ipv4().optional(),
    range: z.cidrv4().optional(),
    id: z.uuid().optional(),
    until: withRules(z.iso.datetime(), { rule: "self > timestamp('2020-01-01T00:00:00Z')" }).optional(),
    day: z.iso.date().optional(),
    blob: z.base64().optional(),
  }),
  { rule: '!self.enabled || self.replicas > 0', message: 'needs a replica', reason: 'FieldValueForbidden' },
  { rule: "self.?note.orValue('') != 'TODO' && self.image.lowerAscii() != 'latest'", message: 'finish the note' },
  // It fails to run when there is no ratio.
  { rule: 'self.replicas != 7 || self.ratio * 2.0 < 1.5' },
);

const rows = z.array(z.string());
const few = z.array(z.string().max(20)).max(20);
const pair = z.object({ size: z.string(), count: z.int(), ratio: z.number(), raw: z.unknown() });

/** Rules, and what synth says of each. Without a fault, the API server accepts the rule too; with one, it refuses it. */
export const ruleCases: [schema: z.ZodType, rule: string, fault?: RegExp][] = [
  [pair, 'self.count >', /is not valid CEL/],
  [pair, 'self.cuont > 1', /reads \.cuont, and there is no such field\. The fields there are: size, count/],
  [pair, 'self.?cuont.hasValue()', /reads \.cuont/],
  [pair, 'count > 1', /Write self\.count/],
  [pair, 'self.size.toLower() == "a"', /calls toLower\(\)/],
  [pair, 'self.size == 1', /applies == to the types string and int/],
  [pair, 'self.ratio == 1', /applies == to the types double and int/],
  [pair, 'self.size && true', /uses a value of type string as a condition/],
  [pair, 'self.count + 1', /must give a bool/],
  [pair, 'has(self.raw)', /free-form value/],
  [pair, 'self.size.length > 1', /which has no fields/],
  [pair, 'self.ratio > 1 && self.count < 2.5'],
  [pair, 'self.size.matches("^[a-z]+$")'],
  [pair, 'self.size in ["a", "b"] ? self.count > 1 : true'],
  [pair, 'isURL(self.size) && url(self.size).getScheme() == "https"'],
  [pair, `self.size.matches("${'[a-z]'.repeat(30)}")`, /times the API server's budget/],
  [quantity(), 'quantity(string(self)).isLessThan(quantity("1Gi"))'],
  [pair, '("n" + string(self.count)).size() < 5', /no bound on the length/],
  [pair, 'self.?size.orValue("").lowerAscii() != "a"', /no bound on the length/],
  [pair, 'self.?size.orValue("") == oldSelf.?size.orValue("")', /no bound on the length/],
  [pair, 'self.?count.orValue(0) == oldSelf.?count.orValue(0)'],
  [pair, 'string(self.count) == self.size && self.?size.orValue("") != "a"'],
  [rows, 'self.all(x, x.contains("a string"))', /Put \.max\(\) on the strings and lists/],
  [rows, 'self.all(x, x.startsWith("a"))'],
  [rows, 'self.all(x, self.exists_one(y, y == x))', /budget/],
  [rows, 'self.isSorted()', /budget/],
  [few, 'self.all(x, x.contains("a string"))'],
  [few, 'self.all(x, self.exists_one(y, y == x))'],
  [few, 'self.all(i, x, i == 0 || x != "")'],
  [few, 'self.map(x, x.size()).filter(n, n > 1).size() < 3'],
  [few, 'self[?0].orValue("") != "x"'],
  [z.array(z.int()), 'self.all(x, x == 5)'],
  [z.array(z.array(z.int())), 'self.all(x, x.all(y, y == 5))', /budget/],
  [z.record(z.string(), z.string()), 'self.all(k, k.matches("^[A-Z]+$"))'],
  [z.record(z.string(), z.string()), 'self.all(k, self[k].matches("^[A-Z]+$"))', /budget/],
  [z.record(z.string(), z.string().max(63)).meta({ maxProperties: 50 }), 'self.all(k, self[k].matches("^[A-Z]+$"))'],
];
