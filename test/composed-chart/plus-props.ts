// Finds every prop and parameter of cdk8s-plus that takes text or a number, in its jsii assembly, and a program for each.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as cdk8s from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';

const assemblyOf = (name) =>
  JSON.parse(readFileSync(join(dirname(require.resolve(`${name}/package.json`)), '.jsii'), 'utf8')).types;
const TYPES = { ...assemblyOf('cdk8s'), ...assemblyOf('cdk8s-plus-28') };

/** Its `k8s` namespace is the output of `cdk8s import`, which copies each prop. */
const OWN_TYPES = Object.values<any>(TYPES).filter(
  ({ assembly, namespace }) => assembly === 'cdk8s-plus-28' && !namespace,
);

type Make = (chart, value?) => any;

export interface Prop {
  /** Such as `ContainerProps.image` or `Volume.fromNfs(name)`. */
  readonly name: string;
  readonly type: 'string' | 'number';
  readonly make: Make;
}

const newId = (chart) => `c${(chart.ids = (chart.ids ?? 0) + 1)}`;
const containers = () => [{ image: 'web:1', portNumber: 80 }];
const deployment = (chart) => new kplus.Deployment(chart, newId(chart), { containers: containers() });
const service = (chart) => new kplus.Service(chart, newId(chart), { ports: [{ port: 80 }] });

/** Values of the types for which the least that the assembly asks is not enough. */
const SAMPLES: Record<string, Make> = {
  Construct: (chart) => chart,
  Duration: () => cdk8s.Duration.seconds(60),
  Size: () => cdk8s.Size.gibibytes(1),
  IScalable: deployment,
  INetworkPolicyPeer: deployment,
  IPodSelector: deployment,
  IngressBackend: (chart) => kplus.IngressBackend.fromService(service(chart)),
  NetworkPolicyIpBlock: (chart) => kplus.NetworkPolicyIpBlock.anyIpv4(chart, newId(chart)),
  ISubject: (chart) => new kplus.ServiceAccount(chart, newId(chart)),
  Cron: () => cdk8s.Cron.daily(),
};

/** Optional props without which a construct cannot be written. */
const NEEDED: Record<string, Make> = {
  'AbstractPodProps.containers': containers,
  'NodeTaintQueryOptions.effect': () => kplus.TaintEffect.NO_EXECUTE,
  'ServiceProps.ports': () => [{ port: 80 }],
  'IngressProps.defaultBackend': SAMPLES.IngressBackend,
};

const FOLDER = join(__dirname, '../runner');

/** Text for the parameters that take only some. */
export const TEXTS = { path: '/path', localDir: FOLDER, localFile: join(FOLDER, 'setup.js'), cidrIp: '10.0.0.0/8' };

/** Types that wrap one number. */
const AMOUNTS = { 'cdk8s.Duration': (n) => cdk8s.Duration.seconds(n), 'cdk8s.Size': (n) => cdk8s.Size.mebibytes(n) };

const classOf = ({ assembly, name }) => (assembly === 'cdk8s' ? cdk8s : kplus)[name];
const lineOf = (type) =>
  type ? [type, ...[type.base, ...(type.interfaces ?? [])].flatMap((fqn) => lineOf(TYPES[fqn]))] : [];
const membersOf = (type, part) =>
  lineOf(type)
    .filter((owner) => owner.datatype || owner.assembly !== 'cdk8s')
    .filter((owner) => owner.kind === type.kind)
    .flatMap((owner) =>
      (owner[part] ?? [])
        .filter((one) => !one.protected)
        .map((one) => ({ ...one, owner, id: `${owner.name}.${one.name}` })),
    );
const isA = (type, fqn) => lineOf(type).some((one) => one.fqn === fqn);
const isResource = (type) => isA(type, 'cdk8s-plus-28.Resource');
const isId = (parameter) => parameter.name === 'id';

/** The constructors and static functions that give a type. */
function factoriesOf(fqn) {
  return OWN_TYPES.filter(({ kind }) => kind === 'class').flatMap((type) => [
    ...(type.initializer && !type.initializer.protected && !type.abstract && isA(type, fqn)
      ? [
          {
            id: `new ${type.name}`,
            type,
            parameters: type.initializer.parameters,
            call: (args) => new (classOf(type))(...args),
          },
        ]
      : []),
    ...(type.methods ?? [])
      .filter((method) => method.static && isA(TYPES[method.returns?.type.fqn], fqn))
      .map(({ name, parameters }) => ({
        id: `${type.name}.${name}`,
        parameters,
        call: (args) => classOf(type)[name](...args),
      })),
  ]);
}

function sample(reference, chart) {
  if (reference.primitive) return { number: 80, boolean: true }[reference.primitive] ?? newId(chart);
  if (reference.collection)
    return reference.collection.kind === 'array' ? [sample(reference.collection.elementtype, chart)] : {};
  const name = reference.fqn.split('.').at(-1);
  const type = TYPES[reference.fqn];
  if (SAMPLES[name]) return SAMPLES[name](chart);
  if (type.kind === 'enum') return classOf(type)[type.members[0].name];
  if (type.datatype) return struct(type, chart);
  const constant = type.properties?.find((one) => one.static);
  if (constant) return classOf(type)[constant.name];
  const [factory] = factoriesOf(type.fqn);
  return factory.call(argumentsOf(factory, chart));
}

function struct(type, chart, given = {}) {
  const fields = membersOf(type, 'properties').filter(
    ({ name, optional, id }) => !(name in given) && (!optional || NEEDED[id]),
  );
  return {
    ...Object.fromEntries(fields.map(({ name, id, type }) => [name, NEEDED[id]?.(chart) ?? sample(type, chart)])),
    ...given,
  };
}

function argumentsOf({ id, parameters = [] }, chart, given = {}) {
  return parameters.map(({ name, type, optional }) => {
    if (name in given) return given[name];
    if (optional && !TYPES[type.fqn]?.datatype) return undefined;
    return id.endsWith('ipv6') && name === 'cidrIp' ? '::/0' : (TEXTS[name] ?? sample(type, chart));
  });
}

/** One program for each prop that a resource's constructor or methods lead to. */
export function reachableProps(): Prop[] {
  // These only name a container, or a pod's peer only by name, so what leads through them would be lost or refused.
  const seen = new Set([
    'EnvValueFromResourceOptions.container',
    'PodConnections.allowTo(peer)',
    'PodConnections.allowFrom(peer)',
  ]);
  const around = (props: Prop[], wrap): Prop[] =>
    props.map((prop) => ({ ...prop, make: (chart, value) => wrap(chart, prop.make(chart, value)) }));

  function inMember(name, reference): Prop[] {
    if (seen.has(name)) return [];
    seen.add(name);
    return inType(name, reference);
  }

  function inType(name, { primitive, collection, fqn }): Prop[] {
    if (primitive === 'string' || primitive === 'number') return [{ name, type: primitive, make: (_, value) => value }];
    if (collection)
      return around(inType(name, collection.elementtype), (_, item) =>
        collection.kind === 'array' ? [item] : { key: item },
      );
    if (AMOUNTS[fqn]) return [{ name, type: 'number', make: (_, value) => AMOUNTS[fqn](value) }];
    const type = TYPES[fqn];
    if (!type || type.kind === 'enum') return [];
    if (type.datatype) {
      return membersOf(type, 'properties').flatMap((field) =>
        around(inMember(field.id, field.type), (chart, value) => struct(type, chart, { [field.name]: value })),
      );
    }
    // A resource has its own turn, in which nothing else is in the way.
    const isDue = (one) => name === fqn || !isResource(one);
    const factories = factoriesOf(fqn).filter((factory: any) => isDue(factory.type));
    return [
      ...factories.flatMap((factory) => inCall(factory, (_, args) => factory.call(args))),
      ...(isDue(type) ? inInstance(type, (chart) => sample({ fqn }, chart)) : []),
    ];
  }

  function inCall(callable, call): Prop[] {
    return (callable.parameters ?? [])
      .filter((parameter) => !isId(parameter))
      .flatMap(({ name, type }) =>
        around(inMember(`${callable.id}(${name})`, type), (chart, value) =>
          call(chart, argumentsOf(callable, chart, { [name]: value })),
        ),
      );
  }

  /** The methods of an object, and of the objects that it holds, such as a Deployment's `scheduling`. */
  function inInstance(type, create: Make, select = (whole) => whole): Prop[] {
    if (type.kind !== 'class') return [];
    const methods = membersOf(type, 'methods').filter((method) => !method.static);
    const parts = membersOf(type, 'properties').filter(
      (part) => !part.static && !part.optional && TYPES[part.type.fqn] && !seen.has(part.id),
    );
    return [
      ...methods.flatMap((method) =>
        inCall(method, (chart, args) => {
          const whole = create(chart);
          select(whole)[method.name](...args);
          return whole;
        }),
      ),
      ...parts.flatMap(
        (part) => (seen.add(part.id), inInstance(TYPES[part.type.fqn], create, (whole) => select(whole)[part.name])),
      ),
    ];
  }

  const resources = OWN_TYPES.filter((type) => !type.abstract && isResource(type));
  // A prop is tried on the first way that leads to it, and most are at home in a Deployment.
  return [TYPES['cdk8s-plus-28.Deployment'], ...resources].flatMap(({ fqn }) => inType(fqn, { fqn } as any));
}

/** Structs that cdk8s-plus only returns, or does not use. */
const NOT_INPUTS = [
  'AddDeploymentOptions',
  'LabelSelectorRequirement',
  'NamespaceSelectorConfig',
  'ScalingTarget',
  'SubjectConfiguration',
];

/** The names of all that take text or a number, found without following any type. */
export function declaredProps(): string[] {
  const takesValue = ({ type }) => ['string', 'number'].includes((type.collection?.elementtype ?? type).primitive);
  const parametersOf = (id, callable) =>
    callable.protected
      ? []
      : (callable.parameters ?? []).filter((one) => takesValue(one) && !isId(one)).map(({ name }) => `${id}(${name})`);
  return OWN_TYPES.filter(({ name }) => !NOT_INPUTS.includes(name)).flatMap((type) => [
    ...(type.datatype ? (type.properties ?? []).filter(takesValue).map(({ name }) => `${type.name}.${name}`) : []),
    ...(type.initializer ? parametersOf(`new ${type.name}`, type.initializer) : []),
    ...(type.kind === 'class'
      ? (type.methods ?? []).flatMap((method) => parametersOf(`${type.name}.${method.name}`, method))
      : []),
  ]);
}
