import type { Construct } from 'constructs';
import type { KindName } from '../../crossplane/kind';
import { Step, type StepOptions } from './step';

/** A label that must have a fixed value, or that of a field of the XR. */
export type LabelMatch =
  | { readonly key: string; readonly value: string }
  | {
      readonly key: string;
      readonly valueFromFieldPath: string;
      /**
       * `Optional` drops the label when the field is absent, so that more objects match.
       *
       * @default 'Required'
       */
      readonly fromFieldPathPolicy?: 'Required' | 'Optional';
    };

export interface LabelSelection {
  readonly matchLabels: readonly LabelMatch[];
  /** @default - none */
  readonly minMatch?: number;
  /** @default - none */
  readonly maxMatch?: number;
  /** @default 'metadata.name' */
  readonly sortByFieldPath?: string;
}

type Choice<TSelection> = { readonly name: string } | { readonly selector: TSelection };

interface FetchOptions extends Pick<StepOptions, 'position'> {
  /**
   * Whether an object that is chosen by name may be missing.
   *
   * @default false
   */
  readonly optional?: boolean;
}

export interface EnvironmentConfigsStepProps extends FetchOptions {
  /**
   * The EnvironmentConfigs to merge, in this order. Each is chosen by name or by labels. You can also pass an
   * `EnvironmentConfig` construct.
   */
  readonly configs: readonly (Choice<LabelSelection & { readonly mode?: 'Single' | 'Multiple' }> & {
    /** @default - the top of the environment */
    readonly toFieldPath?: string;
  })[];

  /** @default - none */
  readonly defaultData?: Readonly<Record<string, unknown>>;
}

/** Merges EnvironmentConfigs into the context key `apiextensions.crossplane.io/environment`, for other steps. */
export class EnvironmentConfigsStep extends Step {
  constructor(scope: Construct, id: string, props: EnvironmentConfigsStepProps) {
    const { configs, defaultData, position = 'before' } = props;
    const environmentConfigs = configs.map((one) => ({
      ...source('selector' in one ? { selector: { mode: 'Single', ...one.selector } } : one),
      toFieldPath: one.toFieldPath,
    }));
    const spec = { environmentConfigs, defaultData, policy: policy(props) };
    const input = { apiVersion: 'environmentconfigs.fn.crossplane.io/v1beta1', kind: 'Input', spec };
    super(scope, id, 'environment-configs', { position }, input);
  }
}

export interface ExtraResourcesStepProps extends FetchOptions {
  /** What to fetch, by the key under which other steps find it. */
  readonly resources: Readonly<
    Record<
      string,
      Choice<LabelSelection> & {
        readonly kind: KindName;
        /**
         * The function cannot follow the XR's namespace, as `lookUp()` does.
         *
         * @default - a selector matches in every namespace
         */
        readonly namespace?: string;
      }
    >
  >;
}

/** Fetches objects into the context key `apiextensions.crossplane.io/extra-resources`, for other steps. */
export class ExtraResourcesStep extends Step {
  constructor(scope: Construct, id: string, props: ExtraResourcesStepProps) {
    const { resources, position = 'before' } = props;
    const extraResources = Object.entries(resources).map(([into, one]) => {
      const { kind, namespace } = one;
      if ('name' in one && kind.scope === 'Namespaced' && namespace === undefined) {
        throw new Error(
          `${scope.node.path}/${id}: a ${kind.kind} is namespaced, so it is never found by name alone. ` +
            `Set ${into}.namespace.`,
        );
      }
      return { into, apiVersion: kind.apiVersion, kind: kind.kind, namespace, ...source(one) };
    });
    const spec = { extraResources, policy: policy(props) };
    const input = { apiVersion: 'extra-resources.fn.crossplane.io/v1beta1', kind: 'Input', spec };
    super(scope, id, 'extra-resources', { position, looksUp: Object.values(resources).map(({ kind }) => kind) }, input);
  }
}

/** An input's CRD is never installed, so what it calls a default has to be written out. */
function source<TSelection extends LabelSelection>(choice: Choice<TSelection>) {
  if (!('selector' in choice)) return { type: 'Reference', ref: { name: choice.name } };
  const matchLabels = choice.selector.matchLabels.map((label) => ({
    type: 'value' in label ? 'Value' : 'FromCompositeFieldPath',
    ...label,
  }));
  return { type: 'Selector', selector: { sortByFieldPath: 'metadata.name', ...choice.selector, matchLabels } };
}

function policy({ optional }: FetchOptions) {
  return optional ? { resolution: 'Optional' } : undefined;
}
