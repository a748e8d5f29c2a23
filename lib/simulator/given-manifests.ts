import { compositionKind, xrdKind } from '../kubernetes/crossplane-kinds';
import { segments } from '../kubernetes/field-path';
import { crdKind, isBuiltIn } from '../kubernetes/kinds';
import {
  contentOf,
  describe,
  groupKind,
  type KubeObject,
  type Metadata,
  referenceTo,
  type TypeName,
} from '../kubernetes/manifest';
import { copy, equal, type Fields, isMapping } from '../kubernetes/values';
import { InputError } from '../manifests/input-error';
import { describeOrigin, type LoadedManifest } from '../manifests/load';
import { applyDefaults, prune } from '../schema/admission';
import { admitObject, Refusal, toReferenceable } from './admission';
import type { ApiServer } from './api-server';
import { compositionFault, crdFault, xrdFault } from './definition-faults';
import { generatedName } from './identity';
import type { PlaneState } from './plane-state';
import { ReconcileError } from './reconcile-error';
import { Definition } from './xrd';

/** The field manager of what a test applies and patches. */
export const testManager = 'test';

const faultFinders: Readonly<Record<string, typeof crdFault>> = {
  [xrdKind]: xrdFault,
  [crdKind]: crdFault,
  [compositionKind]: compositionFault,
};

export function isDefinition({ manifest }: LoadedManifest): boolean {
  return [xrdKind, crdKind].includes(groupKind(manifest));
}

/** A manifest that was given to the simulator, and that its API server refused. */
export class RefusedManifest extends InputError {
  constructor(
    message: string,
    /** Such as `Deployment.apps`. */
    readonly kind: string,
  ) {
    super(message);
  }
}

/** Runs what a test asked of an API server, and turns a refusal into an error that says where the object is from. */
export function refusing<T>(what: string, action: () => T, source?: LoadedManifest): T {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof ReconcileError)) throw error;
    const faults = error instanceof Refusal ? error.faults : [error.message];
    const located = source && (source.origin.file ?? source.origin.constructPath) !== undefined;
    const place = located ? `${describeOrigin(source, segments(faults[0]?.split(': ')[0] ?? ''))}: ` : '';
    const message = `${place}${what} is refused:${faults.length > 1 ? '\n  ' : ' '}${faults.join('\n  ')}`;
    throw source ? new RefusedManifest(message, groupKind(source.manifest)) : new InputError(message);
  }
}

/** An API server converts, prunes and defaults a stored XR as it reads it, so a changed XRD shows in each at once. */
function define(server: ApiServer, xrd: Definition): void {
  const type = { apiVersion: xrd.apiVersion, kind: xrd.spec.names.kind };
  const earlier = server.kinds.get(type)?.xrd;
  server.kinds.addXrd(xrd);
  if (!earlier || equal(earlier.spec, xrd.spec)) return;
  rereadAll(server, type);
  if (xrd.claimKind !== undefined) rereadAll(server, { ...type, kind: xrd.claimKind });
}

function rereadAll(server: ApiServer, type: TypeName): void {
  const schema = server.kinds.get(type)?.schemas.get(type.apiVersion);
  if (!schema) return;
  const convert = (fields: Fields) => prune(schema, { ...fields, ...type }).object;
  for (const xr of server.index.ofKind(groupKind(type)))
    server.reread(xr, convert, (one) => applyDefaults(schema, one));
}

/** Applies a manifest as kubectl would, except that a status in it is kept, so that a fixture can have one. */
export function applyGiven(plane: PlaneState, server: ApiServer, source: LoadedManifest): KubeObject {
  const given = copy(source.manifest) as KubeObject;
  const { name, namespace, generateName, uid, generation } = (source.manifest.metadata ?? {}) as Partial<Metadata>;
  const ownName = name ?? (generateName && generatedName(generateName, '', String(server.index.objects.size)));
  if (!ownName) throw new InputError(`${describeOrigin(source)}: this ${given.kind} has no metadata.name.`);
  const home = server.kinds.isNamespaced(given) && !namespace ? { namespace: 'default' } : {};
  const fields = contentOf({ ...given, metadata: { ...given.metadata, name: ownName, ...home } });
  const kind = groupKind(fields);

  const apply = (): KubeObject => {
    const fault = faultFinders[kind]?.(fields);
    if (fault) throw new ReconcileError(`${fault.message}.`);
    // What an app ships is no fixture, so it must be whole.
    if (source.origin.constructPath !== undefined && isBuiltIn(fields)) admitObject(server.kinds, fields, undefined);
    const { object, lost } = toReferenceable(server.kinds, fields);
    if (lost.length > 0) {
      plane.journal.warn(object, 'Simulator', `${object.apiVersion} has no ${lost.join(', ')}, so the value is lost.`);
    }
    return server.apply(testManager, object, { uid, generation });
  };
  let stored = refusing(describe(referenceTo(fields)), apply, source);
  if (isMapping(given.status)) stored = server.setStatus(stored, given.status);

  plane.learn(server, stored);
  if (kind === 'Namespace' && server !== plane.server) plane.describedNamespaces.add(server);
  if (kind === xrdKind && server === plane.server) define(server, new Definition(stored));
  if (kind === compositionKind && server === plane.server) plane.compositions.add(stored, source);
  return stored;
}
