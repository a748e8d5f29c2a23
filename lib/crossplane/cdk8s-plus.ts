import type * as Plus from 'cdk8s-plus-28';

/** cdk8s-plus takes longer to load than most apps take to synthesise, so only those that use it pay. */
export function plus(): typeof Plus {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require('cdk8s-plus-28') as typeof Plus;
}
