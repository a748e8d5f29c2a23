import { groupOf, type KubeObject } from '../../kubernetes/manifest';
import { InputError } from '../../manifests/input-error';
import { at, groupBy, listAt, textAt } from '../fields';
import { describePlaced } from '../trials/placed';
import { matches } from './pattern';
import type { Draft } from './result';
import type { Need } from './rights';

// A cloud's administrator applies these files by hand, so they are not manifests.

export interface TextFile {
  readonly name: string;
  readonly text: string;
}

/** The files of an allow-list that say what it allows. The first group is the list's name. */
export const ALLOW_LIST_FILE =
  /(?:^|[:/\\])administrator[/\\]([^/\\]+)[/\\](boundary|provider-policy|grant-condition-\d+)\.json$/;

interface AllowList {
  /** Patterns of AWS actions, or GCP roles. */
  readonly allowed: readonly string[];
  /** The ARNs that the provider's policy names, among which is the boundary's. */
  readonly arns: readonly string[];
  readonly file: string;
}

function actionsAllowedBy(policy: unknown): string[] {
  const statements = [at(policy, 'Statement')].flat().filter((statement) => at(statement, 'Effect') === 'Allow');
  return statements.flatMap((statement) => at(statement, 'Action')).filter((action) => typeof action === 'string');
}

function parsed({ name, text }: TextFile): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError(`${name} is not JSON. Synthesise it again.`);
  }
}

function listsIn(files: readonly TextFile[]): Map<string, AllowList> {
  const lists = groupBy(files, ({ name }) => ALLOW_LIST_FILE.exec(name)?.[1] ?? '');
  const entries = [...lists].map(([list, members]) => {
    const grants = members.filter(({ name }) => !name.endsWith('provider-policy.json'));
    const allowed = grants
      .map(parsed)
      .flatMap((one) => [
        ...actionsAllowedBy(one),
        ...(textAt(one, 'expression')?.match(/[\w./-]*roles\/[\w.]+/g) ?? []),
      ]);
    const arns = members.flatMap(({ text }) => text.match(/arn:[^"]+/g) ?? []);
    return [list, { allowed, arns, file: grants[0]?.name ?? list }] as const;
  });
  return new Map(entries);
}

/** What a resource asks of an allow-list. */
function askedOf(list: AllowList, { object, verbs }: Need): string[] {
  if (isGrant(object)) return [textAt(object, 'spec.forProvider.role') ?? ''];
  // A boundary limits what a role may do, and has no say in its deletion.
  const boundary = textAt(object, 'spec.forProvider.permissionsBoundary');
  if (boundary === undefined || !list.arns.includes(boundary) || !verbs.includes('create')) return [];
  return listAt(object, 'spec.forProvider.inlinePolicy').flatMap((inline) => {
    try {
      return actionsAllowedBy(JSON.parse(textAt(inline, 'policy') ?? ''));
    } catch {
      // AWS refuses such a policy, so it has no right to lose.
      return [];
    }
  });
}

function isGrant(object: KubeObject): boolean {
  return object.kind === 'ProjectIAMMember' && groupOf(object.apiVersion).startsWith('cloudplatform.gcp.');
}

/** How the cloud allow-lists change, and what they withdraw from a resource that still needs it. */
export function* allowListChanges(
  before: readonly TextFile[],
  after: readonly TextFile[],
  needs: readonly Need[],
): Generator<Draft> {
  const news = listsIn(after);
  for (const [name, old] of listsIn(before)) {
    const now = news.get(name);
    const about = { subject: `The allow-list ${name}`, origin: { file: (now ?? old).file } };
    const allows = (list: AllowList | undefined, what: string) =>
      list?.allowed.some((pattern) => matches(pattern.toLowerCase(), what.toLowerCase())) === true;
    const [was, is] = [old.allowed, now?.allowed ?? []];
    const fields = [
      ...was.filter((one) => !is.includes(one)).map((one) => ({ before: one, after: undefined })),
      ...is.filter((one) => !was.includes(one)).map((one) => ({ before: undefined, after: one })),
    ].map((field, index) => ({ path: `allows[${index}]`, ...field }));
    if (fields.length === 0) continue;
    yield {
      type: 'changed',
      impact: 'safe',
      at: [name],
      message: 'Its administrator must apply it.',
      fields,
      ...about,
    };

    for (const need of needs) {
      for (const what of askedOf(old, need).filter((one) => allows(old, one) && !allows(now, one))) {
        const effect = isGrant(need.object) ? 'can no longer be granted or revoked for' : 'stops working for';
        const message = `${what} ${effect} ${describePlaced(need)}. Keep it until nothing uses it, and withdraw it in a later change.`;
        yield { type: 'right-withdrawn', impact: 'breaking', at: [name, ...what.split(':')], message, ...about };
      }
    }
  }
}
