// The function's input, once it has passed validation.
import type { Struct } from '../protocol';

export interface StringTransform {
  readonly type: string;
  readonly fmt?: string;
  readonly convert?: string;
  readonly trim?: string;
  readonly regexp?: { readonly match: string; readonly group?: number };
  readonly join?: { readonly separator?: string };
  readonly replace?: { readonly search: string; readonly replace?: string };
}

export interface MatchTransform {
  readonly patterns: readonly { type?: string; literal?: string; regexp?: string; result?: unknown }[];
  readonly fallbackTo?: string;
  readonly fallbackValue?: unknown;
}

export interface MathTransform {
  readonly type: string;
  readonly multiply?: number;
  readonly clampMin?: number;
  readonly clampMax?: number;
}

export type Transform =
  | { readonly type: 'map'; readonly map: Struct }
  | { readonly type: 'match'; readonly match: MatchTransform }
  | { readonly type: 'math'; readonly math: MathTransform }
  | { readonly type: 'string'; readonly string: StringTransform }
  | { readonly type: 'convert'; readonly convert: { readonly toType: string; readonly format?: string } };

export interface Patch {
  readonly type?: string;
  readonly patchSetName?: string;
  readonly fromFieldPath?: string;
  readonly toFieldPath?: string;
  readonly combine?: { readonly variables: readonly { fromFieldPath: string }[]; readonly string: { fmt?: string } };
  readonly transforms?: readonly Transform[];
  readonly policy?: { readonly fromFieldPath?: string; readonly toFieldPath?: string };
}

export interface ConnectionDetail {
  readonly name: string;
  readonly type: string;
  readonly value?: string;
  readonly fromConnectionSecretKey?: string;
  readonly fromFieldPath?: string;
}

export interface ReadinessCheck {
  readonly type: string;
  readonly fieldPath?: string;
  readonly matchString?: string;
  readonly matchInteger?: number;
  readonly matchCondition?: { readonly type: string; readonly status: string };
}

export interface ResourceTemplate {
  readonly name: string;
  readonly base?: Struct;
  readonly patches?: readonly Patch[];
  readonly connectionDetails?: readonly ConnectionDetail[];
  readonly readinessChecks?: readonly ReadinessCheck[];
}

export interface Input {
  readonly resources?: readonly ResourceTemplate[];
  readonly patchSets?: readonly { readonly name: string; readonly patches?: readonly Patch[] }[];
  readonly environment?: { readonly patches?: readonly Patch[] };
  readonly writeConnectionSecretToRef?: { name?: string; namespace?: string; patches?: readonly Patch[] };
}
