import { keyAnnotation } from '../kubernetes/crossplane-kinds';
import { changedFields, describeField } from '../kubernetes/field-path';
import { type KubeObject, referenceTo } from '../kubernetes/manifest';
import { sortBy } from '../kubernetes/values';
import { InputError } from '../manifests/input-error';
import { describeChange, type Write } from '../simulator/journal';

const bookkeeping = /(resourceVersion|[gG]eneration|lastTransitionTime)$/;
const maxLines = 12;

function linesOf({ before, after, target }: Write, describe = describeField): string[] {
  const object = (after ?? before) as KubeObject;
  const key = object.metadata.annotations?.[keyAnnotation];
  const name = describeChange({ ...referenceTo(object), key, target });
  if (!before || !after) return [`${name}: ${after ? 'created' : 'deleted'}`];
  const fields = changedFields(before, after).filter(({ path }) => !bookkeeping.test(path));
  return fields.map((field) => `${name}: ${describe(field)}`);
}

/** A simulation that is still changing after its last pass. */
export class UnsettledError extends InputError {
  constructor(
    /** The first sentence of the message. It quotes no value, where the rest may quote a secret. */
    readonly summary: string,
    details: string,
    /** The objects and fields that the last pass changed, without their values. */
    readonly changing: readonly string[],
  ) {
    super(`${summary} ${details}`);
  }
}

/** The error for a simulation that is still changing, from the writes of its last pass. */
export function neverSettles(writes: readonly Write[], passes: number): InputError {
  // A status that only mirrors a flapping spec is not the cause.
  const causes = writes.some(({ quiet }) => !quiet) ? writes.filter(({ quiet }) => !quiet) : writes;
  const lines = sortBy(causes, ({ target }) => (target ? 1 : 0)).flatMap((write) => linesOf(write));
  const more = lines.length > maxLines ? [`and ${lines.length - maxLines} more`] : [];
  return new UnsettledError(
    `The simulation has not settled after ${passes} passes.`,
    'The last one changed:\n' +
      [...lines.slice(0, maxLines), ...more].map((line) => `  ${line}\n`).join('') +
      'Crossplane would rewrite this without end. Read a random value back from the observed resource, leave out the ' +
      'clock, and give each object one owner. If it is only slow, raise maxPasses.',
    causes.flatMap((write) => linesOf(write, ({ path }) => path)),
  );
}
