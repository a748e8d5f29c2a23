import { quote } from './go/strconv';

interface At {
  /** Where Go says that the node is, as an index into the source. */
  readonly offset: number;
}

/** An untyped constant, with each reading that it allows. */
export interface NumberLiteral {
  readonly text: string;
  readonly integer?: bigint;
  readonly real?: number;
  /** The type that it takes where any type will do. */
  readonly ideal: 'int' | 'float64' | 'overflow' | 'complex';
}

export interface Pipeline extends At {
  readonly kind: 'pipeline';
  readonly variables: readonly string[];
  /** `=` rather than `:=`. */
  readonly assigns: boolean;
  readonly commands: readonly Command[];
}

export interface Command extends At {
  readonly kind: 'command';
  readonly operands: readonly [Operand, ...Operand[]];
}

export type Operand =
  | Pipeline
  | (At &
      (
        | { readonly kind: 'dot' | 'nil' }
        | { readonly kind: 'bool'; readonly value: boolean }
        | { readonly kind: 'string'; readonly value: string; readonly text: string }
        | ({ readonly kind: 'number' } & NumberLiteral)
        | { readonly kind: 'function'; readonly name: string }
        | { readonly kind: 'field'; readonly path: readonly string[] }
        | { readonly kind: 'variable'; readonly name: string; readonly path: readonly string[] }
        | { readonly kind: 'chain'; readonly base: Operand; readonly path: readonly string[] }
      ));

export interface Control extends At {
  readonly kind: 'if' | 'with' | 'range';
  readonly pipeline: Pipeline;
  readonly body: readonly Statement[];
  readonly otherwise?: { readonly offset: number; readonly body: readonly Statement[]; readonly chained: boolean };
}

export interface TemplateCall extends At {
  readonly kind: 'template';
  readonly name: string;
  readonly pipeline?: Pipeline;
}

export type Statement =
  | Control
  | TemplateCall
  | (At &
      (
        | { readonly kind: 'text'; readonly text: string }
        | { readonly kind: 'action'; readonly pipeline: Pipeline }
        | { readonly kind: 'break' | 'continue' }
      ));

/** A node that an error can be reported at. */
export type Site = Operand | Command | TemplateCall;

/** A node as Go prints it in an error. */
export function describe(node: Site): string {
  const nested = (operand: Operand) => (operand.kind === 'pipeline' ? `(${describe(operand)})` : describe(operand));
  switch (node.kind) {
    case 'dot':
      return '.';
    case 'nil':
      return 'nil';
    case 'bool':
      return String(node.value);
    case 'string':
    case 'number':
      return node.text;
    case 'function':
      return node.name;
    case 'field':
      return ['', ...node.path].join('.');
    case 'variable':
      return [node.name, ...node.path].join('.');
    case 'chain':
      return [nested(node.base), ...node.path].join('.');
    case 'command':
      return node.operands.map(nested).join(' ');
    case 'pipeline': {
      const declared = node.variables.length ? `${node.variables.join(', ')} ${node.assigns ? '=' : ':='} ` : '';
      return declared + node.commands.map(describe).join(' | ');
    }
    case 'template':
      return `{{template ${quote(node.name)}${node.pipeline ? ` ${describe(node.pipeline)}` : ''}}}`;
  }
}
