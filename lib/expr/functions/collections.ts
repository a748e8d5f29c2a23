import { apply, type Code, dict, select, variable } from '../../go-template/tree';
import { argument, type CollectionFn, literalText, type Node } from '../node';
import { checkedCollection, orEmpty } from './arguments';
import { type FunctionDescription, templateOnly, type Lowering, type NamedTemplate } from './description';

/** Writes statements for each entry of a map, in key order. */
function eachEntry(lowering: Lowering, map: Node, body: (key: Code, value: Code) => void): void {
  const source = lowering.collection(map);
  const [key, value] = [lowering.reserve('key'), lowering.reserve('value')];
  lowering.out.range([key, value], source, () => body(key, value));
}

// sprig's concat of empty lists is nil, which prints as null.
const concat = (...lists: Code[]) => apply('default', apply('list'), apply('concat', ...lists));

/** Lays the second map over the first. It copies each map that it takes, so a later call changes no argument. */
const DEEP_MERGE: NamedTemplate = {
  name: 'deepMerge',
  text: `{{- $into := first . }}
{{- range $key, $value := last . }}
  {{- if kindIs "map" $value }}
    {{- if not (kindIs "map" (index $into $key)) }}{{ $_ := set $into $key dict }}{{ end }}
    {{- template "deepMerge" list (index $into $key) $value }}
  {{- else if ne $value nil }}{{ $_ := set $into $key $value }}{{ end }}
{{- end }}`,
};

export const COLLECTION_FUNCTIONS: Readonly<Record<CollectionFn, FunctionDescription>> = {
  merge: templateOnly('object', (lowering, { args }) => {
    // sprig's merge skips 0, false and "", and changes its argument.
    const result = lowering.declare(dict());
    for (const map of args) {
      if (map.kind === 'object') {
        for (const [key, node] of map.fields) {
          lowering.withPresent(node, (value) => lowering.out.set(result, key, value));
        }
      } else if (map.kind !== 'absent') eachEntry(lowering, map, (key, value) => lowering.out.set(result, key, value));
    }
    return result;
  }),
  deepMerge: templateOnly('object', (lowering, { args }) => {
    const result = lowering.declare(dict());
    for (const map of args) lowering.run(DEEP_MERGE, apply('list', result, checkedCollection(lowering, map, 'dict')));
    return result;
  }),
  concat: templateOnly('array', (lowering, { args }) => concat(...args.map((arg) => orEmpty(lowering, arg, 'list')))),
  flatten: templateOnly('array', (lowering, call) => {
    const result = lowering.declare(apply('list'));
    const lists = lowering.collection(argument(call, 0));
    lowering.out.range([], lists, () => lowering.out.assign(result, concat(result, variable('.'))));
    return result;
  }),
  length: {
    result: 'integer',
    isTotal: false,
    template: (lowering, call) => apply('len', orEmpty(lowering, argument(call, 0), 'list')),
    cel: { isCompound: false, print: (cel, call) => `size(${cel.orElse(argument(call, 0), '[]')})` },
  },
  get: templateOnly('varies', (lowering, call) => {
    const [map, key] = [argument(call, 0), argument(call, 1)];
    const fixed = literalText(key);
    if (fixed !== undefined && !lowering.shapeOf(map)?.nullable) return select(lowering.lower(map), fixed);
    return apply('index', orEmpty(lowering, map, 'dict'), lowering.lower(key));
  }),
  first: templateOnly('varies', (lowering, call) => apply('first', orEmpty(lowering, argument(call, 0), 'list'))),
  keys: templateOnly('array', (lowering, call) =>
    apply('sortAlpha', apply('keys', orEmpty(lowering, argument(call, 0), 'dict'))),
  ),
  entries: templateOnly('array', (lowering, call) => {
    const result = lowering.declare(apply('list'));
    eachEntry(lowering, argument(call, 0), (key, value) =>
      lowering.out.assign(result, apply('append', result, dict({ key, value }))),
    );
    return result;
  }),
  sort: templateOnly('array', (lowering, call) => apply('sortAlpha', orEmpty(lowering, argument(call, 0), 'list'))),
};
