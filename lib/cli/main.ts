#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { run } from './program';

// Most commands end before optimised code has repaid the compiler's time, so V8 is told to wait for hotter code. The
// flag is Node 20's: a V8 that does not know it would print an error.
if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=2000000');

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
