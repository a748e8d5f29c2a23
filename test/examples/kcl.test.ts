import { kcl } from '../../examples/kcl/main';
import { lockedOutput } from './locked-output';

test('its output is locked, with the module in the stage of the function that mounts it', () => {
  const output = lockedOutput(kcl);
  expect(output).toContain('### control-plane/2-packages/configmap.crossplane-system.kcl-module-helpers.yaml');
  expect(output).not.toContain('function-go-templating');
  expect(output).toMatchSnapshot();
});
