import type { Construct } from 'constructs';
import { Secret } from '../composition/k8s';
import { originOf } from '../composition/model';
import { NativeResource } from '../composition/native-resource';
import type { ComposedResource } from '../composition/resource';
import { generatedValueKey } from '../composition/stored/chart-names';
import { json } from '../expr';
import { expr, toNode } from '../expr/facade';
import { freeRefs } from '../expr/inspect';
import { literalText, type Node } from '../expr/node';
import type { HelmReleaseProps } from './helm-release-props';
import { VALUES_KEY } from './release';

/** The ids that a part of a release had before. A computed key is from a hand-written template, which had no parts. */
export function previousIds({ previousKeys = [] }: HelmReleaseProps, part: string): string[] {
  return previousKeys.flatMap((key) => literalText(toNode(key)) ?? []).map((key) => `${key}-${part}`);
}

/** Composes the Secret that holds a release's `secretValues`, if it has any. */
export function composeValues(release: Construct, props: HelmReleaseProps, home: Node): ComposedResource | undefined {
  const { secretValues, when, updateAfter } = props;
  if (secretValues === undefined) return undefined;
  const compose = (part: string, stringData: object, options: object) => {
    const body = { metadata: { namespace: expr(home) }, stringData };
    const previousKeys = previousIds(props, part);
    return new NativeResource(release, `${release.node.id}-${part}`, Secret, body, { ...options, previousKeys });
  };

  // This one is never replaced, and stays while the release is switched off, as a volume that knows the password may.
  const generated = unkeptSecrets(toNode(secretValues), []);
  if (generated.length > 0) compose('generated', Object.fromEntries(generated), {});
  // The provider does not watch the Secret. Under a new name, an edit of the XR is a change of the Release too.
  return compose('values', { [VALUES_KEY]: json(secretValues) }, { when, updateAfter, replaceOnChange: true });
}

/** The generated secrets that no Secret keeps yet, each under a key made from its place in the values. */
function unkeptSecrets(node: Node, path: readonly string[]): [string, unknown][] {
  if (node.kind === 'object') return [...node.fields].flatMap(([key, value]) => unkeptSecrets(value, [...path, key]));
  if (node.kind === 'list') return node.items.flatMap((item, index) => unkeptSecrets(item, [...path, String(index)]));
  return freeRefs(node)
    .filter(({ root }) => originOf(root)?.part === 'generated')
    .flatMap((secret, index): [string, unknown][] => {
      const origin = originOf(secret.root);
      const isKept = origin?.part === 'generated' && origin.secret.home !== undefined;
      return isKept ? [] : [[generatedValueKey(index === 0 ? path : [...path, String(index)]), expr(secret)]];
    });
}
