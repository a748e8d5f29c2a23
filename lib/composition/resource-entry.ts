import type { IConstruct } from 'constructs';
import type { Kind, KindName } from '../crossplane/kind';
import { Needs } from '../crossplane/needs';
import { isPlainObject, toNode } from '../expr/facade';
import { field, required, typed } from '../expr/field';
import { assertValid, describe, freeRefs, mayWait } from '../expr/inspect';
import { condition } from '../expr/logic';
import { ABSENT, literalText, type Node, type ObjectNode } from '../expr/node';
import type { Input, Operand } from '../expr/types';
import { nameRule } from '../kubernetes/kinds';
import { groupKind } from '../kubernetes/manifest';
import { type Readiness, type ReadinessRule, ruleFor } from '../readiness/readiness';
import { checkBody } from './manifest-rules';
import { type Carrier, own, type ResourceEntry } from './model';
import { defaultName, firstStem, givenName } from './stored/names';
import { withField } from './patch';
import type { Placement } from './placement';
import { claimGenerated, refuseSecret } from './secrets';
import { REVISION_SUFFIX } from './stored/revision';
import { storedKey } from './stored/value-names';

export interface ResourceDraft {
  readonly key: string;
  /** Goes into the default name. */
  readonly stem: string;
  readonly kind: Kind;
  readonly body: unknown;
  readonly when?: Operand<boolean>;
  readonly readiness?: Readiness<never>;
  readonly replaceOnChange?: boolean;
  readonly finishFirst?: boolean;
  readonly previousKeys?: readonly Operand<string>[];
  readonly adopt?: Input<string | undefined>;
  readonly unpin?: readonly string[];
  readonly carrier?: (namespace: Node, rule: ReadinessRule) => Carrier;
}

/** Checks what an author wrote, fills in its name and namespace, and records it. */
export function addResource(scope: IConstruct, placement: Placement, draft: ResourceDraft): ResourceEntry {
  const where = scope.node.path;
  const { key, kind } = draft;
  const written = bodyNode(draft.body, where);
  const metadata = field(written, 'metadata');
  const replaceOnChange = draft.replaceOnChange ?? ['Job.batch', 'Pod'].includes(groupKind(kind));

  const limits = nameRule(kind);
  const maxLength = limits.maxLength - (replaceOnChange ? REVISION_SUFFIX + 1 : 0);
  const given = field(metadata, 'name');
  const nameFrom = (stem: string) =>
    given.kind === 'absent'
      ? defaultName(placement.xr, placement.xrd, stem, placement.loop ? own('id') : toNode(stem), maxLength)
      : givenName(given, { ...limits, maxLength });
  const name = nameFrom(draft.stem);
  const previousKeys = (draft.previousKeys ?? []).map((one) => previousKey(one, replaceOnChange, where));
  const firstName = nameFrom(firstStem(draft.stem, key, storedKey({ key, previousKeys })));
  const namespace = namespaceOf(field(metadata, 'namespace'), kind, draft.carrier !== undefined, placement, where);
  const rule = ruleFor(kind, draft.readiness, where)._rule;
  const carrier = draft.carrier?.(namespace, rule);

  const body = withField(withField(written, ['metadata', 'name'], ABSENT), ['metadata', 'namespace'], ABSENT);
  const when = draft.when === undefined || draft.when === true ? undefined : condition(draft.when);
  if (rule.cel !== undefined && !carrier) {
    throw new Error(
      `${where}: raw CEL is evaluated by provider-kubernetes, so it works only for a RemoteObject. ` +
        'Use Readiness.rule().',
    );
  }

  const adopt = draft.adopt === undefined ? undefined : toNode(draft.adopt);
  if (draft.finishFirst) checkFinishes(kind, body, replaceOnChange, where);
  if (adopt && replaceOnChange)
    throw new Error(`${where}: a resource that is replaced on change cannot adopt. Remove adopt or replaceOnChange.`);

  const identity = [name, namespace, carrier?.target ?? ABSENT];
  for (const part of [...identity, ...previousKeys, adopt ?? ABSENT, when ?? ABSENT]) {
    assertValid(part, where);
    refuseSecret(part, where, 'part of a name or a condition');
  }
  checkBody(kind, body, where);
  // Crossplane ignores a new name, and a new remote name leaves the old object behind.
  if (!replaceOnChange && (carrier?.updates ?? true)) freezeFields(identity, placement);

  const entry: ResourceEntry = {
    type: 'resource',
    owner: scope,
    where,
    loop: placement.loop,
    key,
    stem: draft.stem,
    kind,
    name,
    namespace,
    body,
    when,
    dependsOn: [],
    updateAfter: [],
    finishFirst: draft.finishFirst ?? false,
    previousKeys,
    firstName,
    adopt,
    unpin: draft.unpin ?? [],
    keptAsCreated: [],
    rule,
    replaceOnChange,
    carrier,
  };
  placement.add(entry);
  claimGenerated(entry);
  Needs.of(scope).compose(scope, carrier?.kind ?? kind);
  return entry;
}

function previousKey(given: Operand<string>, replaceOnChange: boolean, where: string): Node {
  const key = typed(toNode(given), 'a previous key', 'string');
  if (literalText(key) === '')
    throw new Error(`${where}: one of previousKeys is empty. Give the key that the resource had.`);
  if (key.kind === 'literal' || key.kind === 'invalid') return key;
  if (mayWait(key)) {
    throw new Error(
      `${where}: the previous key ${describe(key)} reads an observed or looked-up value, which can be late. ` +
        "Make it from the XR and the loop's item.",
    );
  }
  if (replaceOnChange) {
    throw new Error(
      `${where}: a resource that is replaced on change cannot have a computed previous key, because its key ` +
        'changes with its manifest. Remove that from previousKeys.',
    );
  }
  return key;
}

function checkFinishes(kind: Kind, body: ObjectNode, replaceOnChange: boolean, where: string): void {
  if (groupKind(kind) !== 'Job.batch' || !replaceOnChange) {
    throw new Error(`${where}: finishFirst is for a Job that is replaced on change. Remove it.`);
  }
  if (field(field(body, 'spec'), 'activeDeadlineSeconds').kind === 'absent') {
    throw new Error(
      `${where}: a Job whose image cannot be pulled never finishes, and with finishFirst it would block its own fix. ` +
        'Set spec.activeDeadlineSeconds.',
    );
  }
}

function bodyNode(body: unknown, where: string): ObjectNode {
  if (!isPlainObject(body) || !(body.metadata === undefined || isPlainObject(body.metadata))) {
    throw new Error(`${where}: a manifest and its metadata must be plain objects. Their fields may be expressions.`);
  }
  const { apiVersion, kind, metadata, ...rest } = body;
  return toNode({ metadata: { name: undefined, namespace: undefined, ...metadata }, ...rest }) as ObjectNode;
}

function namespaceOf(given: Node, kind: KindName, isRemote: boolean, { xr, xrd }: Placement, where: string): Node {
  const refuse = (text: string) => new Error(`${where}: ${text}`);
  const confined = xrd.scope === 'Namespaced' && !isRemote;
  const fix = "Use a RemoteObject, or an Xrd with scope: 'Cluster'.";
  if (kind.scope === 'Cluster') {
    if (given.kind !== 'absent') throw refuse(`a ${kind.kind} has no namespace. Remove metadata.namespace.`);
    if (confined) throw refuse(`a namespaced XR cannot compose a ${kind.kind}, which is cluster-scoped. ${fix}`);
    return ABSENT;
  }
  if (confined) {
    if (given.kind === 'absent' || isOwnNamespace(given)) return ABSENT;
    throw refuse(
      `Crossplane would put this in the XR's namespace, not in ${describe(given)}. Remove metadata.namespace. ${fix}`,
    );
  }
  if (given.kind !== 'absent') return required(given, 'a namespace');
  if (xrd.scope === 'Namespaced') return field(field(xr, 'metadata'), 'namespace');
  throw refuse(`a cluster-scoped XR has no namespace to give this ${kind.kind}. Set metadata.namespace.`);
}

export function freezeFields(trees: readonly Node[], { xrd }: Placement): void {
  for (const { root, path } of trees.flatMap((tree) => freeRefs(tree))) {
    if (root.kind === 'xr' && path[0] === 'spec') xrd._makeImmutable(path.slice(1));
  }
}

export function isOwnNamespace(node: Node): boolean {
  return node.kind === 'ref' && node.root.kind === 'xr' && node.path.join() === 'metadata,namespace';
}
