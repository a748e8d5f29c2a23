import type { NamedTemplate } from '../../expr/functions/description';
import { describe } from '../../expr/inspect';
import type { Ref } from '../../expr/node';
import { ExpressionLowering } from '../../expr/template/lowering';
import { printTemplate } from '../../go-template/print';
import { simplify } from '../../go-template/simplify';
import {
  apply,
  type Argument,
  type Code,
  code,
  select,
  type TemplateCall,
  type Variable,
  variable,
  variableFor,
} from '../../go-template/tree';
import { Writer } from '../../go-template/writer';
import { allEntries, type Entry, labelOf, type LoopEntry, type Model, type Origin, originOf } from '../model';

// Variables that mean the same everywhere in a template.
export const XR = variable('$xr');
/** What was observed and fetched, and the problems so far. */
export const PASS = variable('$pass');
/** The state of something that has no variable of its own, such as a status field. */
export const UNIT = variable('$unit');
/** In a named template, what it is about: a resource's state, or the object that a rule judges. */
export const IT = variable('$it');
/** An object that a search has found. */
export const OBJECT = variable('$object');
export const WHY = variable('$why');

/** The parts of the XR that are read most, and have variables of their own. */
export const SHORTHANDS = [
  { name: variable('$spec'), path: ['spec'] },
  { name: variable('$xrName'), path: ['metadata', 'name'] },
  { name: variable('$xrNamespace'), path: ['metadata', 'namespace'] },
];

/** The state of one compilation: the statements so far, the variables in them, and the named templates that they need. */
export class Context {
  readonly out = new Writer();
  readonly entries: readonly Entry[];
  /** The text of each named template. */
  readonly definitions = new Map<string, string>();
  private readonly variables = new Map<Entry, Variable>();
  private readonly taken = new Set(
    [XR, PASS, UNIT, IT, OBJECT, WHY, ...SHORTHANDS.map(({ name }) => name)].map(({ name }) => name),
  );

  constructor(readonly model: Model) {
    this.entries = allEntries(model.entries);
    // Resources choose first, so that a new loop or look-up renames none of theirs.
    for (const type of ['resource', 'lookUp', 'loop']) {
      for (const entry of this.entries) if (entry.type === type) this.name(entry);
    }
  }

  /** The variable that holds an entry's state. */
  state(entry: Entry): Variable {
    return this.variables.get(entry) ?? UNIT;
  }

  /** The variables of a loop's round. The key starts with those of the loops around it. */
  round(loop: LoopEntry): { key: Variable; item: Variable } {
    const { name } = this.state(loop);
    return { key: variable(`${name}Key`), item: variable(`${name}Item`) };
  }

  /** An entry's key, which inside loops ends in theirs. */
  key(label: string, loop: LoopEntry | undefined): Code {
    return loop ? apply('print', `${label}/`, this.round(loop).key) : code(label);
  }

  /** Runs a named template on one value, or on a list of several. */
  call(template: NamedTemplate, ...args: Argument[]): void {
    this.out.add(this.callOf(template, ...args));
  }

  callOf(template: NamedTemplate, ...args: Argument[]): TemplateCall {
    const argument = args.length === 1 ? code(args[0] ?? null) : apply('list', ...args);
    return { kind: 'template', name: this.define(template), argument };
  }

  /** The text that a named template gives. */
  include(template: NamedTemplate, ...args: Argument[]): Code {
    return apply('include', this.define(template), apply('list', ...args));
  }

  /** Defines a template, unless there is one with the same text. Returns the name to call. */
  define({ name, text, uses = [] }: NamedTemplate): string {
    for (const used of uses) this.define(used);
    const same = [...this.definitions].find(([, defined]) => defined === text);
    if (same) return same[0];
    if (this.definitions.has(name)) return this.define({ name: `${name}+`, text });
    this.definitions.set(name, text);
    return name;
  }

  /** A named template of the statements that `write` adds. */
  template(name: string, write: () => void): NamedTemplate {
    return { name, text: printTemplate(simplify(this.out.capture(write))) };
  }

  isTaken(name: string): boolean {
    return this.taken.has(name);
  }

  /** @param label - Names what is being rendered, in errors at run time. */
  lowering(label: string, read = (ref: Ref) => this.source(ref)): ExpressionLowering {
    const isTaken = (name: string) => this.isTaken(name);
    return new ExpressionLowering({ out: this.out, label, read, isTaken, define: (one) => this.define(one) }, 'value');
  }

  /** The code that reads a field where it lives. */
  source(ref: Ref): Code {
    const { root, path } = ref;
    if (root === this.model.xr) {
      // Crossplane keeps its own records in spec.crossplane.
      return path.join() === 'spec' ? apply('omit', select(XR, 'spec'), 'crossplane') : select(XR, ...path);
    }
    const origin = originOf(root);
    if (!origin?.entry) throw new Error(`${describe(ref)} has no source`);
    return select(this.base(origin), ...path);
  }

  /** Whether a field's source has arrived, or is switched off. Until then, a missing field is late and not absent. */
  hasArrived({ root }: Ref): Code {
    const origin = originOf(root);
    if (origin?.part === 'collected') return code(false);
    if (!origin?.entry) return code(true);
    const state = this.state(origin.entry);
    if (origin.part === 'found') return select(state, 'known');
    const canBeOff = origin.entry.type === 'resource' && origin.entry.when;
    return canBeOff ? apply('or', select(state, 'off'), this.base(origin)) : this.base(origin);
  }

  /** The code that reads what a root stands for. */
  base(origin: Exclude<Origin, { part: 'own' | 'generated' }>): Code {
    const state = this.state(origin.part === 'collected' ? origin.entry.loop : origin.entry);
    switch (origin.part) {
      case 'observed':
        return select(state, 'observed', ...(origin.entry.carrier?.reportedAt ?? []));
      case 'written':
        return select(state, 'observed', ...(origin.entry.carrier?.writtenAt ?? []));
      case 'lastSeen': {
        const { key, loop, carrier } = origin.entry;
        const seen = apply('index', select(PASS, 'observed'), this.key(key, loop));
        return select(seen, 'resource', ...(carrier?.reportedAt ?? []));
      }
      case 'carrier':
        return select(state, 'observed');
      case 'details':
        return select(apply('index', select(PASS, 'observed'), select(state, 'key')), 'connectionDetails');
      case 'collected':
        return select(state, 'collected', origin.entry.key);
      case 'item':
        return this.round(origin.entry).item;
      case 'index':
        return apply('index', select(state, 'indexes'), this.round(origin.entry).key);
      case 'found':
      case 'name':
      case 'ready':
        return select(state, origin.part);
    }
  }

  private name(entry: Entry): void {
    const suffixes = entry.type === 'loop' ? ['', 'Item', 'Key'] : [''];
    const listName = entry.type === 'loop' && entry.list.kind === 'ref' ? entry.list.path.at(-1) : undefined;
    const label =
      entry.type === 'resource' ? entry.stem : (listName ?? labelOf(entry) + (entry.type === 'loop' ? '-loop' : ''));
    const chosen = variableFor(label, (name) => suffixes.some((suffix) => this.taken.has(name + suffix)));
    for (const suffix of suffixes) this.taken.add(chosen.name + suffix);
    this.variables.set(entry, chosen);
  }
}
