import type { Construct } from 'constructs';
import type { Kind } from '../../crossplane/kind';
import { Step, type StepOptions } from './step';

type Transform =
  | { readonly type: 'map'; readonly map: Readonly<Record<string, unknown>> }
  | { readonly type: 'match'; readonly match: Readonly<Record<string, unknown>> }
  | {
      readonly type: 'math';
      readonly math:
        | { readonly type: 'Multiply'; readonly multiply: number }
        | { readonly type: 'ClampMin'; readonly clampMin: number }
        | { readonly type: 'ClampMax'; readonly clampMax: number };
    }
  | {
      readonly type: 'string';
      readonly string:
        | { readonly type: 'Format'; readonly fmt: string }
        | { readonly type: 'Convert'; readonly convert: string }
        | { readonly type: 'TrimPrefix' | 'TrimSuffix'; readonly trim: string }
        | { readonly type: 'Regexp'; readonly regexp: { readonly match: string; readonly group?: number } }
        | { readonly type: 'Join'; readonly join: { readonly separator: string } }
        | { readonly type: 'Replace'; readonly replace: { readonly search: string; readonly replace: string } };
    }
  | {
      readonly type: 'convert';
      readonly convert: {
        readonly toType: 'string' | 'bool' | 'int' | 'int64' | 'float64' | 'object' | 'array';
        readonly format?: 'none' | 'quantity' | 'json';
      };
    };

type Direction = `${'From' | 'To'}${'Composite' | 'Environment'}`;

/** A patch as function-patch-and-transform spells it. */
export type FieldPatch = (
  | { readonly type: `${Direction}FieldPath`; readonly fromFieldPath: string; readonly toFieldPath?: string }
  | {
      readonly type: `Combine${Direction}`;
      readonly toFieldPath: string;
      readonly combine: {
        readonly variables: readonly { readonly fromFieldPath: string }[];
        readonly strategy: 'string';
        readonly string: { readonly fmt: string };
      };
    }
) & {
  readonly transforms?: readonly Transform[];
  readonly policy?: {
    readonly fromFieldPath?: 'Optional' | 'Required';
    readonly toFieldPath?: 'Replace' | `${'' | 'Force'}MergeObjects${'' | 'AppendArrays'}`;
  };
};

type ReadinessCheck =
  | { readonly type: 'None' }
  | { readonly type: 'NonEmpty' | 'MatchTrue' | 'MatchFalse'; readonly fieldPath: string }
  | { readonly type: 'MatchString'; readonly fieldPath: string; readonly matchString: string }
  | { readonly type: 'MatchInteger'; readonly fieldPath: string; readonly matchInteger: number }
  | { readonly type: 'MatchCondition'; readonly matchCondition: { readonly type: string; readonly status: string } };

export interface PatchedResource {
  /** @default - none: the patches apply to an earlier step's resource with this key */
  readonly kind?: Kind;

  /**
   * The manifest without its apiVersion and kind. Patches complete it, so it is not typed.
   *
   * @default - empty
   */
  readonly base?: Readonly<Record<string, unknown>>;

  /** @default - none */
  readonly patches?: readonly FieldPatch[];

  /** @default - its Ready condition is True */
  readonly readinessChecks?: readonly ReadinessCheck[];
}

export interface PatchAndTransformStepProps extends StepOptions {
  /**
   * The resources, by key. You need not list their kinds in `composes`, nor the status that they patch in
   * `writesStatus`.
   */
  readonly resources: Readonly<Record<string, PatchedResource>>;

  /**
   * Patches between the XR and the environment.
   *
   * @default - none
   */
  readonly environmentPatches?: readonly FieldPatch[];
}

/** Resources and patches, for function-patch-and-transform. */
export class PatchAndTransformStep extends Step {
  constructor(scope: Construct, id: string, props: PatchAndTransformStepProps) {
    const { environmentPatches, composes = [], writesStatus = [] } = props;
    const resources = Object.entries(props.resources).map(([name, { kind, base, ...rest }]) => {
      if (base && !kind) throw new Error(`${scope.node.path}/${id}: ${name} has a base and no kind. Set its kind.`);
      return { name, base: kind && { ...base, apiVersion: kind.apiVersion, kind: kind.kind }, ...rest };
    });
    const patches = [...resources.flatMap((one) => one.patches ?? []), ...(environmentPatches ?? [])];
    const options = {
      ...props,
      composes: [...composes, ...Object.values(props.resources).flatMap(({ kind }) => kind ?? [])],
      writesStatus: [...writesStatus, ...patches.flatMap((patch) => statusField(patch) ?? [])],
    };
    const environment = environmentPatches && { patches: environmentPatches };
    const input = { apiVersion: 'pt.fn.crossplane.io/v1beta1', kind: 'Resources', resources, environment };
    super(scope, id, 'patch-and-transform', options, input);
  }
}

function statusField(patch: FieldPatch): string | undefined {
  if (!patch.type.includes('ToComposite')) return undefined;
  const path = patch.toFieldPath ?? ('fromFieldPath' in patch ? patch.fromFieldPath : '');
  return /^status[.[]([^.[\]]+)/.exec(path)?.[1];
}
