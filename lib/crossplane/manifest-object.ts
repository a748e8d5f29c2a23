import { ApiObject, type ApiObjectProps, Lazy } from 'cdk8s';
import type { Construct } from 'constructs';
import { isMapping, mapValues } from '../kubernetes/values';

// cdk8s throws on a map with the key `constructor`, and drops the key `__proto__`. It is given those keys with this
// suffix, which leaves their place in its sorted output as it was.
const SUFFIX = '\0';
const hide = (key: string) => (key === 'constructor' || key === '__proto__' ? key + SUFFIX : key);
const reveal = (key: string) => (key.endsWith(SUFFIX) && hide(key.slice(0, -1)) === key ? key.slice(0, -1) : key);

function withKeys(value: unknown, rename: (key: string) => string): unknown {
  if (value instanceof Lazy) return Lazy.any({ produce: () => withKeys(value.produce(), rename) });
  if (Array.isArray(value)) return value.map((item) => withKeys(item, rename));
  if (!isPlainMap(value)) return value;
  const map = mapValues(value, (item) => withKeys(item, rename));
  if (Object.keys(map).every((key) => rename(key) === key)) return map;
  return Object.fromEntries(Object.entries(map).map(([key, item]) => [rename(key), item]));
}

/** cdk8s resolves or refuses the rest by itself: instances of classes, and tokens, which have a `resolve()`. */
function isPlainMap(value: unknown): value is Record<string, unknown> {
  return isMapping(value) && Object.getPrototypeOf(value) === Object.prototype && typeof value.resolve !== 'function';
}

/** An ApiObject whose fields and map keys may have any name. */
export class ManifestObject extends ApiObject {
  constructor(scope: Construct, id: string, { apiVersion, kind, metadata, ...body }: ApiObjectProps) {
    super(scope, id, {
      apiVersion,
      kind,
      metadata: withKeys(metadata, hide) as ApiObjectProps['metadata'],
      // As in any ApiObject, the body is not read until synth.
      ...mapValues(body, (value): unknown => Lazy.any({ produce: () => withKeys(value, hide) })),
    });
  }

  override toJson(): unknown {
    return withKeys(super.toJson(), reveal);
  }
}

/** A cluster-scoped object. cdk8s would stamp the chart's namespace on it, which strict tools reject. */
export class ClusterObject extends ManifestObject {
  override toJson(): unknown {
    const json = super.toJson() as { metadata: { namespace?: string } };
    delete json.metadata.namespace;
    return json;
  }
}

/** The definition that an `Xrd` writes. The Xrd has checked it, so the rules that run at synth need not. */
export class DefinitionObject extends ClusterObject {}
