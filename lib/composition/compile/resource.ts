import { freeRefs, mayWait } from '../../expr/inspect';
import { ABSENT, call, literal, type Node, object, type ObjectNode, type Ref } from '../../expr/node';
import { writeDocument } from '../../expr/template/yaml';
import { apply, type Argument, type Code, code, dict, negated, select, type Variable } from '../../go-template/tree';
import { field } from '../../expr/field';
import { segments } from '../../kubernetes/field-path';
import { groupKind } from '../../kubernetes/manifest';
import { withCreatedValue, withoutPinned } from '../own-fields';
import { allEntries, dependenciesOf, isNamedAhead, originOf, own, type ResourceEntry } from '../model';
import { withField } from '../patch';
import { homeOf, isSecretKind, sentSecret } from '../secrets';
import { REVISION } from '../stored/annotations';
import { OWN_STATE, resourceHeading } from '../stored/headings';
import { inputNames, isRemembered } from '../stored/input-names';
import { revisionParts } from '../stored/revision';
import type { Absences } from './absences';
import { type Context, PASS } from './context';
import { hasUpdateGates, withAdoption, writeCreationGates, writeUpdateGates } from './gates';
import { contestedIdentity } from './ownership';
import { previousKeyNames, roundMark, writePreviousKey } from './previous-keys';
import { judging, observing } from './resource-state';
import { defineRule } from './rule';
import { HOLD } from './templates/absences';
import { CLAIM, KEEP_REVISIONS, MARKS, MORE_MARKS, OBSERVE_REPLACEABLE, REPLACE } from './templates/resource';
import { ADOPT } from './templates/updates';
import { REPORT } from './templates/waiting';
import { keepWithTrigger, unlessRenewed, withTrigger, writeTrigger, writeTriggerVerdict } from './triggers';
import { isWaiting, type Unit, writeNeeds } from './waiting';

/** Writes one resource: what it waits for, whether it is ready, and its document. */
export class ResourceWriter {
  private readonly state: Variable;
  private readonly unit: Required<Unit>;
  private readonly manifest: ObjectNode;
  /** Everything that goes into the document. */
  private readonly trees: Node[];
  private readonly remembers: boolean;

  constructor(
    private readonly context: Context,
    private readonly absences: Absences,
    private readonly entry: ResourceEntry,
  ) {
    const { carrier, when = ABSENT } = entry;
    this.state = context.state(entry);
    this.manifest = manifestOf(entry);
    this.trees = [
      entry.name,
      carrier ? carrier.wrap(this.manifest, own('name')) : this.manifest,
      entry.adopt ?? ABSENT,
    ];
    this.remembers = [when, ...this.trees].some((tree) => freeRefs(tree).some(isRemembered));
    this.unit = {
      state: this.state,
      inputName: inputNames([when, ...this.trees]),
      lowering: context.lowering(entry.key, (one) => this.read(one)),
    };
  }

  write(): void {
    const { context, entry, state } = this;
    const { out } = context;
    const after = awaitedKeys(entry, [entry.when ?? ABSENT, ...this.trees]);
    const heading = { key: entry.key, kind: entry.kind.kind, after, was: previousKeyNames(entry) };
    out.add({ kind: 'heading', text: resourceHeading(heading) });
    this.writeState();
    const { when } = entry;
    const switchOff = () => out.set(apply('set', state, 'off', true), 'observed', dict());
    if (!when) this.writeComposed();
    else if (!mayWait(when) && !this.absences.counts(entry)) {
      out.if(this.lower(when, 'when'), () => this.writeComposed(), switchOff);
    } else {
      writeNeeds(context, this.unit, when);
      this.unlessWaiting(() => {
        this.absences.count(entry, this.unit.lowering.within('when'), [when]);
        out.if(negated(this.lower(when, 'when')), () => {
          if (this.absences.counts(entry)) context.call(HOLD, state);
          this.unlessWaiting(switchOff);
        });
      });
      out.if(negated(select(state, 'off')), () => this.writeComposed());
    }
  }

  private writeState(): void {
    const { context, entry, state } = this;
    const { carrier } = entry;
    const fields = {
      pass: PASS,
      key: context.key(entry.key, entry.loop),
      kind: entry.kind.kind,
      rule: defineRule(context, entry.rule, entry),
      // Others may read the name of a resource that waits or is switched off.
      name: isNamedAhead(entry) && !this.isNamedByKey ? this.lower(entry.name, 'name') : undefined,
      target: carrier && this.hasPlainTarget ? this.lower(carrier.target, 'target') : undefined,
      round: roundMark(context, entry),
      neverUpdated: carrier?.updates === false || undefined,
      inputs: this.remembers ? dict() : undefined,
      absences: this.absences.counts(entry) ? dict() : undefined,
    };
    context.out.declare(state, dict(fields));
    writePreviousKey(context, entry, this.unit.lowering);
    context.call(entry.replaceOnChange ? OBSERVE_REPLACEABLE : observing(context, carrier), state);
    if (isNamedAhead(entry) && this.isNamedByKey) this.writeName();
    this.absences.inherit(entry);
  }

  /** Whether the name is made from the resource's own state, and so cannot be a part of its declaration. */
  private get isNamedByKey(): boolean {
    return freeRefs(this.entry.name).some(({ root }) => originOf(root)?.part === 'own');
  }

  private get hasPlainTarget(): boolean {
    const target = this.entry.carrier?.target ?? ABSENT;
    return !mayWait(target) && this.unit.lowering.isTotal(target);
  }

  private writeName(): void {
    const { entry, state } = this;
    const name = this.lower(entry.name, 'name');
    this.context.out.set(state, 'name', entry.replaceOnChange ? name : apply('or', select(state, 'name'), name));
  }

  private writeComposed(): void {
    const { context, entry, state } = this;
    const { out } = context;
    const observed = select(state, 'observed');
    writeTrigger(context, entry);
    writeNeeds(context, this.unit, ...this.trees);
    writeCreationGates(context, entry);
    const { adopt } = entry;
    if (adopt) this.unlessWaiting(() => context.call(ADOPT, state, this.lower(adopt, 'adopt')));
    if (hasUpdateGates(entry)) this.unlessWaiting(() => writeUpdateGates(context, entry, this.revision()));

    const isGated = adopt !== undefined || hasUpdateGates(entry);
    const mayBeHeld = isGated || mayWait(entry.when ?? ABSENT, ...this.trees) || this.absences.counts(entry);
    const isRendered = mayBeHeld || entry.dependsOn.length > 0 ? negated(isWaiting(state)) : code(true);
    if (entry.replaceOnChange) out.if(isRendered, () => this.writeReplacement());
    const keep = () => {
      if (isNamedAhead(entry)) this.writeClaim(false);
      keepWithTrigger(context, entry);
      for (const source of replaceableSources(entry, this.trees)) context.call(KEEP_REVISIONS, context.state(source));
      // It may be of an earlier manifest, so no one may take its results for this one's.
      if (entry.replaceOnChange) out.set(state, 'observed', dict());
    };
    out.if(
      isRendered,
      () => this.writeRendered(),
      () => out.if(mayBeHeld ? observed : code(false), keep),
    );
    context.call(REPORT, state);
  }

  private writeReplacement(): void {
    this.writeName();
    this.absences.count(this.entry, this.unit.lowering.within('input'), this.trees);
    this.context.call(REPLACE, this.state, ...this.revision());
    if (this.entry.previousKeys.length === 0) return;
    // Its name may be from a previous key.
    const name = select(this.state, 'observed', ...(this.entry.carrier?.writtenAt ?? []), 'metadata', 'name');
    this.context.out.if(name, () => this.context.out.set(this.state, 'name', name));
  }

  private writeRendered(): void {
    const { context, entry, state } = this;
    const { carrier, replaceOnChange } = entry;
    if (!isNamedAhead(entry) && !replaceOnChange) this.writeName();
    if (carrier && !this.hasPlainTarget) context.out.set(state, 'target', this.lower(carrier.target, 'target'));
    this.writeClaim(true);
    this.writeGenerated();
    const parts = replaceOnChange ? [apply('list', state)] : [state, ...this.revision()];
    context.call(judging(context, carrier), ...parts);
    writeTriggerVerdict(context, entry);
    this.writeDocument();
  }

  private writeClaim(hasInputs: boolean): void {
    const parts = contestedIdentity(this.context, this.entry);
    if (!parts || (!hasInputs && mayWait(...parts))) return;
    this.context.call(CLAIM, this.state, ...parts.map((part) => this.lower(part, 'identity')));
  }

  private writeGenerated(): void {
    const { context, entry, state } = this;
    const roots = new Set(freeRefs(this.manifest).flatMap(({ root }) => (root.kind === 'generated' ? [root] : [])));
    const values = [...roots].flatMap((root) => {
      const { key, length } = homeOf(root, entry.where);
      const stored = select(state, 'observed', ...(entry.carrier?.writtenAt ?? []), 'data', key);
      const kept = unlessRenewed(context, entry, apply('b64dec', apply('default', '', stored)));
      const random = apply('randAlphaNum', length);
      // Azure refuses a password with no digit, and one in 280 has none.
      const withDigit = apply('regexFind', '.*[0-9].*', random);
      return [key, apply('or', kept, withDigit, withDigit, random)];
    });
    if (values.length > 0) context.out.set(state, 'generated', apply('dict', ...values));
  }

  private revision(): Argument[] {
    const { digest, values } = revisionParts(this.entry, this.manifest);
    const more = [...(this.remembers ? ['inputs'] : []), ...(this.entry.adopt ? ['adopted', 'adopting'] : [])];
    return [digest, ...values.map((one) => this.read(one)), ...more.map((name) => select(this.state, name))];
  }

  private writeDocument(): void {
    const { context, entry } = this;
    const { carrier } = entry;
    const manifest = entry.keptAsCreated.reduce(
      (tree, path) => withCreatedValue(tree, segments(path), carrier?.writtenAt ?? []),
      withTrigger(entry, entry.adopt ? withAdoption(this.manifest) : this.manifest),
    );
    const stamped = withField(manifest, ['metadata', 'annotations', REVISION], own('revision'));
    const wrapped = carrier ? carrier.wrap(carrier.updates ? stamped : manifest, own('name')) : manifest;
    const outer = carrier?.tune?.(wrapped, manifest) ?? wrapped;
    const given = field(field(outer, 'metadata'), 'annotations');
    const isFixed = given.kind === 'absent' || given.kind === 'object';
    // A copy, since the same map may stand elsewhere in the manifest.
    const fixed: Node = { kind: 'object', fields: given.kind === 'object' ? given.fields : new Map() };
    const document = withField(
      outer,
      ['metadata', 'annotations'],
      isFixed ? fixed : call('merge', given, own('marks')),
    );
    if (freeRefs(manifest).some(({ root, path }) => originOf(root)?.part === 'own' && path[0] === OWN_STATE)) {
      context.out.set(this.state, OWN_STATE, select(this.state, 'observed'));
    }
    writeDocument(this.unit.lowering, document, new Map([[fixed, context.callOf(this.marks, this.state)]]));
  }

  private get marks() {
    return this.absences.counts(this.entry) || roundMark(this.context, this.entry) ? MORE_MARKS : MARKS;
  }

  private unlessWaiting(body: () => void): void {
    this.context.out.if(negated(isWaiting(this.state)), body);
  }

  private lower(node: Node, hint: string): Code {
    return this.unit.lowering.within(hint).lower(node);
  }

  private read(one: Ref): Code {
    const { context, entry, state } = this;
    if (one.root.kind === 'generated') return select(state, 'generated', homeOf(one.root, entry.where).key);
    if (isRemembered(one)) return apply('index', select(state, 'inputs'), this.unit.inputName(one));
    if (originOf(one.root)?.part !== 'own') return context.source(one);
    if (one.path[0] === 'marks') return apply('fromYaml', apply('include', context.define(this.marks), state));
    return select(state, ...(one.path[0] === 'id' && !entry.replaceOnChange ? ['key'] : one.path));
  }
}

/** The revision is made from this, so the order of its fields is a part of the stored format. */
function manifestOf(entry: ResourceEntry): ObjectNode {
  const { apiVersion, kind } = entry.kind;
  const body = isSecretKind(entry.kind) ? sentSecret(entry) : withoutPinned(entry.body, entry.unpin);
  const type = object({ apiVersion: literal(apiVersion), kind: literal(kind) });
  const whole: ObjectNode = { kind: 'object', fields: new Map([...type.fields, ...body.fields]) };
  return withField(withField(whole, ['metadata', 'name'], own('name')), ['metadata', 'namespace'], entry.namespace);
}

function awaitedKeys(entry: ResourceEntry, trees: readonly Node[]): string[] {
  const inputs = trees.flatMap((tree) => freeRefs(tree)).filter(({ root }) => root.kind === 'input');
  const sources = allEntries([...dependenciesOf(entry), ...inputs.flatMap(({ root }) => originOf(root)?.entry ?? [])]);
  return [...new Set(sources.flatMap((one) => (one.type === 'resource' && one !== entry ? [one.key] : [])))].sort();
}

/** What a resource reads that is replaced on change, such as a ConfigMap. Nothing goes on using a Job or a Pod. */
function replaceableSources(entry: ResourceEntry, trees: readonly Node[]): Set<ResourceEntry> {
  const read = trees.flatMap((tree) => freeRefs(tree)).map(({ root }) => originOf(root)?.entry);
  const sources = read.filter((one): one is ResourceEntry => one?.type === 'resource' && one !== entry);
  return new Set(sources.filter((one) => one.replaceOnChange && !['Job.batch', 'Pod'].includes(groupKind(one.kind))));
}
