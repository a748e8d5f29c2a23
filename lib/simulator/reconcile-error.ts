/** What a controller reports in a condition or an event. Any other error is a fault in the test, and is thrown to it. */
export class ReconcileError extends Error {
  constructor(
    message: string,
    /** Whether an API server answered 422, after which Crossplane carries on with the other resources. */
    readonly invalid = false,
  ) {
    super(message);
  }
}

/** Puts Go's `context: ` before a ReconcileError, and leaves other errors as they are. */
export function wrapped(context: string, error: unknown): unknown {
  return error instanceof ReconcileError ? new ReconcileError(`${context}: ${error.message}`, error.invalid) : error;
}

export function wrapping<T>(context: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw wrapped(context, error);
  }
}

/** Runs an action, and returns its ReconcileError if it has one. */
export function attempt(action: () => unknown): ReconcileError | undefined {
  try {
    action();
    return undefined;
  } catch (error) {
    if (error instanceof ReconcileError) return error;
    throw error;
  }
}
