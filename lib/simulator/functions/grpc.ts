import type * as Grpc from '@grpc/grpc-js';
import type * as ProtoLoader from '@grpc/proto-loader';
import type { CompositionFunction, RunFunctionResponse } from './protocol';
import { descriptor, fromWire, toWire } from './wire-format';

const method = '/apiextensions.fn.proto.v1.FunctionRunnerService/RunFunction';

// Crossplane gives a whole pass this long.
const timeoutMs = 120_000;

const channelOptions = {
  // A channel of its own, or a function that was down a moment ago would be judged by the shared one's back-off.
  'grpc.use_local_subchannel_pool': 1,
  'grpc.enable_http_proxy': 0,
  // Each simulator has its own channel and never closes it, so the channel lets go of its socket and is not tracked.
  'grpc.client_idle_timeout_ms': 1000,
  'grpc.enable_channelz': 0,
};

/** A running function did not answer, or answered with a gRPC error. */
export class FunctionFailure extends Error {}

/* eslint-disable @typescript-eslint/no-require-imports -- gRPC is slow to load, and import() fails in default jest. */
function load(): { grpc: typeof Grpc; codec: ProtoLoader.MethodDefinition<object, object> } {
  const loader = require('@grpc/proto-loader') as typeof ProtoLoader;
  const { Runner } = loader.fromJSON(descriptor(), { enums: String, bytes: String, longs: Number });
  const codec = (Runner as ProtoLoader.ServiceDefinition).RunFunction as ProtoLoader.MethodDefinition<object, object>;
  return { grpc: require('@grpc/grpc-js') as typeof Grpc, codec };
}
/* eslint-enable @typescript-eslint/no-require-imports */

/**
 * A composition function that is already running with `--insecure`, reached over gRPC. An idle connection does not
 * keep the process alive, so there is nothing to close.
 *
 * @param address - Its host and port, such as `localhost:9443`.
 */
export function grpcFunction(address: string): CompositionFunction {
  let loaded: ReturnType<typeof load> | undefined;
  let client: Grpc.Client | undefined;
  return (request) => {
    const { grpc, codec } = (loaded ??= load());
    const connection = (client ??= new grpc.Client(address, grpc.credentials.createInsecure(), channelOptions));
    return new Promise((resolve, reject) => {
      connection.makeUnaryRequest(
        method,
        codec.requestSerialize,
        codec.responseDeserialize,
        toWire('Request', request) as object,
        { deadline: Date.now() + timeoutMs },
        (error, response) => {
          if (!error) {
            resolve(fromWire('Response', response) as RunFunctionResponse);
          } else if (error.code === grpc.status.UNAVAILABLE) {
            if (client === connection) client = undefined;
            connection.close();
            const fix = `Start it with --insecure --address=${address}.`;
            reject(new FunctionFailure(`No composition function answers at ${address}. ${fix} (${error.details})`));
          } else {
            reject(
              new FunctionFailure(`The composition function at ${address} failed: ${error.details}`, { cause: error }),
            );
          }
        },
      );
    });
  };
}
