// KCL's compiler as its makers publish it for Python, in one process for many calls.
import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import type { Socket } from 'node:net';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { CannotRun } from '../step-files';
import { type Compiler, type Job, MAX_SECONDS, type Outcome, scratchFolder, withoutFolder, writeProgram } from './job';

/** The compiler keeps some memory from every run, so its process is replaced after this many. */
const MAX_CALLS = 1000;

// `python -c` would import from the working directory, which is somebody's repository.
const PROBE = `
import sys
sys.path = [path for path in sys.path if path]
import importlib.util, json
if importlib.util.find_spec("kcl_lib"): print(json.dumps([sys.executable] + sys.path))
`;

// It ends when its input does, and so when Node does.
const SERVE = `
import json, os, shutil, sys
answers = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)
try:
    from kcl_lib import api
    for line in sys.stdin.buffer:
        try:
            result = api.API().exec_program(api.ExecProgramArgs(**json.loads(line)))
            answer = {"yaml": result.yaml_result, "error": result.err_message}
        except Exception as error:
            answer = {"yaml": "", "error": str(error) or repr(error)}
        print(json.dumps(answer), file=answers, flush=True)
finally:
    shutil.rmtree(sys.argv[1], ignore_errors=True)
`;

function argumentsOf({ program, options, config }: Job, folder: string): object {
  return {
    work_dir: join(folder, 'main'),
    k_filename_list: program.entries.map((entry) => join(folder, entry)),
    external_pkgs: Object.entries(program.packages).map(([name, path]) => ({
      pkg_name: name,
      pkg_path: join(folder, path),
    })),
    args: Object.entries(options).map(([name, value]) => ({ name, value })),
    overrides: config.overrides,
    path_selector: config.pathSelectors,
    disable_none: config.disableNone,
    sort_keys: config.sortKeys,
    show_hidden: config.showHidden,
    strict_range_check: config.strictRangeCheck,
  };
}

class Server {
  private readonly folder = scratchFolder();
  private readonly child: ChildProcess;
  private calls = 0;
  private complaint = '';
  private hasEnded = false;
  private onAnswer: ((line?: string) => void) | undefined;

  constructor(python: string, libraries: readonly string[]) {
    // A KCL program gets none of the user's variables.
    const env = { HOME: this.folder, PYTHONPATH: libraries.join(delimiter) };
    const child = spawn(python, ['-c', SERVE, this.folder], { cwd: this.folder, env });
    const end = () => {
      this.hasEnded = true;
      rmSync(this.folder, { recursive: true, force: true });
      this.onAnswer?.();
    };
    child.on('error', end).on('close', end);
    child.stdin.on('error', () => child.kill('SIGKILL'));
    child.stderr.on('data', (text: Buffer) => (this.complaint = (this.complaint + text.toString()).slice(-2000)));
    createInterface({ input: child.stdout }).on('line', (line) => this.onAnswer?.(line));
    // Only the timer of a call keeps Node running.
    child.unref();
    for (const pipe of [child.stdin, child.stdout, child.stderr]) (pipe as Socket).unref();
    this.child = child;
  }

  get isSpent(): boolean {
    return this.hasEnded || this.calls >= MAX_CALLS;
  }

  async run(job: Job): Promise<Outcome> {
    const { child } = this;
    const folder = join(this.folder, job.program.digest);
    if (!existsSync(folder)) writeProgram(job.program, folder);
    const timer = setTimeout(() => {
      this.complaint = `it ran past the limit of ${MAX_SECONDS} seconds`;
      child.kill('SIGKILL');
      this.hasEnded = true;
      this.onAnswer?.();
    }, MAX_SECONDS * 1000);
    const line = await new Promise<string | undefined>((resolve) => {
      this.onAnswer = resolve;
      child.stdin?.write(`${JSON.stringify(argumentsOf(job, folder))}\n`);
    });
    clearTimeout(timer);
    if (++this.calls >= MAX_CALLS) child.stdin?.end();
    if (line === undefined) {
      const cause = this.complaint.trim().split('\n').at(-1) || (child.signalCode ?? 'it gave no reason');
      throw new CannotRun(`the KCL compiler stopped: ${cause}.`, 'Look for endless recursion, or a very long loop.');
    }
    const { yaml, error } = JSON.parse(line) as Outcome;
    return { yaml, error: withoutFolder(error, folder) };
  }
}

/** Undefined unless the command is a Python that has kcl-lib. It takes one call at a time. */
export function pythonCompiler(command: string): Compiler | undefined {
  const options = { encoding: 'utf8', env: process.env, timeout: MAX_SECONDS * 1000 } as const;
  const { status, stdout } = spawnSync(command, ['-c', PROBE], options);
  const found = status === 0 ? /^\[".*\]/m.exec(stdout)?.[0] : undefined;
  if (found === undefined) return undefined;
  const [python = command, ...libraries] = JSON.parse(found) as string[];
  let server: Server | undefined;
  return (job) => {
    if (!server || server.isSpent) server = new Server(python, libraries);
    return server.run(job);
  };
}
