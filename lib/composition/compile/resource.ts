import { apply, negated, operand, quote, select } from '../../expr/go-template/syntax';
import { printDocument } from '../../expr/go-template/yaml';
import { freeRefs, mayWait } from '../../expr/inspect';
import { ABSENT, call, literal, type Node, object, type ObjectNode, type Ref } from '../../expr/node';
import { READY, RESOURCE_KEY } from '../annotations';
import { REMEMBERED, REVISION } from '../stored/annotations';
import { inputNames, isRemembered } from '../stored/input-names';
import { REVISION_LENGTH, REVISION_SUFFIX, revisionParts } from '../stored/revision';
import { isNamedAhead, labelOf, originOf, own, type ResourceEntry } from '../model';
import { withField } from '../patch';
import { homeOf, isSecretKind, sentSecret } from '../secrets';
import { type Context, print } from './context';
import { firstReason, ruleCode } from './rule';
import { printNeeds, type Unit } from './waiting';

/** Prints one resource: what it waits for, whether it is ready, and its document. */
export class ResourcePrinter {
  private readonly it: string;
  private readonly unit: Unit;
  private readonly manifest: ObjectNode;
  /** Everything that goes into the document. */
  private readonly trees: Node[];
  private readonly remembers: boolean;
  private readonly inputName: (input: Ref) => string;

  constructor(
    private readonly context: Context,
    private readonly entry: ResourceEntry,
  ) {
    const { kind, carrier, when } = entry;
    const body = isSecretKind(kind) ? sentSecret(entry) : entry.body;
    this.it = context.variable(entry);
    this.manifest = {
      kind: 'object',
      fields: new Map([
        ...object({ apiVersion: literal(kind.apiVersion), kind: literal(kind.kind) }).fields,
        ...body.fields,
      ]),
    };
    this.manifest = withField(
      withField(this.manifest, ['metadata', 'name'], own('name')),
      ['metadata', 'namespace'],
      entry.namespace,
    );
    this.trees = [entry.name, carrier ? carrier.wrap(this.manifest, own('name')) : this.manifest];
    this.remembers = [when ?? ABSENT, ...this.trees].some((tree) => freeRefs(tree).some(isRemembered));
    this.inputName = inputNames([when ?? ABSENT, ...this.trees]);
    this.unit = {
      variable: this.it,
      inputName: this.inputName,
      around: context.surroundings(entry.key, (one) => this.read(one)),
    };
  }

  print(): void {
    const { context, entry, it } = this;
    const { out } = context;
    out.heading(`${entry.key}: ${entry.kind.kind}`);
    this.printState();
    // Others may read the name of a resource that waits or is switched off.
    if (isNamedAhead(entry)) this.printName();
    const { when } = entry;
    if (!when) {
      this.printComposed();
      return;
    }

    const switchOff = () => out.effect(apply('set', it, '"off"', negated(print(this.unit.around, when, 'when'))));
    printNeeds(context, this.unit, when);
    if (mayWait(when)) out.block([`if not ${it}.missing`, switchOff]);
    else switchOff();
    out.block([`if ${it}.off`, () => out.effect(`set ${it} "observed" dict`)], ['else', () => this.printComposed()]);
  }

  private printState(): void {
    const { context, entry, it } = this;
    const key = context.key(entry.key, entry.loop);
    const observed = entry.replaceOnChange
      ? 'dict'
      : `${operand(apply('index', '$observed', key))}.resource | default dict`;
    const id = entry.replaceOnChange ? ['"id"', key] : [];
    const inputs = this.remembers ? ['"inputs"', 'dict'] : [];
    context.out.action(
      `${it} := ${apply('dict', '"key"', key, ...id, '"kind"', quote(entry.kind.kind), '"ready"', 'false', ...inputs, '"observed"', observed)}`,
    );
    if (!entry.replaceOnChange) return;
    // Its key ends in its revision, which is not known yet.
    context.out.block([
      'range $id, $seen := $observed',
      () =>
        context.out.block([
          `if hasPrefix (print ${it}.id "/") $id`,
          () => context.out.effect(`set (set ${it} "key" $id) "observed" $seen.resource`),
        ]),
    ]);
  }

  /** Crossplane keeps the name that a resource has, and so must whatever refers to it. */
  private printName(): void {
    const { entry, it } = this;
    const name = print(this.unit.around, entry.name, 'name');
    const current = select(`${it}.observed`, [...(entry.carrier?.writtenAt ?? []), 'metadata', 'name']);
    const isKept = (entry.carrier?.updates ?? true) && !entry.replaceOnChange;
    this.context.out.effect(apply('set', it, '"name"', isKept ? apply('or', current, name) : name));
  }

  private printComposed(): void {
    const { context, entry, it } = this;
    const { out } = context;
    printNeeds(context, this.unit, ...this.trees);
    for (const dependency of entry.dependsOn) {
      const other = context.variable(dependency);
      out.block([
        `if not (or ${it}.observed ${other}.ready ${other}.off)`,
        () => context.call('wait', it, quote(`${labelOf(dependency)} to be ready`)),
      ]);
    }
    const mayLackInput = mayWait(entry.when ?? ABSENT, ...this.trees);
    if (entry.dependsOn.length === 0 && !mayLackInput) this.printRendered();
    else {
      out.block(
        [`if not ${it}.missing`, () => this.printRendered()],
        ...(mayLackInput
          ? [[`else if ${it}.observed`, () => context.call('keep', `${it}.key`, `${it}.observed`)] as const]
          : []),
      );
    }
    context.call('report', it, '$problems');
  }

  private printRendered(): void {
    const { context, entry, it } = this;
    const { out } = context;
    if (!isNamedAhead(entry)) this.printName();
    this.printGenerated();
    out.effect(`set ${it} "revision" (${this.revisionInputs()} | toJson | sha256sum | trunc ${REVISION_LENGTH})`);
    if (entry.replaceOnChange) {
      const suffix = `(trunc ${REVISION_SUFFIX} ${it}.revision)`;
      out.effect(`set ${it} "name" (print ${it}.name "-" ${suffix})`);
      out.block([
        `if ne ${it}.key (print ${it}.id "/" ${suffix})`,
        () => out.effect(`set (set ${it} "key" (print ${it}.id "/" ${suffix})) "observed" dict`),
      ]);
    }
    if (entry.carrier)
      out.effect(
        apply(
          'set',
          it,
          '"place"',
          print(this.unit.around, call('format', literal(' on '), entry.carrier.target), 'place'),
        ),
      );
    out.effect(apply('set', it, '"why"', this.whyNotReady()));
    out.effect(`set ${it} "ready" (not ${this.remembers ? `(or ${it}.why ${it}.held)` : `${it}.why`})`);
    printDocument(this.unit.around, this.document());
  }

  private printGenerated(): void {
    const { context, entry, it } = this;
    const roots = new Set(freeRefs(this.manifest).flatMap(({ root }) => (root.kind === 'generated' ? [root] : [])));
    if (roots.size > 0) context.out.effect(`set ${it} "generated" dict`);
    for (const root of roots) {
      const { key, length } = homeOf(root, entry.where);
      const stored = select(`${it}.observed`, [...(entry.carrier?.writtenAt ?? []), 'data', key]);
      context.out.effect(
        `set ${it}.generated ${quote(key)} (or (${stored} | default "" | b64dec) (randAlphaNum ${length}))`,
      );
    }
  }

  /** A digest of what is fixed in the manifest, then each non-secret value that goes into it. */
  private revisionInputs(): string {
    const { digest, values } = revisionParts(this.entry, this.manifest);
    const inputs = this.remembers ? [`${this.it}.inputs`] : [];
    return apply('list', quote(digest), ...values.map((one) => this.read(one)), ...inputs);
  }

  private whyNotReady(): string {
    const { context, entry, it } = this;
    const { carrier, rule } = entry;
    const observed = `${it}.observed`;
    const current = (object: string) =>
      apply('include', context.use('current'), apply('list', object, `${it}.revision`));
    const reported = select(observed, carrier?.reportedAt ?? []);
    const reasons = carrier
      ? [
          current(observed),
          ...ruleCode(context, { checks: carrier.before }, observed, entry),
          ...(carrier.updates ? [current(reported)] : []),
          ...ruleCode(context, rule, reported, entry),
          ...ruleCode(context, { checks: carrier.after }, observed, entry),
        ]
      : [current(observed), ...ruleCode(context, rule, observed, entry)];
    return firstReason(reasons);
  }

  private document(): ObjectNode {
    const { carrier, key, loop, replaceOnChange } = this.entry;
    const annotate = (manifest: ObjectNode, annotations: Record<string, Node>) =>
      Object.entries(annotations).reduce(
        (base, [name, value]) => withField(base, ['metadata', 'annotations', name], value),
        manifest,
      );
    const stamp = { [REVISION]: own('revision') };
    const outer = carrier
      ? carrier.wrap(carrier.updates ? annotate(this.manifest, stamp) : this.manifest, own('name'))
      : this.manifest;
    return annotate(outer, {
      [RESOURCE_KEY]: loop || replaceOnChange ? own('key') : literal(key),
      [READY]: own('readyText'),
      ...stamp,
      ...(this.remembers && { [REMEMBERED]: own('inputsText') }),
    });
  }

  private read(one: Ref): string {
    const { context, entry, it } = this;
    if (one.root.kind === 'generated') return select(`${it}.generated`, [homeOf(one.root, entry.where).key]);
    if (isRemembered(one)) return apply('index', `${it}.inputs`, quote(this.inputName(one)));
    if (originOf(one.root)?.part !== 'own') return context.source(one);
    if (one.path[0] === 'id' && !entry.replaceOnChange) return `${it}.key`;
    if (one.path[0] === 'readyText') return `ternary "True" "False" ${it}.ready`;
    return one.path[0] === 'inputsText' ? `toJson ${it}.inputs` : select(it, one.path);
  }
}
