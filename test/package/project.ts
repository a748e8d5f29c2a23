import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../manifests/scratch-folder';

export const ROOT = join(__dirname, '../..');

// A user's shell has none of the settings that npm and jest give to this process, and not our node_modules/.bin.
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_)|npm_config_local_prefix|JEST_|NODE_ENV|GIT_(DIR|INDEX|WORK))/.test(name),
    ),
  ),
  PATH: process.env.PATH!.replace(/[^:]*node_modules\/\.bin:/g, ''),
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_prefer_offline: 'true',
};

/** Runs a script in a folder, and returns its standard output. A failure throws with all that it printed. */
export function shell(cwd: string, script: string, ...args: string[]): string {
  const { status, stdout, stderr } = spawnSync('bash', ['-ec', script, 'bash', ...args], {
    cwd,
    env,
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(`${script}\nexited with ${status}:\n${stdout}${stderr}`);
  return stdout;
}

export const COMMIT = 'git add --all && git -c user.name=test -c user.email=test@example.org commit --quiet -m Change';

export const readText = (...path: string[]) => readFileSync(join(...path), 'utf8');

/** The work tree as it is now, committed or not, as a git URL and as a tarball. */
export function publish() {
  const clone = scratchFolder();
  const paths = shell(ROOT, 'git ls-files -z --cached --others --exclude-standard').split('\0');
  for (const path of paths.filter((one) => one && existsSync(join(ROOT, one)))) {
    cpSync(join(ROOT, path), join(clone, path));
  }
  shell(clone, `git init --quiet && ${COMMIT}`);
  symlinkSync(join(ROOT, 'node_modules'), join(clone, 'node_modules'));
  const name = shell(clone, 'npm pack').trim().split('\n').at(-1)!;
  return { gitUrl: `git+file://${clone}`, tarball: join(clone, name) };
}
