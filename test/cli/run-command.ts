import { run } from '../../lib/cli/program';

/** Runs `cdk8s-crossplane ARGS...` in this process. */
export async function runCommand(...args: string[]) {
  const result = { stdout: '', stderr: '' };
  const code = await run(args, {
    out: (text) => (result.stdout += text),
    err: (text) => (result.stderr += text),
    interactive: false,
    exitCode: 0,
  });
  return { code, ...result };
}
