import { DEFAULT_SCHEMA, Type, dump } from 'js-yaml';
import { resolvePlainScalar } from './scalars';

// js-yaml quotes a string that some implicit type would claim. This one claims what kubectl or a YAML 1.1 reader might.
const ambiguous = new Type('ambiguous', {
  kind: 'scalar',
  resolve: (text: string) =>
    resolvePlainScalar(text) !== text || /^(=|[-+]?0x[\da-f_]+|[-+]?\d[\d_]*(\.[\d_]*)?)$/i.test(text),
});
const schema = DEFAULT_SCHEMA.extend({ implicit: [ambiguous] });

/**
 * Prints documents as a YAML stream. Equal data gives equal text, since keys are sorted. No line is folded, text of
 * several lines is a block scalar, and fields that are undefined are left out.
 */
export function printYaml(documents: readonly unknown[]): string {
  return documents
    .map((document) => dump(document, { schema, sortKeys: true, lineWidth: -1, noRefs: true, quotingType: '"' }))
    .join('---\n');
}
