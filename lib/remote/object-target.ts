import type { IConstruct } from 'constructs';
import { findPlacement } from '../composition/placement';
import { toNode } from '../expr/facade';
import { typed } from '../expr/field';
import { call, literal, type Node } from '../expr/node';
import { shapeOf } from '../expr/shape';
import { FleetTarget } from './fleet';
import type { Sender } from './object-kind';
import { ProviderConfigTarget } from './provider-config-target';
import type { TargetChoice } from './remote-object-props';
import type { RunTimeConfig, SentResource } from './run-time-config';
import type { TargetRights } from './target-rights';

/** Where an Object or a Release is sent. Each part is a tree, so it may be fixed, chosen by an XR, or known only at run time. */
export interface ObjectTarget {
  readonly name: Node;
  /** The same, but empty for the control plane itself. */
  readonly cluster: Node;
  readonly configKind: Node;
  readonly configName: Node;
  /** The namespaces of the ProviderConfigs that it may stand for. An Object must be in its config's. */
  readonly configNamespaces: readonly string[];
  /** The folder under `targets/` that has its rights, where the config's name does not tell. */
  readonly account?: string;
  /** A value that depends on which target it is, and on the rights there. */
  each(value: (rights: TargetRights) => string | boolean): Node;
  /** Makes a composed resource wait for its config and, if it needs that to be deleted, go before it. */
  order(user: SentResource, needsConfigToGo: boolean): void;
}

type AnyTarget = ProviderConfigTarget | TargetChoice | FleetTarget;

/** Records that `scope` reaches a target through a provider. */
export function objectTarget(target: AnyTarget, scope: IConstruct, sender: Sender): ObjectTarget {
  const where = scope.node.path;
  if (target instanceof FleetTarget) return atRunTime(target, target._use(ownUser(scope, target), sender));
  if (target instanceof ProviderConfigTarget) {
    const composed = target._use(findPlacement(target) ? ownUser(scope, target) : scope, sender);
    return composed ? atRunTime(target, composed) : oneOf([target], literal(target.name));
  }
  if (target.among.length === 0) {
    throw new Error(`${where}: target.among is empty. Give it the targets that the name can choose.`);
  }
  for (const one of target.among) {
    if (findPlacement(one)) {
      throw new Error(`${where}: ${one.node.path} is made at run time, so it cannot be in target.among. Use a Fleet.`);
    }
    one._use(scope, sender);
  }
  return oneOf(target.among, typed(toNode(target.name), "a target's name", 'string'));
}

function ownUser(scope: IConstruct, target: IConstruct): IConstruct {
  if (findPlacement(scope)?.model === findPlacement(target)?.model) return scope;
  throw new Error(
    `${scope.node.path}: the target ${target.node.path} exists only for the XRs of its own Composition. From another ` +
      "one, name its config with a FleetTarget. The config's name is the target's configName.",
  );
}

function atRunTime({ _rights: rights }: ProviderConfigTarget | FleetTarget, config: RunTimeConfig): ObjectTarget {
  return {
    name: config.name,
    cluster: config.name,
    configKind: literal(config.kind),
    configName: config.name,
    configNamespaces: [],
    account: rights.name,
    each: (value) => literal(value(rights)),
    order: config.order,
  };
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
    each: (value) => perTarget((one) => value(one._rights)),
    order: () => undefined,
  };
}
