import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { goTemplating } from '../../../lib/simulator/functions/go-templating';
import type {
  CompositionFunction,
  RunFunctionRequest,
  RunFunctionResponse,
} from '../../../lib/simulator/functions/protocol';

/** One input on which the engine and the real function are compared. */
export interface Case {
  readonly name: string;
  readonly request: RunFunctionRequest;
  /** What of the response is compared. */
  readonly outcome: (response: RunFunctionResponse) => unknown;
}

export const recording = (name: string) => join(__dirname, 'recorded', `${name}.json`);

export function seeded(seed: number) {
  return () => {
    seed = (seed + 0x9e3779b9) | 0;
    const a = Math.imul(seed ^ (seed >>> 16), 0x21f0aaad);
    const b = Math.imul(a ^ (a >>> 15), 0x735a2d97);
    return ((b ^ (b >>> 15)) >>> 0) / 2 ** 32;
  };
}

export const contextOf = (seed = 1) => ({ random: seeded(seed), now: new Date('2030-01-02T03:04:05Z') });

export function frozen<T>(value: T): T {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

export const SPEC = frozen({
  name: 'my-App_2',
  empty: '',
  uni: 'héllo wörld ✓ 😀',
  lines: 'one\n  two\n\nthree\n',
  zero: 0,
  count: 3,
  minus: -7,
  ratio: 1.5,
  million: 1e6,
  big: 1234567890123456800,
  huge: 1e21,
  tiny: 1e-7,
  yes: true,
  no: false,
  nothing: null,
  none: [],
  tags: ['b', 'a', 'b', ''],
  mixed: [1, 'x', null, 2.5, false, [1], { k: 'v' }],
  blank: {},
  labels: { b: '2', a: '1', 'x.y/z': 'on' },
  nested: { a: { b: { c: 1 }, n: null }, list: [{ id: 1 }, { id: 2, on: true }] },
});

const ready = {
  type: 'Ready',
  status: 'True',
  reason: 'Available',
  lastTransitionTime: '2024-05-06T07:08:09Z',
  observedGeneration: 2,
};

export const BASE: RunFunctionRequest = frozen({
  observed: {
    composite: { resource: { apiVersion: 'example.org/v1', kind: 'App', metadata: { name: 'app' }, spec: SPEC } },
    resources: {
      db: {
        resource: { apiVersion: 'v1', kind: 'Db', status: { conditions: [ready] } },
        connectionDetails: { password: 'c2VjcmV0' },
      },
      'a.b': { resource: { apiVersion: 'v1', kind: 'Odd', status: { conditions: [ready, { type: 7 }] } } },
    },
  },
  credentials: { cloud: { credentialData: { data: { key: 'aMOp' } } } },
});

export const inline = (template: string, more = {}) => ({ source: 'Inline', inline: { template }, ...more });

const fatalOf = (response: RunFunctionResponse) => response.results?.[0]?.message;

// The wording of a YAML syntax error is the parser's own, and ours is another parser.
const withoutYamlWording = (message: string) =>
  message.replace(
    /(error converting YAML to JSON: yaml:|error calling fromYaml: yaml:(?! unmarshal| map| unknown)).*/s,
    '$1 …',
  );

/** A piece of template, run with the XR's spec as dot and the request as `.request`. It gives its text or its error. */
export function fragment(text: string, more = {}): Case {
  const template = `{{ define "case" }}${text}{{ end }}
apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: Context
data:
  out: "{{ include "case" ${text.includes('.request') ? '(dict "request" .)' : '.observed.composite.resource.spec'} | b64enc }}"`;
  return {
    name: Object.keys(more).length > 0 ? `${JSON.stringify(more)} ${text}` : text,
    request: { ...BASE, input: inline(template, more) },
    outcome: (response) => {
      const fatal = fatalOf(response);
      if (fatal)
        return { error: withoutYamlWording(fatal).replace(/^.*?<include "case" .*?>: error calling include: /, '') };
      const bytes = Buffer.from(String(response.context?.out), 'base64');
      return Buffer.from(bytes.toString()).equals(bytes) ? bytes.toString() : { bytes: bytes.toString('hex') };
    },
  };
}

/** A whole step, of which the whole response is compared. */
export function step(name: string, input: string | object | undefined, more: RunFunctionRequest = {}): Case {
  return {
    name,
    request: frozen({
      ...BASE,
      ...more,
      input: typeof input === 'string' ? inline(input) : input,
    } as RunFunctionRequest),
    outcome: (response) => {
      const fatal = fatalOf(response);
      if (!fatal) return response;
      // The real function picks one of two wordings each time that it starts.
      const message = withoutYamlWording(fatal).replace('json: unable to', 'json: cannot');
      return { ...response, results: [{ ...response.results?.[0], message }] };
    },
  };
}

export async function outcomeOf({ request, outcome }: Case, run: CompositionFunction = goTemplating) {
  return JSON.parse(canonical(outcome(await run(request, contextOf()))));
}

const canonical = (value: unknown) =>
  JSON.stringify(value, (_, item) =>
    item && typeof item === 'object' && !Array.isArray(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item,
  );

/** Short enough to record thousands. It covers the input too, so a stale recording cannot pass. */
export const digestOf = ({ name }: Case, outcome: unknown) =>
  createHash('sha256')
    .update(canonical([name, outcome]))
    .digest('base64url')
    .slice(0, 6);
