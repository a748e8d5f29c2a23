import type { CompositionFunction, RunFunctionRequest, RunFunctionResponse } from './protocol';

/** Ends a built-in function with a fatal result. */
export class Fatal extends Error {}

/** Puts Go's `context: ` before a Fatal. */
export function explaining<T>(context: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw error instanceof Fatal ? new Fatal(`${context}: ${error.message}`) : error;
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
