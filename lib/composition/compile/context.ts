import { Printer, type Surroundings } from '../../expr/go-template/printer';
import { apply, quote, select, variableFor } from '../../expr/go-template/syntax';
import { Writer } from '../../expr/go-template/writer';
import { describe } from '../../expr/inspect';
import type { Node, Ref } from '../../expr/node';
import { type Entry, labelOf, type LoopEntry, type Model, type Origin, originOf } from '../model';
import { CALLS, LIBRARY, type LibraryName } from './library';

/** Variables that mean the same everywhere in a template. */
const FIXED = ['$xr', '$observed', '$fetched', '$problems', '$object', '$unit', '$found', '$id', '$seen', '$messages'];

/** The state of one compilation: the text so far, the variables in it, and the named templates that it needs. */
export class Context {
  readonly out = new Writer();
  readonly definitions = new Map<string, string>();
  private readonly variables = new Map<Entry, string>();
  private readonly taken = new Set(FIXED);

  constructor(readonly model: Model) {}

  /** Names the variable that holds an entry's state. A loop also gets `...Item` and `...Key`. */
  declare(entry: Entry): void {
    if (entry.type === 'assertion' || entry.type === 'collect') return;
    const suffixes = entry.type === 'loop' ? ['', 'Item', 'Key'] : [''];
    const label = entry.type === 'loop' ? `${labelOf(entry)}-loop` : entry.key;
    const variable = variableFor(label, (one) => suffixes.some((suffix) => this.taken.has(one + suffix)));
    for (const suffix of suffixes) this.taken.add(variable + suffix);
    this.variables.set(entry, variable);
  }

  variable(entry: Entry): string {
    return this.variables.get(entry) ?? '$unit';
  }

  /** The code for an entry's key, which inside loops ends in theirs. */
  key(label: string, loop: LoopEntry | undefined): string {
    return loop ? apply('print', quote(`${label}/`), `${this.variable(loop)}Key`) : quote(label);
  }

  /** Calls one of the shared templates. */
  call(name: LibraryName, ...args: string[]): void {
    this.out.action(`template ${this.use(name)} ${apply('list', ...args)}`);
  }

  use(name: LibraryName): string {
    this.definitions.set(name, LIBRARY[name]);
    const next = CALLS[name];
    if (next) this.use(next);
    return quote(name);
  }

  /** Defines a template, unless there is one with the same text. Returns the name to call. */
  share(name: string, text: string): string {
    const same = [...this.definitions].find(([, defined]) => defined === text);
    if (same) return same[0];
    if (this.definitions.has(name)) return this.share(`${name}+`, text);
    this.definitions.set(name, text);
    return name;
  }

  surroundings(label: string, read: (ref: Ref) => string, out = this.out): Surroundings {
    return {
      out,
      label,
      read,
      isTaken: (variable) => this.taken.has(variable),
      define: (name, text) => this.definitions.set(name, text),
    };
  }

  /** The code that reads a field where it lives. */
  source({ root, path }: Ref): string {
    if (root === this.model.xr) {
      // Crossplane keeps its own records in spec.crossplane.
      return path.join() === 'spec' ? 'omit $xr.spec "crossplane"' : select('$xr', path);
    }
    const origin = originOf(root);
    if (!origin?.entry) throw new Error(`${describe({ kind: 'ref', root, path, absence: 'never' })} has no source`);
    return select(this.base(origin), path);
  }

  /** The code that says whether a field's absence can be believed. */
  known({ root }: Ref): string {
    const origin = originOf(root);
    if (origin?.part === 'collected') return 'false';
    if (!origin?.entry) return 'true';
    const variable = this.variable(origin.entry);
    if (origin.part === 'found') return `${variable}.known`;
    const exists = apply('not', apply('empty', this.base(origin)));
    return origin.entry.type === 'resource' && origin.entry.when ? apply('or', `${variable}.off`, exists) : exists;
  }

  private base(origin: Exclude<Origin, { part: 'own' | 'generated' }>): string {
    const variable = this.variable(origin.part === 'collected' ? origin.entry.loop : origin.entry);
    switch (origin.part) {
      case 'observed':
        return select(`${variable}.observed`, origin.entry.carrier?.reportedAt ?? []);
      case 'written':
        return select(`${variable}.observed`, origin.entry.carrier?.writtenAt ?? []);
      case 'carrier':
        return `${variable}.observed`;
      case 'details':
        return `(index $observed ${variable}.key).connectionDetails`;
      case 'collected':
        return select(`${variable}.collected`, [origin.entry.key]);
      case 'item':
        return `${variable}Item`;
      default:
        return `${variable}.${origin.part}`;
    }
  }
}

/** Prints one tree, with variables named after `hint`. */
export function print(around: Surroundings, node: Node, hint = 'value'): string {
  return new Printer(around, hint).print(node);
}
