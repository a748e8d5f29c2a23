import type { IConstruct } from 'constructs';
import type { KindName } from '../crossplane/kind';
import { toNode } from '../expr/facade';
import { typed } from '../expr/field';
import { call, literal, type Node } from '../expr/node';
import { shapeOf } from '../expr/shape';
import { ProviderConfigTarget } from './provider-config-target';
import type { TargetChoice } from './remote-object-props';
import type { Access } from './target-access';

/** Where an Object is sent. Each part is a tree, so it may be fixed, chosen by an XR, or known only at run time. */
export interface ObjectTarget {
  readonly name: Node;
  /** The same, but empty for the control plane itself. */
  readonly cluster: Node;
  readonly configKind: Node;
  readonly configName: Node;
  /** The namespaces of the ProviderConfigs that it may stand for. An Object must be in its config's. */
  readonly configNamespaces: readonly string[];
  /** Records that `scope` sends a kind there, which takes rights. Returns whether its Object is to be watched. */
  send(scope: IConstruct, kind: KindName, access: Access, watch: boolean): Node;
}

export function objectTarget(target: ProviderConfigTarget | TargetChoice, where: string): ObjectTarget {
  if (target instanceof ProviderConfigTarget) return oneOf([target], literal(target.name));
  if (target.among.length === 0) {
    throw new Error(`${where}: target.among is empty. Give it the targets that the name can choose.`);
  }
  return oneOf(target.among, typed(toNode(target.name), "a target's name", 'string'));
}

function oneOf(targets: readonly ProviderConfigTarget[], name: Node): ObjectTarget {
  const arms = (values: readonly unknown[]) => new Map(targets.map((one, index) => [one.name, toNode(values[index])]));
  const perTarget = (value: (one: ProviderConfigTarget) => string | boolean): Node => {
    const values = targets.map(value);
    return new Set(values).size === 1 ? toNode(values[0]) : { kind: 'match', on: name, arms: arms(values) };
  };
  // Rights are granted only on the listed targets, and no XR may pick some other provider config.
  const names = targets.map((one) => one.name);
  const choices = name.kind === 'literal' ? [name.value] : shapeOf(name)?.enum;
  const isListed = choices?.every((choice) => names.some((one) => one === choice));
  return {
    name,
    cluster: targets.some((one) => one._isInCluster) ? perTarget((one) => (one._isInCluster ? '' : one.name)) : name,
    configKind: perTarget((one) => one.configKind),
    configName: isListed ? name : { kind: 'match', on: call('format', name), arms: arms(names) },
    configNamespaces: targets.flatMap((one) => one.configNamespace ?? []),
    send: (scope, kind, verbs, watch) => perTarget((one) => one._send(scope, kind, { verbs, watch })),
  };
}
