// All that we use of the CEL library, which the build bundles into this file. Only `loadCel()` may load it.
/* eslint-disable @typescript-eslint/no-restricted-imports */
export {
  celEnv,
  celFunc,
  celList,
  celMap,
  celMethod,
  CelScalar,
  isCelError,
  isCelList,
  isCelMap,
  isCelUint,
  listType,
  parse,
  plan,
} from '@bufbuild/cel';
export { strings } from '@bufbuild/cel/ext';
