// Generated programs in which what exists rests on observed state, by every way that the library has.
import { ApiObject, Testing } from 'cdk8s';
import {
  ComposedChart,
  EnvironmentConfig,
  Fleet,
  FleetTarget,
  HelmRelease,
  k8s,
  ProviderConfigTarget,
  Readiness,
  RemoteObject,
} from 'cdk8s-crossplane';
import { z } from 'zod';
import { Bucket, platform, Thing } from '../platform';
import { expressionsOver, FUNCTIONS, inTurn, type Leaves, textUsing } from './generator';
import { DOCUMENT, FACT_FIELDS } from './observed-state';

/** An object's facts as an expression, and the objects whose facts those can be. */
interface Source {
  readonly objects: string[];
  readonly facts: () => any;
  /** The resource or look-up, where a program can depend on it. */
  readonly handle?: any;
  /** Whether a field may be absent although nothing waits for it. */
  readonly isOptional?: boolean;
}

const bucket = (source) => ({ metadata: { labels: { source } }, spec: { forProvider: {} } });

const reporting = (handle, ...objects): Source => ({ objects, handle, facts: () => handle.observed.status.atProvider });

const SOURCES: Record<string, (program: Program) => Source> = {
  xr: ({ c }) => ({ objects: ['xr'], facts: () => c.xr.spec }),
  native: ({ c }) => reporting(c.resource('native', Bucket, bucket('native')), 'native'),
  remote: ({ c, tools }) => {
    const manifest = { kind: Bucket, ...bucket('remote') };
    return reporting(new RemoteObject(c, 'remote', { target: tools.target, manifest }), 'remote');
  },
  found: ({ c }) => reporting(c.lookUp('found', Bucket, { name: 'found' }), 'found'),
  maybe: ({ c }) => ({
    ...reporting(c.lookUp('maybe', Bucket, { name: 'maybe', optional: true }), 'maybe'),
    isOptional: true,
  }),
  environment: ({ c, tools }) => {
    const config = new EnvironmentConfig(tools.chart, 'environment', { schema: z.object(FACT_FIELDS) });
    return { objects: ['environment'], facts: () => c.environment(config) };
  },
};

/** Lists of text that are gathered from several objects. */
const GATHERED: Record<string, (program: Program) => any> = {
  lookUpAll: (p) =>
    p.c.lookUpAll(p.key('peers'), Bucket, {
      labels: { role: 'peer' },
      select: (peer) => p.textFrom({ objects: ['peer-a', 'peer-b'], facts: () => peer.status.atProvider }),
    }),
  'collect from resources': (p) => {
    const members = p.once('members', () =>
      p.overSpec((each, id) => each.resource('member', Bucket, bucket(p.x.str`member-${id}`))),
    );
    return members.collect(p.key('members'), (member) => p.textFrom(reporting(member, 'member-a', 'member-b')));
  },
  'collect from look-ups': (p) =>
    p
      .overSpec((each, id) => each.lookUp(p.key('named'), Bucket, { name: p.x.str`named-${id}` }))
      .collect(p.key('names'), (named) => p.textFrom(reporting(named, 'named-a', 'named-b'))),
};

const job = ({ x }: Program, value) => ({
  spec: {
    template: {
      spec: { restartPolicy: 'Never', containers: [{ name: 'run', image: 'run:1', args: [x.json([value])] }] },
    },
  },
});

const thing = (value?) => ({ spec: { fixed: 1, value } });

/** Whichever way the test goes, one of the two exists, so any change of it would delete something. */
function eitherWay(p: Program, add: (when) => void) {
  const test = p.make('flag');
  add(test);
  add(p.x.not(test));
}

const STEPS: Record<string, (p: Program, scope) => void> = {
  when: (p, scope) => eitherWay(p, (when) => scope.resource(p.key('when'), Thing, thing(), { when })),
  forEach: (p, scope) => {
    scope.forEach(p.make('texts'), { key: (text) => text }, (each, text) =>
      each.resource(p.key('each'), Thing, thing(text)),
    );
  },
  Job: (p, scope) => scope.resource(p.key('job'), k8s.Job, job(p, p.make('any'))),
  'loop over items': (p, scope) => {
    const source = p.source();
    const items = p.read(source, 'items', 'items.0.id', 'items.0.on');
    scope.forEach(items, { key: (item) => item.id }, (each, item) => {
      each.resource(p.key('item-on'), Thing, thing(), { when: p.x.orElse(item.on, false) });
      each.resource(p.key('item-job'), k8s.Job, job(p, p.x.optional(item.on)));
    });
  },
  'remote when': (p, scope) =>
    eitherWay(p, (when) => p.remote(scope, 'when', { kind: k8s.ConfigMap, data: { fixed: '1' } }, { when })),
  forEachEntry: (p, scope) => {
    scope.forEachEntry(p.make('labels'), (each, _, value) => each.resource(p.key('entry'), Thing, thing(value)));
  },
  'remote Job': (p, scope) => p.remote(scope, 'job', { kind: k8s.Job, ...job(p, p.make('text')) }),
  HelmRelease: (p, scope) =>
    eitherWay(p, (when) => {
      const chart = { repository: 'https://charts.example.org', name: 'web', version: '1.0.0' };
      const workloads = { web: { kind: 'Deployment' } } as const;
      const values = { value: p.make('text') };
      new HelmRelease(scope, p.key('release'), { target: p.tools.target, chart, values, workloads, when });
    }),
  'composed target': (p, scope) => {
    const secret = scope.resource(p.key('access'), k8s.Secret, {
      stringData: { kubeconfig: p.x.json([p.make('text')]) },
    });
    const target = new ProviderConfigTarget(scope, p.key('target'), { kubeconfig: { secretName: secret.name } });
    eitherWay(p, (when) => p.remote(scope, 'sent', { kind: k8s.ConfigMap }, { target, when }));
  },
  FleetTarget: (p, scope) => {
    const fleet = new Fleet(p.tools.chart, 'fleet', { configKind: 'ClusterProviderConfig' });
    const target = new FleetTarget(scope, p.key('target'), { fleet, name: p.tools.target.name });
    eitherWay(p, (when) => p.remote(scope, 'sent', { kind: k8s.ConfigMap }, { target, when }));
  },
  'nested loop': (p, scope) => {
    scope.forEach(p.make('texts', 0), { key: (text) => text }, (each) => p.step(p.pick(IN_LOOPS), each));
  },
  dependsOn: (p, scope) => {
    const { handle } = p.source('native', 'remote', 'found', 'maybe');
    const options = { dependsOn: [handle], when: p.make('flag') };
    scope.resource(p.key('dependant'), Thing, thing(p.make('any')), options);
  },
  orderDeletion: (p, scope) =>
    eitherWay(p, (when) => {
      const used = scope.resource(p.key('used'), Thing, thing(), { when });
      scope.resource(p.key('user'), Thing, thing(), { dependsOn: [used], orderDeletion: true, when });
    }),
  patch: (p, scope) =>
    scope
      .resource(p.key('patched'), Thing, thing(), { replaceOnChange: true })
      .patch({ spec: { value: p.make('maybeText') } }),
  readiness: (p, scope) => {
    const { x } = p;
    const readiness = Readiness.rule<any>(
      ({ spec }) => x.eq(spec.fixed, 1),
      ({ metadata }) => x.str`${metadata.name} is not fixed`,
    );
    const judged = scope.resource(p.key('judged'), Thing, thing(p.make('text')), { readiness });
    scope.resource(p.key('after'), Thing, thing(), { dependsOn: [judged], when: p.make('flag') });
  },
  ComposedChart: (p, scope) => {
    const value = p.make('text');
    const build = (chart, { text }) =>
      new ApiObject(chart, 'map', { apiVersion: 'v1', kind: 'ConfigMap', data: { value: text(value) } });
    eitherWay(p, (when) => new ComposedChart(scope, p.key('chart'), { build, when }));
  },
  connectionSecret: (p) => p.once('connection', () => p.c.connectionSecret({ value: p.make('maybeText') })),
  'loop with an index': (p, scope) => {
    scope.forEach(p.make('texts'), { key: (text) => text }, (each, _, index) => {
      each.resource(p.key('first'), Thing, thing(index), { when: p.x.eq(index, 0) });
      each.resource(p.key('numbered'), k8s.Job, job(p, index));
    });
  },
  present: (p, scope) => {
    const text = p.make('maybeText');
    scope.resource(p.key('present'), Thing, thing(p.x.upper(p.x.present(text))), { when: p.x.isPresent(text) });
  },
  assert: (p, scope) => scope.assert(p.x.gte(p.x.length(p.make('texts')), 0), p.make('text')),
  status: (p) => p.once('status', () => p.c.status({ note: p.make('maybeText') })),
  condition: (p) =>
    p.c.condition(p.key('Seen').replace('-', ''), {
      status: p.x.and(p.make('flag'), p.source('native', 'found').handle.ready),
      reason: 'Seen',
    }),
};

const IN_LOOPS = ['when', 'forEach', 'Job', 'forEachEntry', 'remote Job', 'loop over items', 'patch'];

export const CONSTRUCTS = [...Object.keys(SOURCES), ...Object.keys(GATHERED), ...Object.keys(STEPS)];

class Program {
  /** The fields that it reads, each as the object's name and a path with dots. */
  readonly reads = new Set<string>();
  readonly constructs = new Set<string>();
  private readonly made = new Map<string, unknown>();
  private keys = 0;

  constructor(
    readonly x,
    readonly pick,
    readonly c,
    readonly tools,
  ) {}

  key(stem: string) {
    return `${stem}-${++this.keys}`;
  }

  once(name: string, make: () => any) {
    if (!this.made.has(name)) this.made.set(name, make());
    return this.made.get(name) as any;
  }

  step(name: string, scope) {
    this.constructs.add(name);
    STEPS[name](this, scope);
  }

  source(...among: string[]): Source {
    const name = this.pick(among.length > 0 ? among : Object.keys(SOURCES));
    this.constructs.add(name);
    const source = this.once(name, () => SOURCES[name](this));
    for (const object of source.objects) this.reads.add(object);
    return source;
  }

  /** A field of a source. `within` lists what the caller goes on to read of it. */
  read({ objects, facts }: Source, path: string, ...within: string[]) {
    for (const object of objects) for (const one of [path, ...within]) this.reads.add(`${object}.${one}`);
    return path.split('.').reduce((parent, key) => parent[key], facts());
  }

  overSpec(body) {
    this.reads.add('xr.texts');
    return this.c.forEach(this.c.xr.spec.texts, { key: (id) => id }, body);
  }

  remote(scope, stem: string, manifest, props = {}) {
    return new RemoteObject(scope, this.key(stem), { target: this.tools.target, manifest, ...props });
  }

  /** A random expression over any sources. */
  make(type: string, depth = this.pick([0, 0, 1, 2])) {
    return expressionsOver(this.x, this.pick, this.anyLeaves())(type, depth);
  }

  /** Adds a Job or a loop that rests on an expression which calls this function. */
  use(name: string) {
    const text = textUsing(name, this.x, this.pick, this.anyLeaves());
    if (this.pick([true, false])) this.c.resource(this.key(name), k8s.Job, job(this, text));
    else this.c.forEach([text], { key: (one) => one }, (each) => each.resource(this.key(name), Thing, thing()));
  }

  private anyLeaves(): Leaves {
    const direct = this.leaves(() => this.source());
    const { x, pick } = this;
    const gathered = () => {
      const name = pick(Object.keys(GATHERED));
      this.constructs.add(name);
      return GATHERED[name](this);
    };
    const sometimes = (leaf, other) => () => pick([leaf, leaf, other])();
    return {
      ...direct,
      text: sometimes(direct.text, () => pick([() => x.join(gathered(), '+'), () => this.awaited()])()),
      flag: sometimes(direct.flag, () => x.includes(gathered(), 'north')),
      texts: () => pick([direct.texts, gathered])(),
    };
  }

  /** A random expression over one source, which may be absent. */
  textFrom(source: Source) {
    const leaves = this.leaves(() => source);
    return expressionsOver(this.x, this.pick, leaves)(this.pick(['text', 'maybeText']), this.pick([0, 0, 1]));
  }

  private awaited() {
    const { x } = this;
    const items = () => x.optional(this.read(this.source(), 'items', 'items.0.id', 'items.0.on'));
    return this.pick([
      () => x.waitFor(x.optional(this.read(this.source(), 'inner.text'))),
      () => x.waitFor(x.find(items(), (item) => x.isPresent(item.on))).id,
      () => x.waitFor(x.at(x.optional(this.read(this.source(), 'items', 'items.0.id')), 0).id),
      () => x.json(x.map(items(), (item) => x.waitFor(item.on))),
    ])();
  }

  /** Each way to read a field: waiting for it, with each fallback, and through the items of a list. */
  private leaves(source: () => Source): Leaves {
    const { x } = this;
    const oneOf =
      (...ways) =>
      () =>
        this.pick(ways)();
    const field = (path, ...within) => this.read(source(), path, ...within);
    const maybe = (path) => () => x.optional(field(path));
    const sure = (path, fallback) =>
      oneOf(
        () =>
          ((from) => (from.isOptional ? x.orElse(this.read(from, path), fallback) : this.read(from, path)))(source()),
        () => x.orElse(field(path), fallback),
        () => x.ifPresent(field(path), (value) => value, fallback),
      );
    const items = () => field('items', 'items.0.id', 'items.0.on');
    const isOn = (item) => x.orElse(item.on, false);
    const parsed = (...within) => {
      const text = x.orElse(field('document', ...within.map((path) => `document.${path}`)), '{}');
      return this.pick([x.parseJson, x.parseYaml])(text, DOCUMENT);
    };
    return {
      text: oneOf(sure('text', 'none'), () => x.orElse(field('inner.text', 'inner'), 'none')),
      maybeText: oneOf(
        maybe('text'),
        () => x.optional(field('inner.text', 'inner')),
        () => x.find(items(), isOn).id,
        () => x.first(field('items', 'items.0.id')).id,
        () => x.at(field('items', 'items.0.id'), -2).id,
        () => parsed('text').text,
        () => x.deepMerge({ text: 'none' }, parsed('text')).text,
      ),
      count: sure('count', 0),
      maybeCount: maybe('count'),
      flag: oneOf(
        sure('flag', false),
        () => x.isPresent(field('text')),
        () => x.some(items(), isOn),
        () => parsed('flag').flag,
        () => x.some(parsed('items', 'items.0.on').items, (item) => item.on),
      ),
      maybeFlag: maybe('flag'),
      size: sure('size', 'on'),
      texts: oneOf(
        sure('texts', []),
        () => x.map(items(), (item) => item.id),
        () => x.map(x.filter(items(), isOn), (item) => item.id),
        () => x.map(x.slice(items(), 0, 1), (item, index) => x.when(isOn(item), x.str`${index}`)),
      ),
      maybeTexts: maybe('texts'),
      labels: oneOf(sure('labels', {}), () => x.merge(x.optional(field('labels')))),
    };
  }
}

/** A platform whose composition `build` fills, as manifests. */
export function observingPlatform(build) {
  const { chart, xrd } = platform(FACT_FIELDS, build, { status: { note: z.string().optional() } });
  return { manifests: Testing.synth(chart), xrd };
}

/** A program of one construct and two functions, each taken in turn. It is small so that a failure is easy to read. */
export function observingProgram(x, pick, seed: number) {
  let program: Program;
  const built = observingPlatform((c, tools) => {
    program = new Program(x, pick, c, tools);
    program.step(inTurn(STEPS, seed)[0], c);
    for (const turn of [2 * seed, 2 * seed + 1]) program.use(FUNCTIONS[turn % FUNCTIONS.length]);
  });
  return { ...built, reads: [...program.reads], constructs: program.constructs };
}
