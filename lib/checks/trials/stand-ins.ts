import { findCondition } from '../../kubernetes/conditions';
import { connectionSecretType, isManagedResource, isProviderObject } from '../../kubernetes/crossplane-kinds';
import { isBuiltIn } from '../../kubernetes/kinds';
import { groupKind, type KubeObject, type Manifest } from '../../kubernetes/manifest';
import { type Fields, isMapping, own, toBase64 } from '../../kubernetes/values';
import { checkValue } from '../../schema/admission';
import { fieldOf, type OpenApiSchema } from '../../schema/openapi';
import { ENVIRONMENT_KEY } from '../../simulator/functions/environment-configs';
import type { RunFunctionRequest } from '../../simulator/functions/protocol';
import type { Kinds } from '../../simulator/kinds';
import { sampleValue } from '../../testing/scenarios/sample-value';
import { at } from '../fields';
import { ANY, encoded, KEYS, type Read, valuesAt } from '../reads/read';
import { madeUpScalar, MAX_ITEMS, shapeOf, soundsHealthy, tellsOfFailure } from './made-up-values';

/** Where a value is in a request. */
interface Place {
  readonly request: RunFunctionRequest;
  readonly object?: KubeObject;
  /** From the object. */
  readonly path: readonly string[];
  /** The paths below which a field that is missing is made up. */
  readonly open: readonly string[];
  /** Absent where any field may be. */
  readonly schema?: OpenApiSchema;
}

const TEXT: OpenApiSchema = { additionalProperties: { type: 'string' } };
const environment = { apiVersion: '', kind: 'Environment', metadata: { name: 'environment' } };

const identityOf = (one: Manifest) => `${groupKind(one)} ${one.metadata?.name ?? ''}`;
const isObject = (value: Fields): value is Fields & KubeObject =>
  typeof value.kind === 'string' && typeof value.apiVersion === 'string' && isMapping(value.metadata);

function declaredAs(schema: OpenApiSchema | undefined, name: string): OpenApiSchema | undefined {
  const children = Object.values(schema?.properties ?? {});
  return own(schema?.properties, name) ?? children.map((child) => declaredAs(child, name)).find(Boolean);
}

/**
 * Completes the request to a template with what the template reads and no input can tell: the status that a provider or
 * an operator would report, and the content of a looked-up object that is not among the inputs. Each value has the
 * shape that the template needs.
 */
export class StandIns {
  /** The objects that were made up for a look-up. */
  readonly objects: Manifest[] = [];
  /** The Secrets that were made up for steps' credentials, by the name of each credential. */
  readonly credentials = new Map<string, KubeObject>();
  /** The objects that came with a status of their own. */
  private readonly complete = new Set<string>();
  /** A value stays as it is when another template takes over, as a real one would. */
  private readonly remembered = new Map<string, unknown>();
  /** The status fields that were made up with no schema to confirm them, as `status.x of Kind name`, each with its object. */
  readonly guesses = new Map<string, KubeObject>();
  /** The guesses that are not made. */
  withheld: readonly string[] = [];

  constructor(private readonly kindsOf: () => Kinds) {}

  /** Whether anything has been made up. */
  get hasServed(): boolean {
    return this.objects.length > 0 || this.remembered.size > 0;
  }

  leaveAlone(manifest: Manifest): void {
    this.complete.add(identityOf(manifest));
  }

  fill(request: RunFunctionRequest, reads: Read): RunFunctionRequest {
    return this.filled(request, [reads], { request, path: [], open: [] }) as RunFunctionRequest;
  }

  /** Gives the value itself where nothing is added. */
  private filled(value: unknown, reads: readonly Read[], place: Place): unknown {
    if (value === undefined) return this.madeUp(reads, place);
    if (Array.isArray(value)) return this.filledList(value, reads, place);
    if (!isMapping(value)) return value;
    const here = this.enter(value, place);
    if (!here) return value;
    let result = value;
    for (const key of this.keysToVisit(value, reads, here)) {
      const below = reads.flatMap((read) => read.matching(key));
      const schema = here.schema?.['x-kubernetes-preserve-unknown-fields'] ? undefined : here.schema;
      const declared = this.schemaOfSection(here, key) ?? fieldOf(here.schema, key);
      if (below.length === 0 || (schema && !declared)) continue;
      const field = this.filled(own(value, key), below, { ...here, path: [...here.path, key], schema: declared });
      if (field !== own(value, key)) result = { ...result, [key]: field };
    }
    return result;
  }

  private filledList(list: unknown[], reads: readonly Read[], place: Place): unknown[] {
    const items = reads.flatMap(({ children }) => children.get(ANY) ?? []);
    if (place.path.at(-1) === 'conditions') {
      const types = items.flatMap(({ children }) => [...(children.get('type')?.values ?? [])]).filter(soundsHealthy);
      const lacking =
        isOpen(place) && isWorking(place) ? types.filter((type) => !list.some((one) => at(one, 'type') === type)) : [];
      return lacking.length > 0 ? [...list, ...[...new Set(lacking)].map((type) => ({ type, status: 'True' }))] : list;
    }
    const each = { ...place, schema: place.schema?.items };
    const filled = items.length > 0 ? list.map((item) => this.filled(item, items, each)) : list;
    return filled.some((item, index) => item !== list[index]) ? filled : list;
  }

  /** The place of a map's fields. There is none for an object in which nothing is made up. */
  private enter(value: Fields, place: Place): Place | undefined {
    const { request, path, object } = place;
    const start = (one: KubeObject, ...open: string[]) => ({ request, object: one, path: [], open });
    if (!object && path.at(-1) === ENVIRONMENT_KEY) {
      return this.objects.some(({ kind }) => kind === 'EnvironmentConfig') ? start(environment, '') : undefined;
    }
    if (!object && path[0] === 'credentials' && path[2] === 'credentialData') {
      const secret = value.data === undefined ? this.credentials.get(path[1] ?? '') : undefined;
      return secret && start(secret, 'data');
    }
    if (!object && path.at(-1) === 'connectionDetails') {
      const owner = at(request, [...path.slice(0, -1), 'resource']) as KubeObject | undefined;
      const isProvided = owner && isManagedResource(owner) && !isProviderObject(owner);
      return isProvided ? { ...start(owner, ''), path: ['connectionDetails'], schema: TEXT } : undefined;
    }
    if (!isObject(value) || (object && !isProviderObject(object)))
      return path[0] === 'desired' && !object ? undefined : place;
    if (isProviderObject(value)) return start(value);
    if (value.type === connectionSecretType && value.metadata.ownerReferences) return start(value, 'data');
    if (object && path[0] !== 'status') return undefined;
    const known = this.kindsOf().get(value);
    const identity = identityOf(value);
    if (known?.xrd || this.complete.has(identity)) return undefined;
    const schema = isBuiltIn(value) ? undefined : known?.schemas.get(value.apiVersion);
    // A look-up finds nothing on a target, so what an Object reports from there only shares a stand-in's name.
    if (!object && this.objects.some((one) => identityOf(one) === identity)) {
      return { ...start(value, 'spec', 'data', 'status', 'metadata.labels', 'metadata.annotations'), schema };
    }
    if (isBuiltIn(value) || !findCondition(value.status, 'Ready')) return undefined;
    return { ...start(value, isManagedResource(value) ? 'status.atProvider' : 'status'), schema };
  }

  private schemaOfSection({ object, path }: Place, key: string): OpenApiSchema | undefined {
    const isData = path.length === 0 && key === 'data' && /^(ConfigMap|Secret)$/.test(object?.kind ?? '');
    return isData || (path.join() === 'metadata' && /^(labels|annotations)$/.test(key)) ? TEXT : undefined;
  }

  private keysToVisit(map: Fields, reads: readonly Read[], place: Place): Set<string> {
    const steps = reads.flatMap(({ children }) => [...children.keys()]);
    const named = steps.filter((step) => !step.startsWith(ANY) && step !== KEYS);
    if (named.length === steps.length) return new Set(named);
    const held = Object.keys(map);
    if (!isOpen(place) || place.path.join() === 'status') return new Set([...named, ...held]);
    // A key that is computed from the XR is there, and a map that is only ranged over has one entry.
    const computed = reads
      .flatMap(({ children }) => [...(children.get(KEYS)?.peers ?? [])])
      .flatMap(({ path }) => valuesAt(place.request, path).filter((key) => typeof key === 'string'));
    const keys = new Set([...named, ...held, ...computed]);
    return keys.size > 0 ? keys : new Set(['key']);
  }

  private madeUp(reads: readonly Read[], place: Place): unknown {
    const { object, path } = place;
    const field = path.at(-1) ?? '';
    const leadsToOpen = place.open.some((open) => open.startsWith(`${path.join('.')}.`));
    if (!object || !(isOpen(place) || leadsToOpen) || tellsOfFailure(field) || field === 'conditions') return undefined;
    if (path[0] === 'status' && !leadsToOpen && !place.schema) {
      const guess = `${path.join('.')} of ${object.kind} ${object.metadata.name}`;
      if (this.withheld.includes(guess)) return undefined;
      this.guesses.set(guess, object);
    }
    const encodings = new Set(reads.flatMap((read) => [...read.encodings]));
    const declared = encodings.size > 0 ? undefined : (place.schema ?? this.statusFieldOf(reads, place));
    const shape = leadsToOpen || declared === TEXT ? 'map' : shapeOf(reads, field, declared);
    const inner = { ...place, schema: encodings.size > 0 ? undefined : place.schema };
    let value: unknown;
    if (shape === 'map') value = this.filled({}, reads, inner);
    else if (shape === 'list') {
      const items = reads.flatMap(({ children }) => children.get(ANY) ?? []);
      const length = Math.min(Math.max(1, ...reads.map(({ leastItems }) => leastItems)), MAX_ITEMS);
      const itemAt = (n: number) => ({
        ...place,
        path: [...path.slice(0, -1), `${field}${n || ''}`],
        schema: declared?.items,
      });
      value = Array.from({ length }, (_, n) => this.madeUp(items, itemAt(n)));
    } else {
      value = this.scalar(object, shape, reads, place);
      const isText = declared?.type === 'string' && typeof value === 'string';
      if (isText && /port$|replicas$/i.test(field)) value = String(madeUpScalar(object, field, 'number', reads));
      if (declared && value !== undefined && checkValue(declared, value).problems.length > 0)
        value = sampleValue(declared, field, 0, false);
    }
    const isBase64 = path[0] === 'connectionDetails' || (object.kind === 'Secret' && path[0] === 'data');
    return isBase64 && encodings.size === 0 && path.length === 2 && typeof value === 'string'
      ? toBase64(value)
      : encoded({ encodings }, value);
  }

  private scalar(object: KubeObject, shape: ReturnType<typeof shapeOf>, reads: readonly Read[], place: Place): unknown {
    const { request, path } = place;
    // What a status is compared with, such as the replicas that were asked for, is what a healthy one reports.
    const peers = path[0] === 'status' ? reads.flatMap((read) => [...read.peers]) : [];
    const wanted = peers.flatMap((peer) => valuesAt(request, peer.path)).find((one) => typeof one !== 'object');
    if (wanted !== undefined) return wanted;
    const id = JSON.stringify([identityOf(object), path, shape]);
    const value = this.remembered.get(id) ?? madeUpScalar(object, path.at(-1) ?? '', shape, reads);
    this.remembered.set(id, value);
    const saysItWorks =
      value === true || reads.some(({ equals }) => equals.has(value as string) && soundsHealthy(value));
    return saysItWorks && !isWorking(place) ? undefined : value;
  }

  /** The field of the XR's status that a value is copied to. */
  private statusFieldOf(reads: readonly Read[], { request }: Place): OpenApiSchema | undefined {
    const xr = request.observed?.composite?.resource as KubeObject;
    const status = this.kindsOf().get(xr)?.schemas.get(xr.apiVersion)?.properties?.status;
    const names = reads.flatMap(({ printedAs, type }) => (type === 'map' || type === 'list' ? [] : [...printedAs]));
    return names.map((name) => declaredAs(status, name)).find(Boolean);
  }
}

function isOpen({ open, path }: Place): boolean {
  return open.some((one) => one === '' || `${path.join('.')}.`.startsWith(`${one}.`));
}

const isWorking = ({ object }: Place): boolean => findCondition(object?.status, 'Ready')?.status !== 'False';
