import { Construct, type IConstruct } from 'constructs';
import type { Kind } from '../crossplane/kind';
import {
  type Dictionary,
  entries,
  INDEX,
  indexFor,
  itemOf,
  type ItemOf,
  type List,
  type ValueOf,
} from '../expr/collections';
import { expr, toNode } from '../expr/facade';
import { typed } from '../expr/field';
import { assertValid, describe } from '../expr/inspect';
import { condition } from '../expr/logic';
import { ref } from '../expr/node';
import type { Expr, Operand, Resolved } from '../expr/types';
import { type Dependable, readyOf, register } from './dependable';
import { type LookUp, type LookUpAllOptions, lookUpByLabels, lookUpByName, type LookUpOptions } from './look-up';
import type { ManifestBody } from './manifest-types';
import { type AssertionEntry, type CollectEntry, type LoopEntry, rootFor, treesOf } from './model';
import { NativeResource, type ResourceOptions } from './native-resource';
import { place, placementOf } from './placement';
import type { ComposedResource } from './resource';
import { refuseSecret } from './secrets';

export interface ForEachOptions<TItem> {
  /**
   * Gives the value that identifies an item. It becomes part of each resource's key, so when it changes, the item's
   * resources are deleted and created again.
   */
  readonly key: (item: Expr<TItem>) => Operand<string | number>;
}

/** The resources and look-ups of a loop. It is ready when all of them are. */
export interface Loop<TRound = unknown> extends Dependable {
  /**
   * One value for each item, in the order of the items' keys. Whatever reads the list waits until every item has its
   * value.
   *
   * @param key - Names the list, as a resource's key names the resource.
   * @param select - Picks one item's value, from what the loop's body returned for that item.
   */
  collect<const T>(key: string, select: (round: TRound) => T): Expr<NonNullable<Resolved<T>>[]>;
}

/** What resources are added to: a Composition, the `each` that a loop gives its body, or a construct of yours in either. */
export class CompositionScope extends Construct {
  /**
   * Composes a resource in the control plane. Crossplane tracks it by its key, so changing the key deletes it and
   * creates another, unless you set `previousKeys`. For a resource on another cluster, use `RemoteObject`.
   */
  resource<TBody, TStatus>(
    key: string,
    kind: Kind<TBody, TStatus>,
    manifest: NoInfer<ManifestBody<TBody>>,
    options: NoInfer<ResourceOptions<TBody, TStatus>> = {},
  ): ComposedResource<TBody, TStatus> {
    if (this.node.tryFindChild(key)) throw duplicateKey(`${this.node.path}/${key}`, key, this);
    return new NativeResource<TBody, TStatus>(this, key, kind, manifest, options);
  }

  /** Reads an object by name, in the XR's namespace unless told otherwise. */
  lookUp<TBody, TStatus>(
    key: string,
    kind: Kind<TBody, TStatus>,
    options: NoInfer<LookUpOptions<TBody, TStatus>>,
  ): LookUp<TBody, TStatus> {
    return lookUpByName(this, key, kind, options);
  }

  /**
   * Gives a list with one value from each object that has the given labels, in the XR's namespace unless told
   * otherwise.
   */
  lookUpAll<TBody, TStatus, const TResult>(
    key: string,
    kind: Kind<TBody, TStatus>,
    options: LookUpAllOptions<NoInfer<TBody>, NoInfer<TStatus>, TResult>,
  ): Expr<NonNullable<Resolved<TResult>>[]> {
    return expr(lookUpByLabels(this, key, kind, options));
  }

  /**
   * Composes resources for each item of a list. Add them to `each` under fixed keys, to which the item's key is
   * appended. So reordering the list changes nothing but the index. Equal items count once, and have the index of the
   * first.
   */
  forEach<const L extends List, TRound>(
    list: L,
    options: ForEachOptions<ItemOf<L>>,
    body: (each: CompositionScope, item: Expr<ItemOf<L>>, index: Expr<number>) => TRound,
  ): Loop<TRound>;
  /** `forEach` for a body whose third parameter has a default value. That parameter is not given the index. */
  forEach<const L extends List, TRound>(
    list: L,
    options: ForEachOptions<ItemOf<L>>,
    // eslint-disable-next-line @typescript-eslint/unified-signatures -- the first signature refuses such a function
    body: (each: CompositionScope, item: Expr<ItemOf<L>>) => TRound,
  ): Loop<TRound>;
  forEach<const L extends List, TRound>(
    list: L,
    options: ForEachOptions<ItemOf<L>>,
    body: (each: CompositionScope, item: Expr<ItemOf<L>>, index: Expr<number>) => TRound,
  ): Loop<TRound> {
    const outer = placementOf(this);
    const each = new CompositionScope(this, loopId(this));
    const where = each.node.path;
    const source = toNode(list);
    const item = itemOf(source);
    const itemKey = typed(toNode(options.key(expr(item))), "a loop's key", 'string', 'integer');
    const loop: LoopEntry = {
      type: 'loop',
      owner: each,
      where,
      loop: outer.loop,
      list: source,
      item: item.root,
      itemKey,
      entries: [],
    };
    rootFor({ part: 'item', entry: loop }, item.root);
    add(this, loop, "a loop's list or key");
    place(each, { ...outer, loop });

    const index = rootFor({ part: 'index', entry: loop }, { kind: 'state', label: `the index in ${describe(source)}` });
    const round = body(each, expr(item), indexFor(body, 2, ref(index, [], 'never', INDEX)));
    const handle: Loop<TRound> = {
      get ready() {
        return readyOf(loop, outer.model);
      },
      collect(key, select) {
        const entry: CollectEntry = {
          type: 'collect',
          owner: each,
          where: `${where}/${key}`,
          loop,
          key,
          value: toNode(select(round)),
        };
        add(each, entry, 'collected');
        const root = rootFor(
          { part: 'collected', entry },
          { kind: 'input', label: key, ledger: outer.model.xr.ledger },
        );
        return expr(ref(root, [], 'waits', { type: 'array' }));
      },
    };
    register(handle, loop);
    return handle;
  }

  /** Composes resources for each entry of a map, keyed by the entry's key. */
  forEachEntry<const M extends Dictionary, TRound>(
    map: M,
    body: (each: CompositionScope, key: Expr<string>, value: Expr<ValueOf<M>>) => TRound,
  ): Loop<TRound> {
    const pairs: Expr<{ key: string; value: unknown }[]> = entries(map);
    return this.forEach(pairs, { key: (pair) => pair.key }, (each, pair) =>
      body(each, pair.key, expr(toNode(pair.value))),
    );
  }

  /**
   * Fails the pass with a message unless the test is true. A failed pass changes nothing, and the XR shows
   * `Synced=False`. The test runs only once everything that it reads has arrived.
   */
  assert(test: Operand<boolean>, message: Operand<string>): void {
    const text = typed(toNode(message), 'a message', 'string');
    const { loop } = placementOf(this);
    add(
      this,
      { type: 'assertion', owner: this, where: this.node.path, loop, test: condition(test), message: text },
      'in an assertion',
    );
  }
}

export function duplicateKey(where: string, key: string, first: IConstruct | string): Error {
  const place = typeof first === 'string' ? first : first.node.path;
  return new Error(
    `${where}: the key "${key}" is already taken, in ${place}. Only one would survive, so choose another.`,
  );
}

function add(scope: IConstruct, entry: LoopEntry | CollectEntry | AssertionEntry, role: string): void {
  for (const tree of treesOf(entry)) {
    assertValid(tree, entry.where);
    refuseSecret(tree, entry.where, role);
  }
  placementOf(scope).add(entry);
}

/** Only errors show it: keys and names never come from construct paths. */
function loopId(scope: IConstruct): string {
  const taken = scope.node.children.filter((child) => child.node.id.startsWith('[each')).length;
  return taken === 0 ? '[each]' : `[each ${taken + 1}]`;
}
