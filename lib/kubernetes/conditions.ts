import { type Fields, isMapping } from './values';

/** An entry of `status.conditions`. */
export interface Condition {
  readonly type: string;
  readonly status: string;
  readonly reason?: string;
  readonly message?: string;
  readonly observedGeneration?: number;
  readonly lastTransitionTime?: string;
}

export const available: Condition = { type: 'Ready', status: 'True', reason: 'Available' };
export const unavailable: Condition = { type: 'Ready', status: 'False', reason: 'Unavailable' };
export const creating: Condition = { type: 'Ready', status: 'False', reason: 'Creating' };
export const deleting: Condition = { type: 'Ready', status: 'False', reason: 'Deleting' };
export const synced: Condition = { type: 'Synced', status: 'True', reason: 'ReconcileSuccess' };
export const paused: Condition = { type: 'Synced', status: 'False', reason: 'ReconcilePaused' };

export function unsynced(message: string): Condition {
  return { type: 'Synced', status: 'False', reason: 'ReconcileError', message };
}

export function conditionsOf(status: unknown): readonly Condition[] {
  const conditions = isMapping(status) ? status.conditions : undefined;
  return Array.isArray(conditions) ? (conditions.filter(isMapping) as unknown as Condition[]) : [];
}

export function findCondition(status: unknown, type: string): Condition | undefined {
  return conditionsOf(status).find((condition) => condition.type === type);
}

export function isTrue(status: unknown, type: string): boolean {
  return findCondition(status, type)?.status === 'True';
}

/** Sets conditions as Crossplane does: one that says nothing new keeps its time. */
export function withConditions(status: Fields | undefined, now: string, updates: readonly Condition[]): Fields {
  const conditions = [...conditionsOf(status)];
  for (const update of updates) {
    const index = conditions.findIndex(({ type }) => type === update.type);
    const old = conditions[index];
    const same = (['status', 'reason', 'message', 'observedGeneration'] as const).every((f) => old?.[f] === update[f]);
    if (!same) conditions[old ? index : conditions.length] = { ...update, lastTransitionTime: now };
  }
  return { ...status, conditions };
}

/** Such as `Ready=False (Creating): Unready resources: db`. */
export function describeCondition({ type, status, reason, message }: Condition): string {
  return `${type}=${status}${reason ? ` (${reason})` : ''}${message ? `: ${message}` : ''}`;
}
