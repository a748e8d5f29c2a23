import type { MapShape } from '../../shapes';
import type { Struct } from '../protocol';

export interface Config {
  readonly arguments?: readonly string[];
  readonly settings?: readonly string[];
  readonly overrides?: readonly string[];
  readonly pathSelectors?: readonly string[];
  readonly vendor?: boolean;
  readonly sortKeys?: boolean;
  readonly showHidden?: boolean;
  readonly disableNone?: boolean;
  readonly strictRangeCheck?: boolean;
}

export interface Spec {
  readonly source?: string;
  readonly dependencies?: string;
  readonly target?: string;
  readonly params?: Struct;
  readonly config?: Config;
  readonly resources?: readonly { readonly name?: string; readonly base?: Struct }[];
}

export const INPUT: MapShape = {
  spec: {
    source: 'string',
    dependencies: 'string',
    target: 'string',
    params: {},
    config: {
      arguments: ['string'],
      settings: ['string'],
      overrides: ['string'],
      pathSelectors: ['string'],
      vendor: 'boolean',
      sortKeys: 'boolean',
      showHidden: 'boolean',
      disableNone: 'boolean',
      strictRangeCheck: 'boolean',
    },
    resources: [{ name: 'string', base: {} }],
  },
};

const ADDRESS = /^(oci:\/\/|https?:\/\/|git::|github\.com|gitlab\.com\/|bitbucket\.org\/)/;

/** function-kcl takes for code whatever looks like neither an address nor a path. */
export const kindOfSource = (source: string): 'address' | 'path' | 'code' =>
  ADDRESS.test(source) ? 'address' : /^[./]/.test(source) ? 'path' : 'code';
