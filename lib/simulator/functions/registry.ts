import { describeOrigin } from '../../manifests/load';
import { InputError } from '../../manifests/input-error';
import type { ApiServer } from '../api-server';
import type { Revision } from '../compositions';
import type { Step } from '../step';
import { valueAt } from '../../kubernetes/field-path';
import { equal, mapValues, own } from '../../kubernetes/values';
import { builtInFor, modelOf, withFiles } from './built-ins';
import { grpcFunction } from './grpc';
import type { CompositionFunction, Struct } from './protocol';
import { CannotRun, embeddedFor, type Mount, mountsOf, StepFiles } from './step-files';

/** Finds what runs a pipeline step. */
export class FunctionRegistry {
  private readonly given: Readonly<Record<string, CompositionFunction>>;
  private readonly wholeInputs = new WeakMap<Step, { source: object; mounts: readonly Mount[]; input: Struct }>();

  constructor(
    private readonly server: ApiServer,
    functions: Readonly<Record<string, CompositionFunction | string>> = {},
    private readonly folders?: Readonly<Record<string, string>>,
  ) {
    this.given = mapValues(functions, (one) => (typeof one === 'string' ? grpcFunction(one) : one));
  }

  of(step: Step, revision: Revision): CompositionFunction {
    const { name } = step.functionRef;
    // A team may install a function under any name, so its package and its input say more.
    const installed = this.installed(name)?.spec?.package;
    const repository = typeof installed === 'string' ? /([^/:@]+)(?:[:@][^/]*)?$/.exec(installed)?.[1] : undefined;
    // The name of a step that fetches is its id and a hash.
    const keys = [step.step, step.step.replace(/-[0-9a-f]{8}$/, ''), name, repository];
    const named = keys.map((key) => own(this.given, key ?? '')).find(Boolean);
    const usual = builtInFor(step.input?.apiVersion, repository ?? name);
    const input = step.input ?? ((named ?? usual) ? undefined : embeddedFor(revision.source, name)?.input);
    const builtIn = usual ?? builtInFor(input?.apiVersion);
    const given = named ?? own(this.given, builtIn?.name ?? '');
    const found = given ?? (builtIn && modelOf(builtIn));
    const place = () =>
      describeOrigin(revision.source, ['spec', 'pipeline', revision.spec.pipeline?.indexOf(step) ?? 0]);
    if (!found) {
      throw new InputError(
        `${place()}: step "${step.step}" uses ${name}, which is not built into the simulator. Start it with --insecure, ` +
          `and give its address: { functions: { '${name}': 'localhost:9443' } } in a test, or ` +
          `--function ${name}=localhost:9443 on the command line.`,
      );
    }
    const gather = builtIn?.gatherer?.(input ?? {});
    if (!gather) return found;
    return async (request, lent) => {
      const context = {
        ...lent,
        wholeInput: () => this.wholeInput(step, revision, (files) => gather(input ?? {}, files)),
      };
      try {
        return await found(given ? request : withFiles(request, context), context);
      } catch (error) {
        if (!(error instanceof CannotRun)) throw error;
        throw new InputError(`${place()}: step "${step.step}" cannot be run: ${error.message}`);
      }
    };
  }

  private installed(name: string) {
    return this.server.get({ apiVersion: 'pkg.crossplane.io/v1', kind: 'Function', name });
  }

  /** The same object until the Composition is applied from elsewhere, or a mounted ConfigMap changes. */
  private wholeInput(step: Step, { source }: Revision, gather: (files: StepFiles) => Struct): Struct {
    const { server } = this;
    const name = valueAt(this.installed(step.functionRef.name), 'spec.runtimeConfigRef.name') ?? 'default';
    const config = server.index
      .ofKind('DeploymentRuntimeConfig.pkg.crossplane.io')
      .find(({ metadata }) => metadata.name === name);
    const mounts = mountsOf(config, (wanted) =>
      server.index.ofKind('ConfigMap').filter(({ metadata }) => metadata.name === wanted),
    );
    const known = this.wholeInputs.get(step);
    if (known?.source === source && equal(known.mounts, mounts)) return known.input;
    const input = gather(new StepFiles(source, mounts, this.folders));
    this.wholeInputs.set(step, { source, mounts, input });
    return input;
  }
}
