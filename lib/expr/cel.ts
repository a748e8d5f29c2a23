import { quote } from '../go-template/quote';
import { FUNCTIONS } from './functions';
import type { CelForm } from './functions/description';
import { absenceOf, describe } from './inspect';
import { argument, type Call, type Node, type Ref, type Root } from './node';

const RESERVED =
  /^(as|break|const|continue|else|false|for|function|if|import|in|let|loop|namespace|null|package|return|true|var|void|while)$/;

/** Prints a tree in the plain CEL that provider-kubernetes evaluates, with no extensions. */
export function printCel(tree: Node, subject: Root, where: string): string {
  const variables = new Map([[subject, 'object']]);

  function refuse(node: Node): never {
    throw new Error(
      `${where}: ${describe(node)} cannot be part of a remote readiness rule, which provider-kubernetes evaluates. ` +
        "Use the object's own fields with comparisons, logic, arithmetic, orElse(), some(), every() and length().",
    );
  }

  function path(node: Ref): { value: string; tests: string[] } {
    let value = variables.get(node.root) ?? refuse(node);
    const tests = node.path.map((key) => {
      const parent = value;
      const isName = /^[A-Za-z_]\w*$/.test(key) && !RESERVED.test(key);
      value = isName ? `${parent}.${key}` : `${parent}[${quote(key)}]`;
      return isName ? `has(${value})` : `${quote(key)} in ${parent}`;
    });
    return { value, tests };
  }

  const presence = (node: Node): string[] => (node.kind === 'ref' ? path(node).tests : refuse(node));

  /** A value that may be absent, with what stands for it then. */
  function orElse(node: Node, otherwise: string): string {
    if (absenceOf(node) !== 'optional') return operand(node);
    return node.kind === 'absent' ? otherwise : `(${presence(node).join(' && ')} ? ${print(node)} : ${otherwise})`;
  }

  function operand(node: Node): string {
    const isCompound = node.kind === 'when' || (node.kind === 'call' && formOf(node).isCompound);
    return isCompound ? `(${print(node)})` : print(node);
  }

  /** The terms of a conjunction, without those that it has already tested. */
  function conjuncts(node: Node): string[] {
    if (node.kind !== 'call') return [operand(node)];
    if (node.fn === 'and') return [...new Set(node.args.flatMap(conjuncts))];
    if (node.fn === 'isPresent') return presence(argument(node, 0));
    const uncertain = node.fn === 'eq' ? node.args.filter((arg) => absenceOf(arg) === 'optional') : [];
    if (uncertain.length === 1 && uncertain[0]?.kind === 'ref') {
      return [...presence(uncertain[0]), node.args.map(operand).join(' == ')];
    }
    if (node.fn === 'eq') return [node.args.map((arg) => orElse(arg, 'null')).join(' == ')];
    return [node.fn === 'or' && node.args.length > 1 ? operand(node) : print(node)];
  }

  const conjunction = (node: Node) => conjuncts(node).join(' && ') || 'true';

  function formOf(node: Call): CelForm {
    const { cel } = FUNCTIONS[node.fn];
    return cel === 'none' ? refuse(node) : cel;
  }

  function print(node: Node): string {
    switch (node.kind) {
      case 'literal':
        return typeof node.value === 'string' ? quote(node.value) : String(node.value);
      case 'list':
        return `[${node.items.map(print).join(', ')}]`;
      case 'ref':
        return path(node).value;
      case 'call':
        return formOf(node).print({ print, operand, orElse, conjunction }, node);
      case 'when':
        return `${operand(node.test)} ? ${operand(node.then)} : ${operand(node.otherwise)}`;
      case 'each': {
        const macro = { some: 'exists', every: 'all', filter: 'filter', map: 'map', find: '', toMap: '' }[node.op];
        if (!macro) return refuse(node);
        const list = orElse(node.list, '[]');
        const variable = variables.size === 1 ? 'item' : `item${variables.size}`;
        variables.set(node.item, variable);
        const body = print(node.body);
        variables.delete(node.item);
        return `${list}.${macro}(${variable}, ${body})`;
      }
      case 'absent':
      case 'object':
      case 'match':
      case 'invalid':
        return refuse(node);
    }
  }

  return print(tree);
}
