import type * as Generated from '../../../imports/crossplane/inputs';

/** The schemas of the pinned functions' inputs, by each function's usual name. */
// eslint-disable-next-line @typescript-eslint/no-require-imports -- few commands need them
export const inputSchemas = () => (require('../../../imports/crossplane/inputs') as typeof Generated).schemas;
