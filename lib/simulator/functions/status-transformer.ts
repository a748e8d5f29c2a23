import { parseTemplate, TemplateError } from '../../go-template/engine';
import { findCondition } from '../../kubernetes/conditions';
import { groupOf, type KubeObject } from '../../kubernetes/manifest';
import { isMapping } from '../../kubernetes/values';
import { compilePattern } from '../../schema/re2';
import type { CompositionFunction, FunctionCondition, FunctionResult, RunFunctionRequest } from './protocol';
import { conditionOf, type CreateEvent, eventOf, isOvertaken, type SetCondition } from './reports';
import { Fatal, inputOf } from './responses';

interface ConditionMatcher {
  readonly type?: string;
  readonly status?: string;
  readonly reason?: string;
  readonly message?: string;
}

interface Matcher {
  readonly type?: string;
  readonly resources?: readonly { readonly name?: string }[];
  readonly conditions?: readonly ConditionMatcher[];
  readonly includeCompositeAsResource?: boolean;
  readonly includeExtraResources?: boolean;
}

interface Hook {
  readonly matchers?: readonly Matcher[];
  readonly setConditions?: readonly SetCondition[];
  readonly createEvents?: readonly CreateEvent[];
}

/** The named groups of the messages that matched. */
type Captures = Record<string, string>;

const texts = { '*': 'string' } as const;
const inputShape = {
  statusConditionHooks: [
    {
      matchers: [{ resources: [texts], conditions: [texts] }],
      setConditions: [{ condition: texts }],
      createEvents: [{ event: texts }],
    },
  ],
} as const;

function regexOf(pattern: string) {
  const regex = compilePattern(pattern);
  if (regex instanceof Error) throw new Fatal(`cannot compile regex: ${regex.message}`);
  return regex;
}

function extraResourcesOf({ context }: RunFunctionRequest): [string, KubeObject][] {
  const groups = [context?.['apiextensions.crossplane.io/extra-resources']].find(isMapping) ?? {};
  return Object.entries(groups).flatMap(([into, objects]) =>
    (objects as KubeObject[]).map((object): [string, KubeObject] => {
      const { apiVersion, kind, metadata } = object;
      return [['extra-resource', into, groupOf(apiVersion), kind, metadata.namespace, metadata.name].join('.'), object];
    }),
  );
}

function chosenBy(matcher: Matcher, request: RunFunctionRequest): KubeObject[] {
  const { composite, resources = {} } = request.observed ?? {};
  const patterns = (matcher.resources ?? []).map(({ name = '' }) => regexOf(name));
  const all = [
    ...Object.entries(resources).map(([key, { resource }]) => [key, resource as KubeObject] as const),
    ...(matcher.includeExtraResources ? extraResourcesOf(request) : []),
  ];
  const named = all.filter(([key]) => patterns.some((pattern) => pattern.matcher(key).find()));
  return [
    ...named.map(([, one]) => one),
    ...(matcher.includeCompositeAsResource ? [composite?.resource as KubeObject] : []),
  ];
}

function matchCondition(wanted: ConditionMatcher, { status }: KubeObject): Captures | undefined {
  const found = { status: 'Unknown', reason: '', message: '', ...findCondition(status, wanted.type ?? '') };
  if ((wanted.reason ?? found.reason) !== found.reason || (wanted.status ?? found.status) !== found.status)
    return undefined;
  if (wanted.message === undefined) return {};
  const regex = regexOf(wanted.message);
  const match = regex.matcher(found.message);
  if (!match.find()) return undefined;
  const named = Object.keys(regex.namedGroups()).map((name) => [name, match.group(name) ?? ''] as const);
  // A group with no name counts as a capture too, and any capture makes the messages templates.
  return Object.fromEntries(regex.groupCount() > named.length ? [['', ''], ...named] : named);
}

const merged = (all: readonly (Captures | undefined)[]): Captures => Object.assign({}, ...all) as Captures;
const ofAll = (all: readonly (Captures | undefined)[]) =>
  all.length > 0 && all.every(Boolean) ? merged(all) : undefined;

function match(matcher: Matcher, request: RunFunctionRequest): Captures | undefined {
  const { type = '', conditions = [] } = matcher;
  const isAnyResource = type.startsWith('AnyResourceMatches');
  const byResource = chosenBy(matcher, request).map((object) => {
    const matches = conditions.map((condition) => matchCondition(condition, object));
    if (!type.endsWith('AnyCondition')) return ofAll(matches);
    return isAnyResource ? matches.find(Boolean) : ofAll(matches.filter(Boolean));
  });
  return isAnyResource ? byResource.find(Boolean) : ofAll(byResource);
}

function filled<T extends { readonly message?: string }>(report: T, captures: Captures): T {
  if (report.message === undefined || Object.keys(captures).length === 0) return report;
  return { ...report, message: parseTemplate(report.message).render(captures, { random: () => 0, now: new Date(0) }) };
}

/** function-status-transformer v0.5.1. It never fails a pass, and says in a condition of its own what went wrong. */
export const statusTransformer: CompositionFunction = (request) => {
  const conditions: FunctionCondition[] = [];
  const results: FunctionResult[] = [];
  const report = (status: string, reason: string, message?: string) =>
    conditions.push(conditionOf({ condition: { type: 'StatusTransformationSuccess', status, reason, message } }));
  const failures: unknown[] = [];
  function attempt<T>(reason: string, action: () => T): T | undefined {
    try {
      return action();
    } catch (error) {
      if (!(error instanceof Fatal || error instanceof TemplateError)) throw error;
      failures.push(error);
      report('False', reason, error.message);
      return undefined;
    }
  }

  const input = attempt('InputFailure', (): { statusConditionHooks?: Hook[] } => inputOf(request, inputShape));
  for (const { matchers = [], setConditions = [], createEvents = [] } of input?.statusConditionHooks ?? []) {
    const captures = attempt('MatchFailure', () => ofAll(matchers.map((matcher) => match(matcher, request))));
    if (!captures) continue;
    for (const one of setConditions) {
      if (!isOvertaken(one, conditions))
        attempt('SetConditionFailure', () => conditions.push(filled(conditionOf(one), captures)));
    }
    for (const one of createEvents) attempt('SetConditionFailure', () => results.push(filled(eventOf(one), captures)));
  }
  if (failures.length === 0) report('True', 'Available');
  return { desired: request.desired, context: request.context, conditions, results };
};
