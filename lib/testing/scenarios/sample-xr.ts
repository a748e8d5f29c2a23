import { xrdKind } from '../../kubernetes/crossplane-kinds';
import { valueAt } from '../../kubernetes/field-path';
import { groupKind, type KubeObject, type Manifest } from '../../kubernetes/manifest';
import type { Fields } from '../../kubernetes/values';
import { InputError } from '../../manifests/input-error';
import { describeOrigin, type ManifestInput } from '../../manifests/load';
import { admit } from '../../schema/admission';
import { xrdFault } from '../../simulator/definition-faults';
import { Definition } from '../../simulator/xrd';
import { loadApplicable } from '../input';
import { sampleValue } from './sample-value';

export interface SampleXrOptions {
  /**
   * The kind of XR.
   *
   * @default - that of the only XRD given
   */
  readonly kind?: string;

  /**
   * A served version, such as `v1beta1`.
   *
   * @default - the referenceable one
   */
  readonly version?: string;

  /**
   * `all` also sets each optional field that the rules allow, and gives lists two items.
   *
   * @default 'required'
   */
  readonly fields?: 'required' | 'all';
}

/** An XRD refuses each sample that was tried. */
export class NoSample extends InputError {
  constructor(
    message: string,
    /** The first that was tried. */
    readonly closest: Manifest,
  ) {
    super(message);
  }
}

/** An XR named `sample` that its XRD admits, made from the schema's examples, defaults and limits. */
export function sampleXr(input: ManifestInput, options: SampleXrOptions = {}): Manifest {
  const { kind, version, fields } = options;
  const sources = loadApplicable(input).filter(
    ({ manifest }) => groupKind(manifest) === xrdKind && (!kind || valueAt(manifest, 'spec.names.kind') === kind),
  );
  const [source] = sources;
  if (!source) throw new InputError(`There is no XRD${kind ? ` of kind ${kind}` : ''} to make a sample XR from.`);
  if (sources.length > 1) throw new InputError(`There are ${sources.length} XRDs. Give one, or choose it by \`kind\`.`);
  const fault = xrdFault(source.manifest as KubeObject);
  if (fault) throw new InputError(`${describeOrigin(source)}: ${fault.message}.`);

  const xrd = new Definition(source.manifest);
  const { group, names, versions } = xrd.spec;
  const chosen = versions.find((one) => (version ? one.name === version && one.served : one.referenceable));
  const schema = chosen && xrd.schemaOf(chosen);
  if (!schema) throw new InputError(`${describeOrigin(source)}: version ${String(version)} is not served.`);

  const declared = valueAt(chosen, 'schema.openAPIV3Schema.properties.spec.properties') ?? {};
  const spec = schema.properties?.spec ?? {};
  const own = Object.entries(spec.properties ?? {}).filter(
    ([name]) => name !== 'crossplane' && Object.hasOwn(declared, name),
  );
  const sample = (everything: boolean) =>
    sampleValue({ ...spec, properties: Object.fromEntries(own) }, 'spec', 0, everything) as Fields;
  const xrWith = (body: Fields) => ({
    apiVersion: `${group}/${chosen.name}`,
    kind: names.kind,
    metadata: { name: 'sample', ...(xrd.scope === 'Namespaced' && { namespace: 'default' }) },
    spec: body,
  });
  const problemsOf = (body: Fields) => admit(schema, xrWith(body)).problems;
  const first = sample(fields === 'all');
  if (problemsOf(first).length === 0) return xrWith(first);

  // A rule at the XRD's root may want a field that the spec's own schema leaves optional, or forbid one.
  const [least, most] = [sample(false), sample(true)];
  const others = [least, ...Object.entries(most).map(([name, value]) => ({ ...least, [name]: value })), most];
  const other = others.find((body) => problemsOf(body).length === 0);
  if (other) return xrWith(other);
  const problems = problemsOf(first).map(({ path, message }) => (path ? `${path}: ${message}` : message));
  const fix = 'Give those fields an `example` in the schema, or write the XR yourself.';
  throw new NoSample(
    `${describeOrigin(source)}: no sample ${names.kind} passes:\n  ${problems.join('\n  ')}\n${fix}`,
    xrWith(first),
  );
}
