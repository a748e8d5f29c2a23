import type * as AutoReady from './auto-ready';
import type * as EnvironmentConfigs from './environment-configs';
import type * as ExtraResources from './extra-resources';
import type * as GoTemplating from './go-templating';
import type * as GoTemplatingFolder from './go-templating-folder';
import type * as Kcl from './kcl';
import type * as KclCompiler from './kcl/compiler';
import type * as KclProgram from './kcl/program';
import type * as PatchAndTransform from './patch-and-transform';
import type * as Sequencer from './sequencer';
import type * as StatusTransformer from './status-transformer';
import type { CompositionFunction, FunctionContext, RunFunctionRequest, Struct } from './protocol';
import type { StepFiles } from './step-files';

interface BuiltIn {
  /** The function's usual name. */
  readonly name: string;
  readonly inputGroup: string;
  readonly load: () => CompositionFunction;
  /** For an input that may name files: what writes them into it. That throws CannotRun where one is not here. */
  readonly gatherer?: (input: Struct) => ((input: Struct, files: StepFiles) => Struct) | undefined;
  /** Throws CannotRun unless this machine has the program that the model needs. */
  readonly requireProgram?: () => unknown;
}

/* eslint-disable @typescript-eslint/no-require-imports -- a model is loaded when a step first uses it */
const builtIns: readonly BuiltIn[] = [
  {
    name: 'function-go-templating',
    inputGroup: 'gotemplating.fn.crossplane.io',
    load: () => (require('./go-templating') as typeof GoTemplating).goTemplating,
    gatherer: ({ source }) =>
      source === 'FileSystem'
        ? (input, files) => (require('./go-templating-folder') as typeof GoTemplatingFolder).withTemplates(input, files)
        : undefined,
  },
  {
    name: 'function-auto-ready',
    inputGroup: 'autoready.fn.crossplane.io',
    load: () => (require('./auto-ready') as typeof AutoReady).autoReady,
  },
  {
    name: 'function-environment-configs',
    inputGroup: 'environmentconfigs.fn.crossplane.io',
    load: () => (require('./environment-configs') as typeof EnvironmentConfigs).environmentConfigs,
  },
  {
    name: 'function-extra-resources',
    inputGroup: 'extra-resources.fn.crossplane.io',
    load: () => (require('./extra-resources') as typeof ExtraResources).extraResources,
  },
  {
    name: 'function-patch-and-transform',
    inputGroup: 'pt.fn.crossplane.io',
    load: () => (require('./patch-and-transform') as typeof PatchAndTransform).patchAndTransform,
  },
  {
    name: 'function-kcl',
    inputGroup: 'krm.kcl.dev',
    load: () => (require('./kcl') as typeof Kcl).kcl,
    gatherer: () => (input, files) => (require('./kcl/program') as typeof KclProgram).withProgram(input, files),
    requireProgram: () => (require('./kcl/compiler') as typeof KclCompiler).findCompiler(),
  },
  {
    name: 'function-sequencer',
    inputGroup: 'sequencer.fn.crossplane.io',
    load: () => (require('./sequencer') as typeof Sequencer).sequencer,
  },
  {
    name: 'function-status-transformer',
    inputGroup: 'function-status-transformer.fn.crossplane.io',
    load: () => (require('./status-transformer') as typeof StatusTransformer).statusTransformer,
  },
];
/* eslint-enable @typescript-eslint/no-require-imports */

const loaded = new Map<BuiltIn, CompositionFunction>();

/** A request as a model takes it: with the files that its input names. */
export const withFiles = (request: RunFunctionRequest, { wholeInput }: FunctionContext): RunFunctionRequest =>
  wholeInput ? { ...request, input: wholeInput() } : request;

export function modelOf(builtIn: BuiltIn): CompositionFunction {
  const model = loaded.get(builtIn) ?? builtIn.load();
  loaded.set(builtIn, model);
  return model;
}

export const builtInNamed = (name: string): BuiltIn | undefined => builtIns.find((one) => one.name === name);

export const isBuiltInFunction = (name: string): boolean => builtInNamed(name) !== undefined;

/**
 * A function does not look at its input's apiVersion, so one that we do not know leaves the package to decide.
 *
 * @param installedAs - The last part of the package's repository, or else the Function's name.
 */
export function builtInFor(inputVersion: unknown, installedAs?: string): BuiltIn | undefined {
  // A project's own function is often named for its language, as `compose-bucket-kcl` is, and takes no input.
  if (!inputVersion && /(?<!function)-(kcl|go-templating)$/.test(installedAs ?? '')) return undefined;
  return (
    builtIns.find((one) => typeof inputVersion === 'string' && inputVersion.startsWith(`${one.inputGroup}/`)) ??
    builtIns.find((one) => installedAs?.endsWith(one.name.replace('function-', '')))
  );
}
