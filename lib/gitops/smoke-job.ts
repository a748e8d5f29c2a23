import { createHash } from 'node:crypto';
import type { Container } from '../../imports/kubernetes/core';
import { at } from '../kubernetes/fields';
import type { ObjectManifest } from '../kubernetes/manifest';
import type { Stage } from './stages';

/** The smoke test's Job with the app's digest in its pod template, so that a tool replaces it after any change. */
export function withAppDigest(job: ObjectManifest, stages: readonly Stage[]): ObjectManifest {
  const manifests = stages.map(({ objects }) => objects.map(({ manifest }) => manifest));
  const digest = createHash('sha256').update(JSON.stringify(manifests)).digest('hex').slice(0, 16);
  const copy = structuredClone(job);
  const metadata = at(copy, 'spec.template.metadata') as { annotations?: object };
  metadata.annotations = { ...metadata.annotations, 'checksum/control-plane': digest };
  return copy;
}

/**
 * The Job for a tool that starts it beside the XRs. A cloud may take any time, so the Job's timeout starts only once an
 * XR is Ready.
 */
export function awaitingReady(job: ObjectManifest): ObjectManifest {
  const copy = structuredClone(job);
  delete (copy.spec as { activeDeadlineSeconds?: number }).activeDeadlineSeconds;
  for (const container of at(copy, 'spec.template.spec.containers') as Container[]) {
    Object.assign(container, { env: [...(container.env ?? []), { name: 'AWAIT_READY', value: 'true' }] });
  }
  return copy;
}
