import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export interface RunningFunction {
  readonly address: string;
  stop(): Promise<void>;
}

const HOST = '127.0.0.1';

async function freePort() {
  const server = createServer().listen(0, HOST);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

function listens(port: number) {
  const socket = connect(port, HOST);
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** Starts `$CROSSPLANE_BIN_DIR/function-<name>` without TLS, on a free loopback port. */
export async function startFunction(name: string): Promise<RunningFunction> {
  const folder = process.env.CROSSPLANE_BIN_DIR;
  if (!folder) throw new Error(`CROSSPLANE_BIN_DIR is not set. Set it to the folder that holds function-${name}.`);
  const program = join(folder, `function-${name}`);
  if (!existsSync(program)) throw new Error(`${program} is missing. Put function-${name} in CROSSPLANE_BIN_DIR.`);

  const port = await freePort();
  const address = `${HOST}:${port}`;
  const child = spawn(program, ['--insecure', '--address', address], { stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  child.stderr.on('data', (chunk) => (log = (log + chunk).slice(-4000)));
  await once(child, 'spawn');
  const closed = once(child, 'close');
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  const stop = async () => {
    process.off('exit', kill);
    kill();
    await closed;
  };

  const deadline = Date.now() + 60_000;
  while (!(await listens(port))) {
    if (child.exitCode !== null || child.signalCode !== null || Date.now() > deadline) {
      await stop();
      throw new Error(`function-${name} did not come to listen on ${address}.\n${log}`);
    }
    await sleep(25);
  }
  return { address, stop };
}
