import { z } from 'zod';
import { immutable, type ProviderConfigTarget, type XrdProps } from '../core';

/** The props that `WorkloadXrd` and `DataServiceXrd` share. */
export interface PlatformApiProps extends Omit<
  XrdProps,
  'kind' | 'spec' | 'status' | 'scope' | 'immutableComposition' | 'maxNameLength'
> {
  /**
   * The clusters that an XR's `target` can name. If there are any, the API gets a remote composition.
   *
   * @default - none
   */
  readonly targets?: readonly ProviderConfigTarget[];

  /**
   * The target of an XR that names none.
   *
   * @default - the only target; with several, an XR must name one
   */
  readonly defaultTarget?: ProviderConfigTarget;

  /**
   * Whether there is a local composition, which runs things in the control plane itself.
   *
   * @default true
   */
  readonly local?: boolean;

  /**
   * The prefix of the compositions' names, which end in `-local` or `-remote`. The remote one is the default, where
   * there is one.
   *
   * @default - the kind in lower case
   */
  readonly compositionPrefix?: string;
}

export type TargetField = z.ZodDefault<z.ZodString>;

/** The `target` field of a spec. It is immutable, because moving an XR would abandon what it made. */
export function targetField({ targets = [], defaultTarget }: PlatformApiProps, where: string): { target: TargetField } {
  if (defaultTarget && !targets.includes(defaultTarget)) {
    throw new Error(`${where}: defaultTarget is ${defaultTarget.node.path}, which is not among targets. Add it there.`);
  }
  if (targets.length === 0) return {} as { target: TargetField };
  const names = immutable(z.enum(targets.map((one) => one.name))).describe(
    'The cluster that a remote composition uses.',
  );
  const chosen = defaultTarget ?? (targets.length === 1 ? targets[0] : undefined);
  return { target: (chosen ? names.default(chosen.name) : names) as unknown as TargetField };
}

export type Placement = 'local' | 'remote';

/** Where an API has compositions, the default last. */
export function placements({ local = true, targets = [] }: PlatformApiProps, where: string): Placement[] {
  if (targets.length > 0) return local ? ['local', 'remote'] : ['remote'];
  if (local) return ['local'];
  throw new Error(`${where}: with local: false and no targets, it could run nowhere. Give it targets.`);
}

/** A team's own fields, which must not take the place of ours. */
export function withFields<TOurs extends z.ZodRawShape, TTheirs extends z.ZodRawShape>(
  ours: TOurs,
  theirs: TTheirs | undefined,
  where: string,
): z.ZodObject<TOurs & TTheirs> {
  const clash = Object.keys(theirs ?? {}).find((name) => name in ours);
  if (clash !== undefined) throw new Error(`${where}: the API already has a field "${clash}". Choose another name.`);
  return z.object({ ...ours, ...theirs }) as unknown as z.ZodObject<TOurs & TTheirs>;
}
