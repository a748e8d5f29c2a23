// Format 1 of the order in which a tree's fields are read. A revision hashes their values in this order.
import type { Node, Ref, Root } from '../../expr/node';

/** Every field that the trees read from outside themselves, repeats included. */
export function readsOf(trees: Iterable<Node>, items: readonly Root[] = []): Ref[] {
  return [...trees].flatMap((node): Ref[] => {
    switch (node.kind) {
      case 'ref':
        return items.includes(node.root) ? [] : [node];
      case 'list':
        return readsOf(node.items, items);
      // As they were written, although the digest sorts them.
      case 'object':
        return readsOf(node.fields.values(), items);
      case 'call':
        return readsOf(node.args, items);
      case 'when':
        return readsOf([node.test, node.then, node.otherwise], items);
      case 'match':
        return readsOf([node.on, ...node.arms.values()], items);
      case 'each':
        return readsOf([node.list, node.body], [...items, node.item]);
      case 'literal':
      case 'absent':
      case 'invalid':
        return [];
    }
  });
}
