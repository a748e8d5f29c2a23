import { Simulator } from 'cdk8s-crossplane/testing';
import { z } from 'zod';
import { Bucket } from '../platform';

/** What each observed object reports. The XR's spec has the same fields. */
export const FACTS = {
  text: 'north',
  size: 'small',
  count: 3,
  flag: true,
  texts: ['a', 'b'],
  labels: { one: '1', two: '2' },
  items: [
    { id: 'first', on: true },
    { id: 'second', on: false },
  ],
  inner: { text: 'deep' },
  document: '{"flag":true,"text":"west","items":[{"id":"one","on":true}]}',
};

export const FACT_FIELDS = {
  text: z.string(),
  size: z.enum(['on', 'small', '1.10']),
  count: z.int(),
  flag: z.boolean(),
  texts: z.array(z.string()),
  labels: z.record(z.string(), z.string()),
  items: z.array(z.object({ id: z.string(), on: z.boolean().optional() })),
  inner: z.object({ text: z.string().optional() }).optional(),
  document: z.string(),
};

/** What `document` holds, as JSON. */
export const DOCUMENT = z.object({
  flag: z.boolean().default(false),
  text: z.string().optional(),
  items: z.array(z.object({ id: z.string(), on: z.boolean().default(false) })).optional(),
});

const ENVIRONMENT = { apiVersion: 'apiextensions.crossplane.io/v1beta1', kind: 'EnvironmentConfig' };

/** The Buckets that the XR composes, by the label `source`, with their keys. */
const COMPOSED = { native: 'native', remote: 'remote-remote', 'member-a': 'member/a', 'member-b': 'member/b' };
const LOOKED_UP = ['found', 'maybe', 'peer-a', 'peer-b', 'named-a', 'named-b', 'environment'];

export interface ObjectState {
  /** Without them, a Bucket has no `atProvider`, and the environment has no `data`. */
  facts?: any;
  unready?: boolean;
  missing?: boolean;
}

/** All that a program can observe, by the object's name, and the XR's spec as `xr`. */
export type State = Record<string, ObjectState>;

export const wholeState = (): State =>
  Object.fromEntries(
    ['xr', ...Object.keys(COMPOSED), ...LOOKED_UP].map((name) => [name, { facts: JSON.parse(JSON.stringify(FACTS)) }]),
  );

/** One XR in a simulator, whose surroundings are put in one state after another. */
export class World {
  readonly sim: Simulator;
  readonly xr;
  private state: State = {};

  constructor({ manifests, xrd }, options = {}) {
    this.sim = new Simulator(manifests, options);
    this.xr = this.sim.applyXr(xrd, { metadata: { name: 'shop' }, spec: FACTS });
  }

  /** Changes the objects that differ from the last state, and settles. */
  show(state: State) {
    const before = this.state;
    this.state = state;
    for (const [name, object] of Object.entries(state)) {
      if (JSON.stringify(object) === JSON.stringify(before[name])) continue;
      if (name === 'xr') this.xr.patch({ spec: object.facts });
      else if (name in COMPOSED) this.setComposed(COMPOSED[name], object);
      else this.setLookedUp(name, object);
    }
    const healthy = ({ metadata }) => ({ atProvider: state[metadata.labels?.source]?.facts });
    return this.sim.settle({ healthy });
  }

  private setComposed(key: string, { facts, unready, missing }: ObjectState) {
    if (!this.xr.keys.includes(key)) return;
    const resource = this.xr.resource(key);
    // Crossplane makes it again, so it is missing for one pass.
    if (missing) return resource.remote.delete();
    resource.remote.setStatus({ atProvider: null });
    resource.become('healthy', { atProvider: facts });
    if (!facts) resource.remote.setStatus({ atProvider: null });
    if (unready) resource.become('failed');
  }

  private setLookedUp(name: string, { facts, unready, missing }: ObjectState) {
    const kind = name === 'environment' ? ENVIRONMENT : Bucket;
    const object = this.sim.get(kind, name, kind === Bucket ? 'default' : undefined);
    if (object.exists && (missing || kind === Bucket)) object.delete();
    if (missing) return;
    const { apiVersion } = kind;
    if (kind === ENVIRONMENT) return void this.sim.apply({ ...ENVIRONMENT, metadata: { name }, data: facts });
    const conditions = ['Ready', 'Synced'].map((type) => ({ type, status: unready ? 'False' : 'True' }));
    this.sim.apply({
      apiVersion,
      kind: Bucket.kind,
      metadata: { name, namespace: 'default', labels: { role: name.split('-')[0] } },
      spec: { forProvider: {} },
      status: { atProvider: facts, conditions },
    });
  }
}

/** A change to the whole state, by its name. */
export type Edit = [name: string, edit: (state: State) => void];

export const edited = (...edits: Edit[]) => {
  const state = wholeState();
  for (const [, edit] of edits) edit(state);
  return state;
};

/** The ways to hide what a program reads. Only a map's entries are left out, since programs read maps whole. */
export function hidings(reads: string[]): Edit[] {
  const objects = [...new Set(reads.map((read) => read.split('.')[0]))].filter((name) => name !== 'xr');
  const fields = reads.filter((read) => read.includes('.') && !read.startsWith('xr.'));
  const withoutField = (read): Edit => {
    const [name, ...path] = read.split('.');
    const remove = (value, keys) =>
      delete keys.slice(0, -1).reduce((parent, key) => parent?.[key], value)?.[keys.at(-1)];
    const edit = ({ [name]: { facts } }: State) => {
      if (path[0] !== 'document' || path.length === 1) return remove(facts, path);
      if (!facts?.document) return;
      const document = JSON.parse(facts.document);
      remove(document, path.slice(1));
      facts.document = JSON.stringify(document);
    };
    return [`${read} is absent`, edit];
  };
  const ofObject = (name): Edit[] => [
    [`${name} reports nothing`, (state) => delete state[name].facts],
    [`${name} is not ready`, (state) => (state[name].unready = true)],
    // An object that leaves a search is a real removal.
    ...(name.startsWith('peer') ? [] : [[`${name} is missing`, (state) => (state[name].missing = true)] as Edit]),
  ];
  return [...fields.map(withoutField), ...objects.flatMap(ofObject)];
}
