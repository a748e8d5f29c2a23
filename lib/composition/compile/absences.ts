// Absence never deletes. Whatever decides that a resource exists counts the observed fields that it finds absent, and
// the resource records the counts. One that would be deleted is kept if a count has risen since.
import { parsed } from '../../expr/functions/documents';
import { absenceOf, findNode, freeRefs, isParsed } from '../../expr/inspect';
import { ABSENT, argument, type Call, call, isCallOf, type Node, type Ref, type Root } from '../../expr/node';
import type { ExpressionLowering } from '../../expr/template/lowering';
import { apply, type Code, code, identity, isNil, isNotNil, select, variable } from '../../go-template/tree';
import { allEntries, type Entry, originOf, treesOf } from '../model';
import { branchesOf } from '../stored/needs';
import { valueName } from '../stored/value-names';
import type { Context } from './context';
import { COUNT_ABSENCE } from './templates/absences';

/** An object has these for as long as it exists, so to test one is to ask whether it does. */
const IDENTITY = ['metadata.name', 'metadata.namespace', 'metadata.uid'];

/** Which entries of a composition count absent fields, and the statements with which they do. */
export class Absences {
  private readonly counting = new Set<Entry>();
  private readonly exposed = new Map<Entry, boolean>();

  constructor(private readonly context: Context) {
    const add = (entry: Entry): void => {
      if (this.counting.has(entry) || !this.isExposed(entry)) return;
      this.counting.add(entry);
      sourcesOf(entry).forEach(add);
    };
    context.entries.filter(({ type }) => type === 'resource').forEach(add);
  }

  counts(entry: Entry): boolean {
    return this.counting.has(entry);
  }

  /** The map of an entry's counts. A collected list's are gathered over its loop's rounds. */
  of(entry: Entry): Code {
    if (entry.type === 'collect') return select(this.context.state(entry.loop), 'collectedAbsences');
    return select(this.context.state(entry), 'absences');
  }

  /** Takes over the counts of whatever an entry rests on. */
  inherit(entry: Entry): void {
    const sources = this.counts(entry) ? sourcesOf(entry).filter((source) => this.counts(source)) : [];
    if (sources.length > 0)
      this.context.out.effect(apply('merge', this.of(entry), ...sources.map((one) => this.of(one))));
  }

  /**
   * Counts the absent fields of trees whose inputs have arrived.
   *
   * @param place - Tells this evaluation from others of the same trees.
   */
  count(entry: Entry, lowering: ExpressionLowering, trees: readonly Node[], place?: Code): void {
    if (!this.counts(entry)) return;
    const { context } = this;
    const { out } = context;
    const countAs = (name: string, ...more: Code[]) => {
      const parts = !place
        ? [name, ...more]
        : more.length > 0
          ? [name, ...more, ' of ', place]
          : [`${name} of `, place];
      context.call(COUNT_ABSENCE, this.of(entry), parts.length === 1 ? name : apply('print', ...parts));
    };
    const countIf = (node: Node, isAbsent: Code) => out.if(isAbsent, () => countAs(valueName(node)));

    // A plain field is counted in any branch, so that an edit which takes another branch finds nothing newly absent.
    const countFields = (refs: readonly Ref[]) => {
      const tests = refs.filter(mayVanish).map((ref) => [ref, this.isAbsent(ref, lowering)] as const);
      for (const [ref, test] of new Map(tests.map((pair) => [identity(pair[1]), pair])).values()) countIf(ref, test);
    };
    const countWithin = (node: Node): void => {
      if (!hasComputedReads(node)) return;
      if (node.kind === 'each') {
        countWithin(node.list);
        lowering.range(node.list, node.item, () => {
          countFields(freeRefs(node.body).filter(({ root }) => root === node.item));
          countWithin(node.body);
        });
        return;
      }
      for (const [child, tests] of branchesOf(node)) {
        if (hasComputedReads(child)) out.if(lowering.lower(call('and', ...tests)), () => countWithin(child));
      }
      // A default hides that its field is absent, so the parser says where it gave one.
      if (mayDefault(node)) {
        out.range([], select(parsed(lowering, node), 'defaulted'), () => countAs(valueName(node), variable('.')));
      }
      if (!isComputedField(node)) return;
      // So does another layer of a merge.
      for (const value of inLayers(node, lowering)) countIf(node, isNil(value));
      // Where find() or first() gives nothing, the list has changed and no field has vanished.
      countIf(node, apply('and', isNotNil(lowering.lower(argument(node, 0))), isNil(lowering.lower(node))));
    };
    countFields(trees.flatMap((tree) => freeRefs(tree)));
    trees.forEach(countWithin);
  }

  /** A field of something that is switched off, or has not arrived, has not vanished. */
  private isAbsent(ref: Ref, lowering: ExpressionLowering): Code {
    const { context } = this;
    const origin = originOf(ref.root);
    if (ref.root.kind !== 'input' || !origin?.entry) return isNil(lowering.lower(ref));
    const state = context.state(origin.entry);
    const isThere =
      origin.part !== 'found'
        ? context.base(origin)
        : apply('and', select(state, 'known'), origin.entry.match.by === 'name' ? select(state, 'name') : code(true));
    return apply('and', isThere, isNil(context.source(ref)));
  }

  /** Whether a field that vanishes can change what an entry decides. */
  private isExposed(entry: Entry): boolean {
    const trees = decidingTrees(entry);
    const exposed =
      this.exposed.get(entry) ??
      (trees.some((tree) => freeRefs(tree).some(mayVanish) || hasComputedReads(tree)) ||
        sourcesOf(entry).some((source) => this.isExposed(source)));
    this.exposed.set(entry, exposed);
    return exposed;
  }
}

/** All of a resource that is replaced on change decides whether the present one stays. */
function decidingTrees(entry: Entry): Node[] {
  return entry.type === 'resource' && !entry.replaceOnChange ? [entry.when ?? ABSENT] : treesOf(entry);
}

function sourcesOf(entry: Entry): Entry[] {
  const read = decidingTrees(entry).flatMap((tree) => freeRefs(tree).filter(({ root }) => root.kind === 'input'));
  const sources = new Set([entry.loop, ...read.map(({ root }) => originOf(root)?.entry)]);
  return [...sources].filter(
    (source): source is NonNullable<typeof source> => source !== undefined && !allEntries([entry]).includes(source),
  );
}

function isObserved(root: Root): boolean {
  if (root.kind !== 'item') return root.kind === 'input';
  return typeof root.list === 'string' || restsOnObserved(root.list);
}

function restsOnObserved(node: Node): boolean {
  return freeRefs(node).some(({ root }) => isObserved(root));
}

function mayVanish(ref: Ref): boolean {
  const isIdentity = ref.root.kind === 'input' && IDENTITY.includes(ref.path.join('.'));
  return absenceOf(ref) !== 'never' && isObserved(ref.root) && !isIdentity;
}

function isComputedField(node: Node): node is Call {
  return node.kind === 'call' && node.fn === 'get' && restsOnObserved(argument(node, 0));
}

function mayDefault(node: Node): node is Call {
  if (!isCallOf(node, 'parseJson', 'parseYaml') || !restsOnObserved(node)) return false;
  return findNode(argument(node, 1), (rule) => rule.kind === 'object' && rule.fields.has('default')) !== undefined;
}

/**
 * A field of merged maps, as each observed map has it. It is false where the map lacks the field's parent, which is
 * counted itself. A shallow merge reads its maps whole, unless they are parsed.
 */
function inLayers(node: Node, lowering: ExpressionLowering): Code[] {
  if (isCallOf(node, 'merge', 'deepMerge')) {
    const layers = node.args.filter(
      (map) => restsOnObserved(map) && (node.fn === 'deepMerge' || findNode(map, isParsed)),
    );
    return layers.map((map) => lowering.once(map));
  }
  if (!isCallOf(node, 'get')) return [];
  return inLayers(argument(node, 0), lowering).map((map) =>
    lowering.declare(apply('and', apply('kindIs', 'map', map), apply('index', map, lowering.lower(argument(node, 1))))),
  );
}

/** Whether a tree reads a field that may vanish from a value that has to be worked out first. */
function hasComputedReads(node: Node): boolean {
  if (node.kind === 'each' && freeRefs(node.body).some((ref) => ref.root === node.item && mayVanish(ref))) return true;
  return isComputedField(node) || mayDefault(node) || branchesOf(node).some(([child]) => hasComputedReads(child));
}
