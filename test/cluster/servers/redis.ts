import { run } from './command';
import { freePort } from './ports';
import type { Program } from './program';
import { Sandbox } from './sandbox';
import { requirePrograms } from './search-path';

export interface Redis {
  readonly host: string;
  readonly port: number;
  readonly server: Program;
  /** Runs a command through redis-cli, with the password that the server started with. */
  command(...words: string[]): Promise<string>;
  stop(): Promise<void>;
}

/** Starts a real Redis on a free loopback port. It saves nothing. */
export async function startRedis({ password }: { password?: string } = {}): Promise<Redis> {
  requirePrograms('redis-server', 'redis-cli');
  return Sandbox.open(async (sandbox) => {
    const [host, port] = ['127.0.0.1', await freePort()];
    const command = (...words: string[]) =>
      run(['redis-cli', '-e', '-h', host, '-p', `${port}`, ...words], {
        env: password ? { REDISCLI_AUTH: password } : {},
      });
    const server = await sandbox.start({
      name: 'redis-server',
      cwd: sandbox.folder,
      args: ['--bind', host, '--port', `${port}`, '--save', '', '--requirepass', password ?? ''],
      ready: () => command('PING'),
    });
    return { host, port, server, command, stop: () => sandbox.close() };
  });
}
