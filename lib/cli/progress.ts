import type { Terminal } from './terminal';

/** Shows how far a long job has got: one redrawn line on a screen, and a line every hundred steps in a log. */
export function showProgress(terminal: Terminal, describe: (done: number, total: number) => string) {
  let drawn = false;
  return {
    update: (done: number, total: number): void => {
      if (terminal.interactive) terminal.err(`\r${describe(done, total)}`);
      else if (done % 100 === 0) terminal.err(`${describe(done, total)}\n`);
      drawn = terminal.interactive;
    },
    clear: (): void => {
      if (drawn) terminal.err('\r\x1b[K');
    },
  };
}
