import type * as Yaml from 'yaml';
import { cachedByText } from '../cache';
import { lazily } from '../lazy';
import { raise, spend } from '../session';
import { fromBytes } from './bytes';
import { show } from './fmt';
import { quote } from './strconv';
import { basic, type Dict, float, isDict, isList, keysOf, newDict, typed, type Value } from './values';
import { resolvePlain } from './yaml-scalars';

const library = lazily('yaml') as () => typeof Yaml;

const parse = cachedByText(1 << 20, (text) => {
  const lines = new (library().LineCounter)();
  const options = { schema: 'failsafe', uniqueKeys: false, prettyErrors: false, lineCounter: lines } as const;
  return { document: library().parseAllDocuments(text, options)[0], lines };
});

/** yaml.v3's Unmarshal into an interface, which reads the first document. */
export function decodeYaml(text: string): Value {
  const { isAlias, isMap, isNode, isScalar, isSeq } = library();
  const { document, lines } = parse(text);
  if (!document) return null;
  const [problem] = document.errors;
  if (problem) raise(`yaml: line ${lines.linePos(problem.pos[0]).line}: ${problem.message}`);
  const lineOf = (node: unknown) => lines.linePos((isNode(node) && node.range?.[0]) || 0).line;

  const scalar = ({ source = '', tag = '', type }: Yaml.Scalar): Value => {
    if (tag.endsWith(':binary')) return fromBytes(Buffer.from(source, 'base64').toString('latin1'));
    if (tag.endsWith(':float')) return float(Number(basic(resolvePlain(source))));
    return (tag ? /:(int|bool|null|timestamp)$/.test(tag) : type === 'PLAIN') ? resolvePlain(source) : source;
  };

  const map = (pairs: readonly Yaml.Pair[]): Dict => {
    const dict = newDict();
    const seen = new Map<string, unknown>();
    for (const { key, value } of pairs) {
      const name = convert(key);
      const label = show(name);
      if (seen.has(label)) {
        const first = lineOf(seen.get(label));
        raise(
          `yaml: unmarshal errors:\n  line ${lineOf(key)}: mapping key ${quote(label)} already defined at line ${first}`,
        );
      }
      seen.set(label, key);
      if (isDict(name) || isList(name)) raise(`yaml: invalid map key: ${label}`);
      if (typeof name !== 'string') typed('map[interface {}]interface {}', dict);
      const item = convert(value);
      if (name !== '<<') dict[label] = item;
      for (const merged of name !== '<<' ? [] : isList(item) ? item : [item]) {
        if (!isDict(merged)) raise('yaml: map merge requires map or sequence of maps as the value');
        for (const inherited of keysOf(merged)) if (!(inherited in dict)) dict[inherited] = merged[inherited];
      }
    }
    return dict;
  };

  const convert = (node: unknown): Value => {
    spend(isAlias(node) ? 1000 : 10);
    if (isAlias(node))
      return convert(node.resolve(document) ?? raise(`yaml: unknown anchor '${node.source}' referenced`));
    if (isScalar(node)) return scalar(node);
    if (isSeq(node)) return node.items.map(convert);
    return isMap(node) ? map(node.items) : null;
  };
  return convert(document.contents);
}
