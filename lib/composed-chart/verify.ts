// A marker can stand for an expression only if the constructs pass it on untouched. So `build` is called again with
// other values, and each result must be the first one with those values in the markers' places.
import { brief, changedFields, childPath, type FieldChange, valueAt } from '../kubernetes/field-path';
import { type Builder, type BuiltObject, MarkerError } from './builder';
import type { Marker, Substitutes } from './markers';

interface Fault {
  readonly isThrown: boolean;
  /** Completes "when x is 1, ...". */
  readonly effect: string;
  readonly id?: string;
}

const messageOf = (error: unknown) =>
  (error instanceof Error ? error.message : String(error)).trim().replace(/\.$/, '');

/** Names markers, each with the line that gave it to a prop. */
function listed({ sites }: Builder, markers: Iterable<Marker>): string {
  return [...new Set(markers)]
    .map((one) => (sites.get(one) ? `${one.label} (${sites.get(one) ?? ''})` : one.label))
    .join(', ');
}

const subject = ({ id, manifest }: BuiltObject) => `the ${manifest.kind} "${id}"`;

function workaround(id = '<id>'): string {
  return (
    'Do that work in an expression, as in text(lower(x)) or text(json(x)), or forbid that value in the schema. ' +
    `Or give the construct a fixed value, and set the field with resource('${id}').patch().`
  );
}

/** The objects that `build` makes, once it is known that every marker in them stands for its expression exactly. */
export function verifiedObjects(builder: Builder, where: string): BuiltObject[] {
  const objects = firstRun(builder, where);
  const problem =
    markerInKey(builder, objects) ?? new Prober(builder, objects).problem() ?? droppedMarker(builder, objects);
  if (problem) throw new Error(`${where}: ${problem}`);
  // If `build` stores a value outside itself, this leaves a marker there, which synth can find and refuse.
  builder.run();
  return objects;
}

function firstRun(builder: Builder, where: string): BuiltObject[] {
  try {
    return builder.run();
  } catch (cause) {
    if (cause instanceof MarkerError) throw new Error(`${where}: ${cause.message}`, { cause });
    const { markers, requested } = builder;
    const quoted = markers.within(messageOf(cause)).filter(({ type }) => type === 'value');
    const suspects = listed(builder, quoted.length > 0 ? quoted : requested);
    const hint =
      suspects &&
      ` A construct cannot check or parse ${suspects}, because it is given only a marker in place of the value. ` +
        workaround();
    throw new Error(`${where}: build failed: ${markers.explain(messageOf(cause))}.${hint}`, { cause });
  }
}

function markerInKey(builder: Builder, objects: readonly BuiltObject[]): string | undefined {
  const { markers } = builder;
  const search = (value: unknown, path: string): { path: string; key: string }[] =>
    Object.entries(typeof value === 'object' && value !== null ? value : {}).flatMap(([key, item]) =>
      markers.within(key).length > 0
        ? [{ path, key }]
        : search(item, childPath(path, Array.isArray(value) ? Number(key) : key)),
    );
  for (const object of objects) {
    const [found] = search(object.manifest, '');
    if (!found) continue;
    return (
      `${listed(builder, markers.within(found.key))} is used as a key in ${found.path} of ${subject(object)}, and a marker can ` +
      `only be a value. Build that map with toMap(), and set it with resource('${object.id}').patch().`
    );
  }
  return undefined;
}

function droppedMarker(builder: Builder, objects: readonly BuiltObject[]): string | undefined {
  const { markers, requested } = builder;
  const kept = markers.within(objects.map(({ manifest }) => manifest));
  const dropped = requested.filter((marker) => !kept.includes(marker));
  if (dropped.length === 0) return undefined;
  return (
    `${listed(builder, dropped)} reaches no object: a construct dropped it, or only tested it. Remove it, or set the field with ` +
    "resource('<id>').patch(). To switch an object on and off, set its when in the objects option."
  );
}

class Prober {
  constructor(
    private readonly builder: Builder,
    private readonly objects: readonly BuiltObject[],
  ) {}

  /** Each round changes every marker at once, since a call can be slow. Only a round that fails is taken apart. */
  problem(): string | undefined {
    const markers = [...this.builder.markers.all];
    const rounds = Math.max(...markers.map(({ probes }) => probes.length));
    for (let round = 0; round < rounds; round++) {
      const all = new Map(markers.flatMap((one) => (one.probes[round] ? [[one, one.probes[round]] as const] : [])));
      const problem = this.problemWith(all as Substitutes);
      if (problem) return problem;
    }
    return undefined;
  }

  private problemWith(all: Substitutes): string | undefined {
    const together = this.faultWith(all);
    if (!together) return undefined;
    const unstable = together.isThrown ? undefined : this.faultWith(new Map());
    if (unstable) {
      return (
        `build gives a different result each time: ${unstable.effect}. ` +
        'Give that field a fixed value or, for a password, use text(generateSecret()).'
      );
    }
    for (const [marker, probe] of all) {
      const fault = this.faultWith(new Map([[marker, probe]]));
      if (!fault || (fault.isThrown && probe.mayBeRejected)) continue;
      return (
        `a construct changes ${listed(this.builder, [marker])}, or decides something by it, but it is given only a ` +
        'marker in place of the value. ' +
        `When it is ${brief(probe.value).replace(/(.)\1{8,}.*/, '$1$1$1..."')}, ${fault.effect}. ` +
        workaround(fault.id)
      );
    }
    // Two values that are each accepted may be refused together, as two equal ports are.
    if (together.isThrown) return undefined;
    const values = new Map([...all].filter(([{ type }]) => type === 'value'));
    const joint = this.faultWith(values);
    if (!joint) return undefined;
    return (
      `a construct compares some of ${listed(this.builder, values.keys())}: with other values, ${joint.effect}. ` +
      workaround(joint.id)
    );
  }

  private faultWith(substitutes: Substitutes): Fault | undefined {
    const { builder, objects } = this;
    let actual: BuiltObject[];
    try {
      actual = builder.run(substitutes);
    } catch (error) {
      return { isThrown: true, effect: `build fails: ${builder.markers.explain(messageOf(error))}` };
    }
    if (actual.length !== objects.length) {
      const [more, fewer] = actual.length > objects.length ? [actual, objects] : [objects, actual];
      const odd = more.filter(({ id }) => !fewer.some((other) => other.id === id)).map(subject);
      return { isThrown: false, effect: `${odd.join(', ')} is ${more === actual ? 'added' : 'left out'}` };
    }
    for (const [index, object] of objects.entries()) {
      const effect = this.difference(object, actual[index] ?? object, substitutes);
      if (effect) return { isThrown: false, effect, id: object.id };
    }
    return undefined;
  }

  private difference(first: BuiltObject, actual: BuiltObject, substitutes: Substitutes): string | undefined {
    const { markers } = this.builder;
    if (first.addresses !== actual.addresses)
      return `the key of ${subject(first)} changes, since it is in a construct's id`;
    const valueOf = (marker: Marker) => substitutes.get(marker)?.value ?? marker.token;
    const expected = markers.replace(first.manifest, valueOf, (parts) => parts.join(''));
    const changesValues = [...substitutes.keys()].some(({ type }) => type === 'value');
    const isHarmless = ({ path, after }: FieldChange) => {
      // A Helm chart hashes its settings to restart pods. Names never change, so the hash need not follow them.
      if (/\.annotations[.[]checksum\//.test(path) && substitutes.size > 0 && !changesValues) return true;
      const isLeftOut = after === undefined && !/\[\d+\]$/.test(path);
      return (
        isLeftOut && markers.within(valueAt(first.manifest, path)).some((one) => substitutes.get(one)?.mayBeRejected)
      );
    };
    const change = changedFields(expected, actual.manifest).find((one) => !isHarmless(one));
    if (!change) return undefined;
    const [got, wanted] = [change.after, change.before].map((value) => markers.explain(brief(value)));
    return `${change.path} of ${subject(first)} is ${got} instead of ${wanted}`;
  }
}
