#!/usr/bin/env node
import { run } from './program';

// A reader that has seen enough, such as `head`, closes the pipe. The command still finishes, so its exit code is true.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

run(process.argv.slice(2), {
  out: (text) => process.stdout.write(text),
  err: (text) => process.stderr.write(text),
  interactive: process.stderr.isTTY,
  exitCode: 0,
}).then(
  (code) => (process.exitCode = code),
  (error: unknown) => {
    // Not 1, which a CI job would take for findings.
    process.exitCode = 3;
    console.error(error);
  },
);
