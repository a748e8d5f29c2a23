import * as x from 'cdk8s-crossplane';
import { z } from 'zod';

declare const text: x.Expr<string>;
declare const maybe: x.Expr<{ name: string } | undefined>;
declare const texts: x.Expr<string[]>;
declare const secret: x.Expr<x.SecretText>;
declare const composition: x.Composition;

export const last: x.Expr<string | undefined> = x.at(texts, -1);
// @ts-expect-error -- there may be no such item
x.upper(x.at(texts, 0));
x.upper(x.waitFor(x.at(texts, 0)));
x.upper(x.present(maybe).name);
// @ts-expect-error -- there may be no match
x.upper(x.regexFind(text, /a/));
// @ts-expect-error -- a pattern is fixed
x.regexTest(text, text);
// @ts-expect-error -- text has sliceText
x.slice(text, 1);

export const numbered: x.Expr<string[]> = x.map(texts, (one, index) => x.str`${one}${x.padStart(index, 2, '0')}`);
export const labels: x.Expr<string[]> = x.map(texts, x.dnsLabel);
composition.forEach(x.range(3), { key: (n) => n }, (_each, n, index) => x.cidrSubnet(text, 4, x.add(n, index)));

const SCHEMA = z.object({ host: z.string(), port: z.int().default(1), tags: z.array(z.string()).optional() });
export const port: x.Expr<number> = x.parseJson(text, SCHEMA).port;
export const tags: x.Expr<string[] | undefined> = x.parseYaml(text, SCHEMA).tags;
// @ts-expect-error -- not in the schema
void x.parseJson(text, SCHEMA).hots;

const merged = x.deepMerge(
  { image: { name: text, tag: 'v1' }, ports: [80] },
  { image: { pull: true } },
  x.when(true, { extra: 1 }),
);
export const parts: [x.Expr<string>, x.Expr<boolean>, x.Expr<number | undefined>] = [
  merged.image.name,
  merged.image.pull,
  merged.extra,
];

const login = x.parseJson(secret, SCHEMA);
export const secrets: x.Value<x.SecretText | undefined>[] = [
  x.at([secret], 0),
  x.first(x.slice([secret], 0)),
  x.sliceText(secret, 1),
  x.padEnd(secret, 9),
  x.regexFind(secret, /a/),
  x.regexReplace(secret, /a/, 'b'),
  x.regexReplace(text, /a/, secret),
  x.yaml({ a: [secret] }),
  x.json(x.deepMerge({ a: { b: text } }, { a: { c: secret } })),
  x.str`${login.host}`,
  x.str`${login.port}`,
  x.first(login.tags),
];
// @ts-expect-error -- the parser's errors quote the text
x.parseYaml(secret, SCHEMA);
// @ts-expect-error -- a test of a secret is no plain boolean
x.regexTest(secret, /a/);
