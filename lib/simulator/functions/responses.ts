import { conform, type MapShape } from '../shapes';
import type { CompositionFunction, RunFunctionRequest, RunFunctionResponse, Struct } from './protocol';

/** Ends a built-in function with a fatal result. */
export class Fatal extends Error {}

/** Puts Go's `context: ` before a Fatal. */
export function explaining<T>(context: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof Fatal) error.message = `${context}: ${error.message}`;
    throw error;
  }
}

/** A function that passes on the desired state and the context, but for what `run` returns. */
export function passingThrough(run: (request: RunFunctionRequest) => RunFunctionResponse): CompositionFunction {
  return (request) => {
    const { desired, context } = request;
    try {
      return { desired, context, ...run(request) };
    } catch (error) {
      if (!(error instanceof Fatal)) throw error;
      return { desired, context, results: [{ severity: 'SEVERITY_FATAL', message: error.message }] };
    }
  };
}

/** A step's input, with the types that a model reads. */
export function inputOf({ input = {} }: RunFunctionRequest, shape: MapShape): object {
  const faults: string[] = [];
  const conformed = conform(input, shape, '', faults) as object;
  if (faults.length > 0) throw new Fatal(`cannot get Function input: ${faults.join(', ')}`);
  return conformed;
}

/** The XR that earlier steps want, which always has the type of the one that exists. */
export function desiredXr({ observed, desired }: RunFunctionRequest): Struct {
  const { apiVersion, kind } = observed?.composite?.resource ?? {};
  return { ...desired?.composite?.resource, apiVersion, kind };
}
