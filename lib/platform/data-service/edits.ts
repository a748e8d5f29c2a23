import type { ValidationRule } from '../../core';
import { POSTGRES_VERSIONS } from './schema';
import { type DataServiceSize, SIZES } from './sizes';

/** The edits that a platform cannot make. Each function gives the reason, or nothing for an edit that works. */
export interface RefusedEdits {
  /** @default - any change of size works */
  readonly size?: (from: DataServiceSize, to: DataServiceSize) => string | undefined;

  /**
   * Judges a change of PostgreSQL's major version.
   *
   * @default - any change of version works
   */
  readonly version?: (from: number, to: number) => string | undefined;
}

export const NO_DOWNGRADE: RefusedEdits['version'] = (from, to) =>
  to < from ? 'PostgreSQL cannot go back to a lower major version' : undefined;

/** Admission rules that bind only the XRs of some compositions. */
export function editRules({ size, version }: RefusedEdits, compositions: readonly string[]): ValidationRule[] {
  const rulesFor = <T extends string>(field: string, values: readonly T[], why: (a: T, b: T) => string | undefined) => {
    const byReason = new Map<string, string[]>();
    for (const from of values) {
      for (const to of values) {
        const reason = from === to ? undefined : why(from, to);
        if (reason !== undefined) byReason.set(reason, [...(byReason.get(reason) ?? []), `${from} to ${to}`]);
      }
    }
    return [...byReason].map(([message, edits]) => {
      const isAllowed =
        edits.length === values.length * (values.length - 1)
          ? `self.${field} == oldSelf.${field}`
          : `!(oldSelf.${field} + ' to ' + self.${field} in ${celList(edits)})`;
      return { rule: `${isElsewhere(compositions)} || ${isAllowed}`, message, fieldPath: `.${field}` };
    });
  };

  return [
    ...rulesFor('version', POSTGRES_VERSIONS, (from, to) => version?.(Number(from), Number(to))),
    ...rulesFor('size', SIZES, (from, to) => size?.(from, to)),
  ];
}

export function noRotation(backing: string, compositions: readonly string[]): ValidationRule {
  const isSame = 'has(oldSelf.passwordRotation) && self.passwordRotation == oldSelf.passwordRotation';
  return {
    rule: `${isElsewhere(compositions)} || !has(self.passwordRotation) || ${isSame}`,
    message: `the backing ${backing} cannot rotate its password on request; leave this field as it was`,
    fieldPath: '.passwordRotation',
  };
}

// Crossplane stores its choice before it composes anything, so an XR that has none yet has nothing to break.
const isElsewhere = (compositions: readonly string[]) =>
  '!has(oldSelf.crossplane) || !has(oldSelf.crossplane.compositionRef) || ' +
  `!(oldSelf.crossplane.compositionRef.name in ${celList(compositions)})`;

const celList = (texts: readonly string[]) => `['${texts.join("', '")}']`;
