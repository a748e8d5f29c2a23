import type { KubeObject } from '../kubernetes/manifest';
import type { ApiServer, Surroundings } from './api-server';
import type { Compositions } from './compositions';
import type { FunctionContext } from './functions/protocol';
import type { FunctionRegistry } from './functions/registry';
import type { SimulatorOptions } from './options';
import type { Targets } from './targets';

/** What the controllers of a simulated control plane share. */
export interface PlaneState extends Surroundings {
  readonly options: SimulatorOptions;
  readonly server: ApiServer;
  readonly compositions: Compositions;
  readonly targets: Targets;
  readonly functions: FunctionRegistry;
  /** The random strings that functions have made. */
  readonly generated: Set<string>;
  /** The targets whose namespaces a test has listed. */
  readonly describedNamespaces: Set<ApiServer>;

  /** Tells a server of the kind that an object defines, if it is a CRD. */
  learn(server: ApiServer, object: KubeObject): void;
  xrs(): KubeObject[];
  objects(): KubeObject[];
  functionContext(random: () => number): FunctionContext;
}
