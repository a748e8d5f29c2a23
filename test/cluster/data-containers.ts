import { mkdirSync, writeFileSync } from 'node:fs';
import { cellNamed, platformOf } from '../platform/data-service/cells';
import { run, type Sandbox } from './servers';
import { expand } from './servers/kubelet/environment';

/** Passwords that a shell, SQL, psql, Redis' configuration or Kubernetes could each take for syntax. */
export const AWKWARD = [`it's "a" \\n $HOME $(id) \`id\` :'x' %s ; -- # é`, ' two\nlines\n', '-h'];

/** The pod of a composed resource, as a cell renders it. */
export async function renderedPod(title: string, key: string, spec = {}) {
  const { xr } = await platformOf(cellNamed(title)).settled(spec);
  return xr.resource(key).field('spec.template.spec');
}

/** A container's literal variables under those that a kubelet or the network would supply, and a command of it. */
export function invocation(container: any, words: string[], supplied: Record<string, string>) {
  const literal = container.env.filter(({ value }) => value !== undefined).map(({ name, value }) => [name, value]);
  expect(container.env.map(({ name }) => name)).toEqual(expect.arrayContaining(Object.keys(supplied)));
  const env = { ...Object.fromEntries(literal), ...supplied };
  return { command: words.map((word) => expand(word, env)), env };
}

export async function probe(container: any, supplied: Record<string, string>): Promise<string> {
  const { command, env } = invocation(container, container.readinessProbe.exec.command, supplied);
  return run(command, { env });
}

/** Runs a prober's probe with this password in its mounted Secret. */
export function logIn(sandbox: Sandbox, prober: any, password: string, address: Record<string, string>) {
  const CREDENTIALS_DIR = sandbox.path('credentials');
  mkdirSync(CREDENTIALS_DIR, { recursive: true });
  writeFileSync(`${CREDENTIALS_DIR}/password`, password);
  return probe(prober, { ...address, CREDENTIALS_DIR });
}
