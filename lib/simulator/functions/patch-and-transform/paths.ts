// Crossplane's field paths on Go values. A patch passes over a field that is not found, and fails on any other fault.
import { adopt, encodeJson } from '../../../go-template/engine/go/json';
import { type Dict, float, isDict, isList, lookup, newDict, type Value } from '../../../go-template/engine/go/values';
import { childPath, type FieldPath, printPath, segments } from '../../../kubernetes/field-path';
import type { Struct } from '../protocol';
import { Fatal } from '../responses';

export class NotFound extends Fatal {}

const MAX_INDEX = 1024;
const WELL_FORMED = /^(?:[^.[\]]+|\[[^[\]]+\])(?:\.[^.[\]]+|\[[^[\]]+\][^.[\]]*)*$/;

/** A protobuf Struct has only floats, so `%d` misprints a whole number of the XR. */
export const fromWire = (json: unknown): Value => adopt(json, float);
export const fromJson = (json: unknown): Value => adopt(json, (number) => number);
export const toJson = (value: Value): unknown => JSON.parse(encodeJson(value));
export const toStruct = (value: Dict) => toJson(value) as Struct;

export function parsePath(path: string): FieldPath {
  if (WELL_FORMED.test(path)) return segments(path);
  throw new Fatal(`cannot parse path ${JSON.stringify(path)}`);
}

export function read(root: Value, path: FieldPath): Value {
  return path.reduce<Value>((parent, key, depth) => {
    const above = () => printPath(path.slice(0, depth));
    if (typeof key === 'number') {
      if (!isList(parent)) throw new Fatal(`${above()}: not an array`);
      if (key >= parent.length) throw new NotFound(`${childPath(above(), key)}: no such element`);
      return parent[key];
    }
    if (parent === null) throw new NotFound(`${above()}: expected map, got nil`);
    if (!isDict(parent)) throw new Fatal(`${above()}: not an object`);
    const value = lookup(parent, key);
    if (value === undefined) throw new NotFound(`${childPath(above(), key)}: no such field`);
    return value;
  }, root);
}

/** Undefined where the field is not found. */
export function find(root: Value, path: FieldPath): Value {
  try {
    return read(root, path);
  } catch (error) {
    if (error instanceof NotFound) return undefined;
    throw error;
  }
}

/** Makes the maps and lists on the way. The value passes through JSON, which turns a whole float into an integer. */
export function write(root: Dict, path: FieldPath, value: Value): void {
  const large = path.find((key) => typeof key === 'number' && key > MAX_INDEX);
  if (large !== undefined) throw new Fatal(`index ${large} is greater than max allowed index ${MAX_INDEX}`);
  let parent: Value = root;
  for (const [depth, key] of path.entries()) {
    const isIndex = typeof key === 'number';
    if (!(isIndex ? isList(parent) : isDict(parent))) {
      throw new Fatal(`${printPath(path.slice(0, depth))} is not an ${isIndex ? 'array' : 'object'}`);
    }
    const fields = parent as Dict;
    if (isList(parent)) while (parent.length <= Number(key)) parent.push(null);
    const next = path[depth + 1];
    const child = lookup(fields, String(key));
    if (next === undefined) fields[key] = fromJson(toJson(value));
    else if (child === (isIndex ? null : undefined)) fields[key] = typeof next === 'number' ? [] : newDict();
    parent = fields[key];
  }
}

/** Each path that exists, with every `[*]` replaced. */
export function expand(root: Dict, path: FieldPath): FieldPath[] {
  const star = path.indexOf('*');
  const parent = find(root, star < 0 ? path : path.slice(0, star));
  if (parent === undefined) return [];
  if (star < 0) return [path];
  const above = printPath(path.slice(0, star));
  if (parent === null) throw new NotFound(`wildcard field "${above}" is not found in the path`);
  if (!isList(parent) && !isDict(parent)) throw new Fatal(`"${above}": unexpected wildcard usage`);
  const keys = isList(parent) ? [...parent.keys()] : Object.keys(parent);
  return keys.flatMap((key) => expand(root, path.with(star, key)));
}
