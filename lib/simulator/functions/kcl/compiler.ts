import { sha256 } from '../../identity';
import { CannotRun } from '../step-files';
import { commandCompiler } from './command-compiler';
import type { Compiler, Outcome } from './job';
import { pythonCompiler } from './python-compiler';

/** How many outcomes are remembered. */
const KEPT = 500;

/** Runs one compilation at a time, and reuses the outcomes of recent ones. */
function queuedAndCached(compile: Compiler): Compiler {
  const outcomes = new Map<string, Promise<Outcome>>();
  let last: Promise<unknown> = Promise.resolve();
  return (job) => {
    const key = sha256(JSON.stringify([job.program.digest, job.options, job.config]));
    const known = outcomes.get(key);
    if (known) return known;
    const outcome = last.then(() => compile(job));
    last = outcome.catch(() => undefined);
    if (outcomes.size >= KEPT) outcomes.clear();
    outcomes.set(key, outcome);
    return outcome;
  };
}

/** By the value of KCL_PYTHON. */
const compilers = new Map<string, Compiler | undefined>();

/** The Python that KCL_PYTHON names, and no other. Without that, python3 if it has kcl-lib, and else `kcl`. */
export function findCompiler(): Compiler {
  const named = process.env.KCL_PYTHON ?? '';
  if (!compilers.has(named)) {
    const found = named ? pythonCompiler(named) : (pythonCompiler('python3') ?? commandCompiler());
    compilers.set(named, found && queuedAndCached(found));
  }
  const compiler = compilers.get(named);
  if (compiler) return compiler;
  const lack = named ? `KCL_PYTHON names ${named}, which is not a Python that has kcl-lib` : 'there is none';
  throw new CannotRun(
    `function-kcl needs the KCL compiler, and ${lack}.`,
    'Run `pip install kcl-lib`, for python3 or for the Python that KCL_PYTHON names, or put `kcl` on PATH. ' +
      'Or start function-kcl with --insecure, and pass --function function-kcl=HOST:PORT.',
  );
}
