import type { Fn } from '../node';
import { COLLECTION_FUNCTIONS } from './collections';
import type { FunctionDescription } from './description';
import { DOCUMENT_FUNCTIONS } from './documents';
import { LOGIC_FUNCTIONS } from './logic';
import { NETWORK_FUNCTIONS } from './networks';
import { NUMBER_FUNCTIONS } from './numbers';
import { PATTERN_FUNCTIONS } from './patterns';
import { POSITION_FUNCTIONS } from './positions';
import { TEXT_FUNCTIONS } from './text';

/** Every function of the expression language. One that lacks a line, or a part of one, does not compile. */
export const FUNCTIONS: Readonly<Record<Fn, FunctionDescription>> = {
  ...TEXT_FUNCTIONS,
  ...NUMBER_FUNCTIONS,
  ...LOGIC_FUNCTIONS,
  ...COLLECTION_FUNCTIONS,
  ...POSITION_FUNCTIONS,
  ...PATTERN_FUNCTIONS,
  ...NETWORK_FUNCTIONS,
  ...DOCUMENT_FUNCTIONS,
};
