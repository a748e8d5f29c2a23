import { isMapping, own } from '../../kubernetes/values';

export type Scalar = string | number | boolean;

/** Starts a step that stands for any item of a list, or for each entry of a map whose key starts with the rest. */
export const ANY = '\0';
/** A step that stands for the keys of a map. */
export const KEYS = '\u0001';

/** A test that a template makes of a text. */
export interface TextTest {
  readonly test: 'prefix' | 'suffix' | 'part' | 'pattern';
  readonly text: string;
  /** Whether the template likely goes wrong on a text that does not pass. */
  readonly isExpected?: boolean;
}

/** A place in a function's request that a template reads, with what the template does with the value there. */
export class Read {
  readonly kind = 'read';
  readonly children = new Map<string, Read>();
  /** What it must be for the template to work. */
  type: 'list' | 'map' | 'number' | 'boolean' | 'text' | undefined;
  /** What it is compared with, or looked up by. */
  readonly values = new Set<Scalar>();
  /** Those of `values` that it is compared with as it is, and not after some function has changed it. */
  readonly equals = new Set<Scalar>();
  /** What the template takes in its place when it is absent. */
  readonly fallbacks = new Set<Scalar>();
  /** The numbers that it is ordered against. */
  readonly bounds = new Set<number>();
  /** The numbers that its length is compared with, or cut to. */
  readonly lengths = new Set<number>();
  readonly tests: TextTest[] = [];
  /** The other reads that it is compared with. */
  readonly peers = new Set<Read>();
  /** The YAML keys after which it is printed as it is. */
  readonly printedAs = new Set<string>();
  /** How it is decoded before it is used. */
  readonly encodings = new Set<'base64' | 'json'>();
  /** Whether it goes through a function that gives one result for several texts, such as `lower`. */
  isSanitised = false;
  /** The least number of items, or of parts of a text, that its readers take for granted. */
  leastItems = 0;
  /** Whether it is a list of which an item is picked by its position. */
  isIndexed = false;

  private readonly computed: Read[] = [];

  constructor(
    readonly path: readonly string[] = [],
    private readonly parent?: Read,
  ) {}

  /** The innermost list or map of which it is an item, or part of one. */
  get list(): Read | undefined {
    return this.path.at(-1)?.startsWith(ANY) ? this.parent : this.parent?.list;
  }

  child(step: string): Read {
    const child = this.children.get(step) ?? new Read([...this.path, step], this);
    if (step.startsWith(ANY) && !this.children.has(step)) this.computed.push(child);
    this.children.set(step, child);
    return child;
  }

  /** The reads of an entry, by its own key or by one that is computed. */
  matching(key: string): Read[] {
    const named = this.children.get(key);
    const computed = this.computed.filter(({ path }) => key.startsWith(path.at(-1)?.slice(1) ?? ''));
    return named ? [named, ...computed] : computed;
  }

  /** It and all that is read below it. */
  *all(): Generator<Read> {
    yield this;
    for (const child of this.children.values()) yield* child.all();
  }
}

/** The values at a read's path. */
export function valuesAt(root: unknown, path: readonly string[]): unknown[] {
  return path.reduce<unknown[]>(
    (values, step) =>
      values.flatMap((value): unknown[] => {
        if (Array.isArray(value)) return step.startsWith(ANY) ? value : [];
        if (!isMapping(value)) return [];
        if (step === KEYS) return Object.keys(value);
        if (!step.startsWith(ANY)) return own(value, step) === undefined ? [] : [value[step]];
        return Object.entries(value).flatMap(([key, item]) => (key.startsWith(step.slice(1)) ? [item] : []));
      }),
    [root],
  );
}

/** A copy with a value at each place that a read's path stands for. `undefined` removes a field. */
function withValuesAt(root: unknown, [step, ...rest]: readonly string[], value: unknown): unknown {
  if (step === undefined) return value;
  if (step.startsWith(ANY) && Array.isArray(root))
    return root.map((item: unknown) => withValuesAt(item, rest, value) ?? item);
  const needsEntries = value === undefined || [step, ...rest].some((one) => one.startsWith(ANY));
  if (!isMapping(root) && (needsEntries || root !== undefined)) return root;
  const map = isMapping(root) ? root : {};
  if (step === KEYS) return typeof value === 'string' ? { [value]: Object.values(map)[0] ?? 'value', ...map } : root;
  const keys = step.startsWith(ANY) ? Object.keys(map).filter((key) => key.startsWith(step.slice(1))) : [step];
  const changed = keys.map((key) => [key, withValuesAt(own(map, key), rest, value)] as const);
  const entries = Object.entries({ ...map, ...Object.fromEntries(changed) });
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
}

/** A value that a request is taken to have at a read's path. */
export interface Assumption {
  readonly path: readonly string[];
  /** Absent for a field that is taken to be missing. */
  readonly value?: unknown;
}

export function assuming<T>(request: T, assumed: readonly Assumption[] = []): T {
  return assumed.reduce((result, { path, value }) => withValuesAt(result, path, value) as T, request);
}

/** A value as the template must find it, to have this one once it has decoded it. */
export function encoded({ encodings }: Pick<Read, 'encodings'>, value: unknown): unknown {
  if (value === undefined || encodings.size === 0) return value;
  const text = typeof value === 'string' && !encodings.has('json') ? value : JSON.stringify(value);
  return encodings.has('base64') ? Buffer.from(text).toString('base64') : text;
}
