import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { matchers, serializer, Simulator } from 'cdk8s-crossplane/testing';
import { terraformWorkspace } from '../../examples/terraform-workspace/main';
import { runCommand } from '../cli/run-command';
import { lockedText } from './locked-output';
import { manifestsUnder } from './manifests';
import { synthesisedFiles } from './synthesised-files';

expect.extend(matchers);
expect.addSnapshotSerializer(serializer);
const folder = join(__dirname, '../../examples/terraform-workspace');
const crd = join(folder, 'workspace-crd.yaml');
const files = synthesisedFiles(terraformWorkspace);

test('its output is locked', () => expect(lockedText(files)).toMatchSnapshot());

test('the committed kind is what the import command writes', async () => {
  const output = mkdtempSync(join(tmpdir(), 'example-'));
  const kindIn = (root: string) => readFileSync(join(root, 'tf.m.upbound.io/v1beta1/Workspace.ts'), 'utf8');
  try {
    expect((await runCommand('import', crd, '--output', output)).code).toBe(0);
    expect(kindIn(join(folder, 'imports'))).toBe(kindIn(output));
  } finally {
    rmSync(output, { recursive: true });
  }
});

test("the XR is Ready once the Workspace has the module's output", async () => {
  const sim = new Simulator([crd, manifestsUnder(files)]);
  const [orders] = sim.xrs;
  await sim.settle({ healthy: () => ({ atProvider: { outputs: null } }) });
  expect(orders).toBeWaitingFor('outputs.fqdn');

  orders.resource('workspace').become('healthy', { atProvider: { outputs: { fqdn: 'orders.internal.example.org.' } } });
  await sim.settle();
  expect(orders).toBeReady();
  expect(orders.status.fqdn).toBe('orders.internal.example.org.');
  expect(orders).toMatchSnapshot();
});
