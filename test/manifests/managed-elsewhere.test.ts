import { factsLine, readRequirements } from '../../lib/manifests/managed-elsewhere';

test('the facts that synth writes are read back, also after Git changes the line ends', () => {
  const text = `# Title\n\n${factsLine(['core', 'function-kcl'])}`;
  expect(readRequirements(text, 'a')).toEqual(['core', 'function-kcl']);
  expect(readRequirements(text.replaceAll('\n', '\r\n'), 'a')).toEqual(['core', 'function-kcl']);
});

test("0.1.0's prose is read, and nobody else's", () => {
  const list = [
    '- Crossplane 2.1.0 or later, in the namespace `crossplane-system`',
    '- Provider `provider-kubernetes`, from `example.org/provider-kubernetes:v1`',
    '  - argument `--sanitize-secrets`',
    '- A ClusterRole labelled `rbac.crossplane.io/aggregate-to-crossplane: "true"`',
  ].join('\n');
  const parts = readRequirements(`# What this control plane must provide\n\n${list}`, 'a');
  expect(parts).toEqual(['core', 'rbac', 'provider-kubernetes']);
  expect(readRequirements(`# Our notes\n\n${list}`, 'a')).toEqual([]);
});
