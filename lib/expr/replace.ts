import type { Node, Ref } from './node';

/** A copy of a tree in which each field read is replaced. */
export function replaceRefs(node: Node, replace: (ref: Ref) => Node): Node {
  const visit = (child: Node) => replaceRefs(child, replace);
  const visitAll = (map: ReadonlyMap<string, Node>) => new Map([...map].map(([key, child]) => [key, visit(child)]));
  switch (node.kind) {
    case 'ref':
      return replace(node);
    case 'list':
      return { ...node, items: node.items.map(visit) };
    case 'object':
      return { ...node, fields: visitAll(node.fields) };
    case 'call':
      return { ...node, args: node.args.map(visit), presumes: node.presumes && visit(node.presumes) };
    case 'when':
      return { ...node, test: visit(node.test), then: visit(node.then), otherwise: visit(node.otherwise) };
    case 'match':
      return { ...node, on: visit(node.on), arms: visitAll(node.arms) };
    case 'each':
      return { ...node, list: visit(node.list), body: visit(node.body) };
    case 'literal':
    case 'absent':
    case 'invalid':
      return node;
  }
}
