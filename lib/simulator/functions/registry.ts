import { describeOrigin } from '../../manifests/load';
import { InputError } from '../../manifests/input-error';
import type { ApiServer } from '../api-server';
import type { Revision, Step } from '../compositions';
import { mapValues, own } from '../../kubernetes/values';
import { builtInFor, modelOf } from './built-ins';
import { grpcFunction } from './grpc';
import type { CompositionFunction } from './protocol';

/** Finds what runs a pipeline step. */
export class FunctionRegistry {
  private readonly given: Readonly<Record<string, CompositionFunction>>;

  constructor(
    private readonly server: ApiServer,
    functions: Readonly<Record<string, CompositionFunction | string>> = {},
  ) {
    this.given = mapValues(functions, (one) => (typeof one === 'string' ? grpcFunction(one) : one));
  }

  of(step: Step, revision: Revision): CompositionFunction {
    const { name } = step.functionRef;
    // A team may install a function under any name, so its package and its input say more.
    const installed = this.server.get({ apiVersion: 'pkg.crossplane.io/v1', kind: 'Function', name })?.spec?.package;
    const repository = typeof installed === 'string' ? /([^/:@]+)(?:[:@][^/]*)?$/.exec(installed)?.[1] : undefined;
    const builtIn = builtInFor(step.input?.apiVersion, repository ?? name);
    // The name of a step that fetches is its id and a hash.
    const keys = [step.step, step.step.replace(/-[0-9a-f]{8}$/, ''), name, repository, builtIn?.name];
    const found = keys.map((key) => own(this.given, key ?? '')).find(Boolean) ?? (builtIn && modelOf(builtIn));
    if (found) return found;

    const place = describeOrigin(revision.source, ['spec', 'pipeline', revision.spec.pipeline?.indexOf(step) ?? 0]);
    throw new InputError(
      `${place}: step "${step.step}" uses ${name}, which is not built into the simulator. Start it with --insecure, ` +
        `and give its address: { functions: { '${name}': 'localhost:9443' } } in a test, or ` +
        `--function ${name}=localhost:9443 on the command line.`,
    );
  }
}
