import type { IConstruct } from 'constructs';
import type { Kind } from '../crossplane/kind';
import { Needs } from '../crossplane/needs';
import { expr, toNode } from '../expr/facade';
import { field, required } from '../expr/field';
import { assertValid } from '../expr/inspect';
import { ABSENT, call, type Node, ref, type Root, type Shape } from '../expr/node';
import type { Expr, Input, Operand, SecretText } from '../expr/types';
import { findRule, Readiness } from '../readiness/readiness';
import { type Dependable, readyOf, register } from './dependable';
import type { Listed, LiveObject, Observed } from './manifest-types';
import { type LookUpEntry, rootFor, treesOf } from './model';
import { placementOf } from './placement';
import { isSecretKind, refuseSecret, secretPaths } from './secrets';

export interface LookUpOptions<TBody = unknown, TStatus = unknown> {
  /** The object's name. Where it is absent or empty, nothing is fetched, and the XR can still be Ready. */
  readonly name: Input<string | undefined>;

  /** @default - the XR's namespace */
  readonly namespace?: Operand<string>;

  /**
   * What must hold of the object before its values are used.
   *
   * @default - the kind's rule or, if it has none, that it exists
   */
  readonly readiness?: Readiness<LiveObject<TBody, TStatus>>;

  /**
   * Whether the object may be missing. Its fields then count as absent, so read them with `orElse()`.
   *
   * @default false
   */
  readonly optional?: boolean;
}

export interface LookUpAllOptions<TBody = unknown, TStatus = unknown, TResult = unknown> {
  /** The labels that the objects have. */
  readonly labels: Readonly<Record<string, Operand<string>>>;

  /** Picks what is needed from each object. Resources store what they read in an annotation, so pick little. */
  readonly select: (object: Expr<Listed<TBody, TStatus>>) => TResult;

  /** @default - the XR's namespace */
  readonly namespace?: Operand<string>;

  /**
   * Searches every namespace, so anyone who can label such an object anywhere can put it in the result.
   *
   * @default false
   */
  readonly allNamespaces?: boolean;
}

/** An object that a composition reads and does not own. */
export interface LookUp<TBody = unknown, TStatus = unknown> extends Dependable {
  /** The object. Whatever reads a field of it waits until it is found, is ready, and has the field. */
  readonly observed: Expr<Observed<TBody, TStatus>>;

  /** One value of this Secret. */
  secretValue(key: string): Expr<SecretText>;
}

export function lookUpByName<TBody, TStatus>(
  scope: IConstruct,
  key: string,
  kind: Kind,
  options: LookUpOptions<TBody, TStatus>,
): LookUp<TBody, TStatus> & { readonly root: Root } {
  const rule = (findRule(kind, options.readiness) ?? Readiness.successfulCreate())._rule;
  const match = { by: 'name', name: toNode(options.name), rule, optional: options.optional ?? false } as const;
  const { entry, root } = add(scope, key, kind, options, match);
  if (rule.cel !== undefined)
    throw new Error(`${entry.where}: a look-up cannot evaluate raw CEL. Use Readiness.rule().`);

  const lookUp = {
    root,
    get observed() {
      return expr<Observed<TBody, TStatus>>(ref(root, [], 'waits'));
    },
    get ready() {
      return readyOf(entry, placementOf(scope).model);
    },
    secretValue(name: string) {
      if (!isSecretKind(kind))
        throw new Error(`${entry.where}: a ${kind.kind} has no secret values. Read it through observed.`);
      return expr<SecretText>(call('fromBase64', ref(root, ['data', name], 'waits')));
    },
  };
  register(lookUp, entry);
  return lookUp;
}

const TEXT = { type: 'string' };
const OPEN = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const LISTED: Shape = {
  ...OPEN,
  required: ['metadata'],
  properties: { metadata: { ...OPEN, required: ['name', 'uid'], properties: { name: TEXT, uid: TEXT } } },
};

export function lookUpByLabels<TBody, TStatus>(
  scope: IConstruct,
  key: string,
  kind: Kind,
  options: LookUpAllOptions<TBody, TStatus>,
): Node {
  const where = `${scope.node.path}/${key}`;
  if (isSecretKind(kind)) {
    throw new Error(
      `${where}: the function searches by label in every namespace, so it would be sent other teams' Secrets. Use lookUp() with a name.`,
    );
  }
  const labels = Object.entries(options.labels).map(
    ([name, value]) => [name, required(toNode(value), 'a label to search for')] as const,
  );
  if (labels.length === 0)
    throw new Error(`${where}: with no labels, every ${kind.kind} would be fetched. Give at least one.`);

  const item: Root = { kind: 'item', label: `${key}[]`, list: key };
  const select = toNode(options.select(expr(ref(item, [], 'never', LISTED))));
  const { root } = add(scope, key, kind, options, {
    by: 'labels',
    labels: { kind: 'object', fields: new Map(labels) },
    item,
    select,
  });
  return ref(root, [], 'waits', { type: 'array' });
}

function add(
  scope: IConstruct,
  key: string,
  kind: Kind,
  options: Pick<LookUpAllOptions, 'namespace' | 'allNamespaces'>,
  match: LookUpEntry['match'],
): { entry: LookUpEntry; root: Root } {
  const placement = placementOf(scope);
  const where = `${scope.node.path}/${key}`;
  const isEverywhere = kind.scope === 'Cluster' || options.allNamespaces === true;
  if (isEverywhere && options.namespace !== undefined) {
    throw new Error(
      `${where}: ${kind.scope === 'Cluster' ? `a ${kind.kind} has no namespace` : 'allNamespaces is set'}. Remove namespace.`,
    );
  }
  if (!isEverywhere && options.namespace === undefined && placement.xrd.scope === 'Cluster') {
    throw new Error(`${where}: a cluster-scoped XR has no namespace to look in. Set namespace.`);
  }
  const given =
    options.namespace === undefined ? field(field(placement.xr, 'metadata'), 'namespace') : toNode(options.namespace);
  const namespace = isEverywhere ? ABSENT : required(given, 'a namespace');

  const entry: LookUpEntry = { type: 'lookUp', owner: scope, where, loop: placement.loop, key, kind, namespace, match };
  for (const tree of treesOf(entry)) {
    assertValid(tree, where);
    refuseSecret(tree, where, 'part of a look-up');
  }
  placement.add(entry);
  Needs.of(scope).lookUp(scope, kind);
  const { ledger } = placement.model.xr;
  return {
    entry,
    root: rootFor({ part: 'found', entry }, { kind: 'input', label: key, isSecret: secretPaths(kind), ledger }),
  };
}
