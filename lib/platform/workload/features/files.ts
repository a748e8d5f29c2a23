import { z } from 'zod';
import { type Expr, ifPresent, keyedList, map, sha256, str, truncate, withRules } from '../../../core';
import { defineWorkloadFeature } from '../feature';
import { folder, ONE_SOURCE, sourceFields } from './fields';

/** Adds the field `files`, which mounts Secrets and ConfigMaps as read-only folders, with a file for each key. */
export function files() {
  const mount = withRules(z.object({ path: folder(), ...sourceFields() }), ONE_SOURCE);
  const volumeName = (path: Expr<string>) => str`files-${truncate(sha256(path), 8)}`;
  return defineWorkloadFeature({
    fields: {
      files: keyedList(z.array(mount).max(16), 'path')
        .optional()
        .describe('Secrets and ConfigMaps as read-only folders, with a file for each key.'),
    },
    pod: ({ xr: { spec } }) => ({
      volumes: map(spec.files, ({ path, secret, configMap }) => ({
        name: volumeName(path),
        secret: ifPresent(secret, (secretName) => ({ secretName })),
        configMap: ifPresent(configMap, (name) => ({ name })),
      })),
      volumeMounts: map(spec.files, ({ path }) => ({ name: volumeName(path), mountPath: path, readOnly: true })),
    }),
  });
}
