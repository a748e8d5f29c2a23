import { leavesOf, printPath, withValueAt } from '../../kubernetes/field-path';
import { admit } from '../../schema/admission';
import type { OpenApiSchema } from '../../schema/openapi';
import type { Run } from '../runs';
import { schemaAtPath } from '../schemas';
import { unlessRefused } from './run';
import type { Trial } from './trial';

/** One field of a settled XR was given another value that its XRD admits. */
export interface Edit {
  readonly field: string;
  readonly trial: Trial;
}

const MAX_EDITS = 8;

function alternativesTo(value: string | number, schema: OpenApiSchema | undefined): unknown[] {
  if (schema?.enum) return schema.enum.filter((one) => one !== value);
  if (typeof value === 'number') return [value + 1, value - 1];
  return [value.replace(/\d+/, (digits) => String(Number(digits) + 1)), `${value}x`].filter((one) => one !== value);
}

/** Edits, each in a simulator of its own, the fields of an XR's spec that may reach `sensitive`. */
export async function* editsOf(run: Run, sensitive: readonly unknown[]): AsyncIterable<Edit> {
  const { final, xrd } = run;
  const version = xrd.definition.spec.versions.find(({ referenceable }) => referenceable);
  const schema = version && xrd.definition.schemaOf(version);
  if (!final || !schema) return;
  const texts = leavesOf(sensitive).map(([, value]) => String(value));

  const edits = leavesOf(final.spec, ['spec']).flatMap(([path, value]) => {
    if (/^(crossplane|composition\w+|claimRef)$/.test(String(path[1]))) return [];
    // Any other edit of a list's item is likely to add one thing and remove another. One item stands for all.
    const indexes = path.filter((key) => typeof key === 'number');
    if (indexes.length > 0 && (indexes.some((index) => index > 0) || !schemaAtPath(schema, path)?.enum)) return [];
    if (typeof value !== 'number' && (typeof value !== 'string' || value === '')) return [];
    // A choice is often mapped to other text, as `eu` is to a cloud's name for a region.
    if (!texts.some((text) => schemaAtPath(schema, path)?.enum ?? text.includes(String(value)))) return [];
    const edited = alternativesTo(value, schemaAtPath(schema, path))
      .map((other) => withValueAt({ ...final }, printPath(path), other))
      .find((xr) => admit(schema, xr, final).problems.length === 0);
    return edited ? [{ field: printPath(path), patch: { spec: edited.spec } }] : [];
  });
  for (const { field, patch } of edits.slice(0, MAX_EDITS)) {
    const trial = await run.again();
    const edited = await unlessRefused(async () => {
      trial?.xr.patch(patch);
      await trial?.runOn();
      return trial;
    });
    if (edited) yield { field, trial: edited };
  }
}
