import { fromBase64 } from '../../kubernetes/values';
import type { Field } from '../field';
import { amount } from './containers';
import { CONFIG_KEY, DNS_SUBDOMAIN, type Validations } from './texts';

const MAX_DATA_BYTES = 1024 * 1024;

const SECRET_KEYS = new Map([
  ['kubernetes.io/tls', ['tls.crt', 'tls.key']],
  ['kubernetes.io/dockerconfigjson', ['.dockerconfigjson']],
  ['kubernetes.io/dockercfg', ['.dockercfg']],
  ['kubernetes.io/ssh-auth', ['ssh-privatekey']],
]);

/** The keys and the size of a ConfigMap's or a Secret's data. */
function data(plain: Field, encoded: Field): void {
  const [isKey, description] = CONFIG_KEY;
  let size = 0;
  for (const entry of [...plain.children, ...encoded.children]) {
    if (!isKey(String(entry.key))) entry.invalid(description, entry.key);
    size += Buffer.byteLength(entry.text, entry.parent === encoded ? 'base64' : 'utf8');
  }
  if (size > MAX_DATA_BYTES)
    plain.parent?.child('data').refuse(`Too long: may not be more than ${MAX_DATA_BYTES} bytes`);
}

function isJsonObject(text: string): boolean {
  try {
    return typeof JSON.parse(text) === 'object';
  } catch {
    return false;
  }
}

function secret(object: Field): void {
  const [plain, encoded, type] = [object.child('stringData'), object.child('data'), object.child('type').text];
  data(plain, encoded);
  const has = (key: string) => plain.child(key).exists || encoded.child(key).exists;
  for (const key of SECRET_KEYS.get(type) ?? []) {
    if (!has(key)) encoded.child(key).missing(`for the type ${type}`);
    else if (key.startsWith('.docker') && !isJsonObject(plain.child(key).text || fromBase64(encoded.child(key).text))) {
      encoded.child(key).refuse('Invalid value: must be JSON');
    }
  }
  if (type === 'kubernetes.io/basic-auth' && !has('username') && !has('password')) {
    encoded.child('password').missing(`for the type ${type}`);
  }
  if (type === 'kubernetes.io/service-account-token') {
    object.at('metadata.annotations').child('kubernetes.io/service-account.name').require();
  }
}

function volume(spec: Field, size: Field): void {
  const modes = spec.child('accessModes').require();
  if (modes.children.length > 1 && modes.children.some(({ text }) => text === 'ReadWriteOncePod')) {
    modes.forbid('may not use ReadWriteOncePod with other access modes');
  }
  if ((amount(size.require()) ?? 1n) <= 0n) size.invalid('must be greater than zero');
  spec.child('storageClassName').matches(DNS_SUBDOMAIN);
}

export const storageValidations: Validations = {
  'core.Secret': secret,
  'core.ConfigMap'(object) {
    data(object.child('data'), object.child('binaryData'));
    for (const { key } of object.child('binaryData').children) {
      object.child('data').child(String(key)).forbid('binaryData has this key too');
    }
  },
  'core.PersistentVolumeClaim': (claim) => claim.child('spec').require(),
  'core.PersistentVolumeClaimSpec': (spec) => volume(spec, spec.at('resources.requests.storage')),
  'core.PersistentVolume': (object) => volume(object.child('spec'), object.at('spec.capacity.storage')),
  'core.ResourceQuotaSpec'(spec) {
    const standard = /^((requests\.|limits\.)?(cpu|memory|ephemeral-storage|hugepages-.*)|requests\.storage|storage)$/;
    const counted = /^(pods|services(\.(nodeports|loadbalancers))?|secrets|configmaps|persistentvolumeclaims)$/;
    const other = /^(replicationcontrollers|resourcequotas|.+\/.+)$/;
    const isKnown = (name: string) => [standard, counted, other].some((pattern) => pattern.test(name));
    spec.child('hard').keysMatch([isKnown, 'must be a standard resource for quota, or a name with a domain']);
    for (const one of spec.child('hard').children) if ((amount(one) ?? 0n) < 0n) one.invalid('must not be negative');
  },
  'storage.StorageClass': (object) => object.child('reclaimPolicy').among(['Delete', 'Retain']),
};
