// KCL's compiler as the `kcl` program, which is started for each call.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { CannotRun } from '../step-files';
import { type Compiler, type Job, MAX_SECONDS, type Outcome, scratchFolder, withoutFolder, writeProgram } from './job';

function flagsOf({ program, config }: Job, folder: string): string[] {
  const switches = {
    disable_none: config.disableNone,
    sort_keys: config.sortKeys,
    show_hidden: config.showHidden,
    strict_range_check: config.strictRangeCheck,
  };
  return [
    ...Object.entries(program.packages).map(([name, path]) => `--external=${name}=${join(folder, path)}`),
    ...(config.overrides ?? []).map((one) => `--overrides=${one}`),
    ...(config.pathSelectors ?? []).map((one) => `--path_selector=${one}`),
    ...Object.entries(switches).flatMap(([name, isOn]) => (isOn ? [`--${name}`] : [])),
  ];
}

function run(command: string, job: Job, folder: string): Outcome {
  const [settings, output] = [join(folder, 'settings.yaml'), join(folder, 'output.yaml')];
  writeProgram(job.program, folder);
  // Observed state is too long for a command line.
  const options = Object.entries(job.options).map(([key, value]) => `{"key":${JSON.stringify(key)},"value":${value}}`);
  writeFileSync(settings, `{"kcl_options":[${options.join(',')}]}`);
  const entries = job.program.entries.map((entry) => join(folder, entry));
  const { error, status, stderr } = spawnSync(
    command,
    ['run', ...entries, `--setting=${settings}`, `--output=${output}`, '--no_style', ...flagsOf(job, folder)],
    // A KCL program gets none of the user's variables.
    { cwd: folder, env: { HOME: folder }, encoding: 'utf8', timeout: MAX_SECONDS * 1000 },
  );
  if (status === 0 && existsSync(output)) return { yaml: readFileSync(output, 'utf8'), error: '' };
  if (!error && /error\[E\w+\]|EvaluationError/.test(stderr)) return { yaml: '', error: withoutFolder(stderr, folder) };
  throw new CannotRun(
    `${command} failed: ${error?.message ?? stderr.trim()}.`,
    'Run `pip install kcl-lib`, which is then used in its place.',
  );
}

/** Undefined unless `kcl` is on PATH. */
export function commandCompiler(): Compiler | undefined {
  const name = process.platform === 'win32' ? 'kcl.exe' : 'kcl';
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const command = folders.map((folder) => join(folder, name)).find(existsSync);
  if (command === undefined) return undefined;
  return async (job) => {
    const folder = scratchFolder();
    try {
      return await Promise.resolve(run(command, job, folder));
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  };
}
