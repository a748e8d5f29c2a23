import { groupKind } from '../../kubernetes/manifest';
import { providerSwitch } from '../flags';
import type { StaticRule } from '../rule';

export const secretInObject: StaticRule = {
  id: 'secret-in-object',
  level: 'warning',
  finds: 'A Secret in an Object, where provider-kubernetes runs without `--sanitize-secrets`.',
  because:
    "The provider copies the live Secret into the Object's status, with whatever was added on the target. Anyone " +
    'who may read Objects can read it. The flag cleans the status only: what is written in the spec stays ' +
    'readable.',
  fix:
    'Run the provider with --sanitize-secrets, write the Secret with data and not stringData, and let only those ' +
    'read Objects who may read the Secret.',

  *check({ resources, inventory }) {
    const { on } = providerSwitch(inventory, 'sanitize-secrets');
    const secrets = resources.filter(({ carrier, manifest }) => carrier && groupKind(manifest) === 'Secret');
    if (on === false && secrets[0]) {
      const message = `${secrets[0].label} is copied into the Object's status, as is every other Secret in an Object.`;
      yield { at: secrets[0].site(), message };
    }
    for (const secret of on === true ? secrets.filter(({ manifest }) => 'stringData' in manifest) : []) {
      const message = `${secret.label} has stringData, which under --sanitize-secrets leaves the Object unsynced.`;
      yield { at: secret.site(['stringData']), message, fix: 'Write it as data, in base64.' };
    }
  },
};
