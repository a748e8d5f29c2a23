import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../../cluster/servers';
import type { Stack } from './stack';
import { GIT_HOST } from './web';

export const REPOSITORY_URL = `https://${GIT_HOST}/platform`;

/** The Git repository that the tools deliver. */
export async function createRepository({ webRoot }: Stack) {
  const folder = join(webRoot, 'platform');
  const dist = join(folder, 'dist');
  const author = ['-c', 'user.name=tests', '-c', 'user.email=tests@example.org'];
  const git = (...args: string[]) => run(['git', ...author, '-C', folder, ...args]);
  await run(['git', 'init', '--initial-branch=main', folder]);
  return {
    dist,
    /** Makes dist/ what these folders hold, each over the one before, and gives the commit. */
    async commit(...sources: string[]): Promise<string> {
      rmSync(dist, { recursive: true, force: true });
      for (const source of sources) cpSync(source, dist, { recursive: true });
      await git('add', '--all');
      await git('commit', '--allow-empty', '--message', 'Change the platform');
      return git('rev-parse', 'HEAD');
    },
  };
}
