/** Where a command writes, and how it sets its exit code. Commands use this and never `process`, so tests run them in-process. */
export interface Terminal {
  /** Writes results, as they are, to standard output. */
  out(text: string): void;
  /** Writes notes and errors, as they are, to standard error. */
  err(text: string): void;
  /** Whether standard error is a screen, on which a line can be redrawn. */
  readonly interactive: boolean;
  /** 0 unless a command sets it. By convention 1 means findings, and 2 means bad input. */
  exitCode: number;
}
