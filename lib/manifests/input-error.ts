/** A fault in what the user supplied. Its message stands alone: the command prints it with no stack, and exits 2. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
}
