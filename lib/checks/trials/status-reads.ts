// What steps other than templates read of a composed resource's status, so that a stand-in value can be made for it.
import { segments } from '../../kubernetes/field-path';
import type { Struct } from '../../simulator/functions/protocol';
import { at, listAt, mapAt, textAt } from '../fields';
import { ANY, Read } from '../reads/read';

/** Such as `ocds["db"]?.Resource.status.atProvider.address`, or the end of that, read from a variable. */
const KCL_READ = /(?:\["([^"]+)"\]\??\.Resource\??)?\.status((?:\??\.\w+\b(?!\()|\??\[\d\])+)/g;

function readAt(request: Read, key: string, path: readonly (string | number)[]): Read {
  return ['observed', 'resources', key, 'resource', ...path].reduce<Read>((read, step) => {
    read.type ??= typeof step === 'number' ? 'list' : 'map';
    if (typeof step === 'number') read.leastItems = Math.max(read.leastItems, step + 1);
    return read.child(typeof step === 'number' ? ANY : step);
  }, request);
}

function addKclReads(request: Read, code: string): void {
  for (const [, key, rest = ''] of code.matchAll(KCL_READ)) {
    const path = ['status', ...segments(rest.replaceAll('?', ''))];
    // Any other status that is read through a variable may be the XR's own.
    if (key !== undefined || path[1] === 'atProvider') readAt(request, key ?? ANY, path);
  }
}

function addReadinessCheck(request: Read, key: string, check: unknown): void {
  const path = segments(textAt(check, 'fieldPath') ?? '');
  if (path[0] !== 'status') return;
  const read = readAt(request, key, path);
  const type = textAt(check, 'type');
  const [text, number] = [textAt(check, 'matchString'), at(check, 'matchInteger')];
  if (type === 'MatchString' && text !== undefined) read.equals.add(text);
  if (type === 'MatchInteger' && typeof number === 'number') {
    read.type = 'number';
    read.fallbacks.add(number);
  }
  if (type === 'MatchTrue') {
    read.type = 'boolean';
    read.fallbacks.add(true);
  }
}

function addCopiedFields(request: Read, key: string, patch: unknown): void {
  if (!/^(Combine)?To/.test(textAt(patch, 'type') ?? '')) return;
  for (const from of [patch, ...listAt(patch, 'combine.variables')]) {
    const path = segments(textAt(from, 'fromFieldPath') ?? '');
    if (path[0] !== 'status' || path.length < 3) continue;
    const read = readAt(request, key, path);
    const target = segments(textAt(patch, 'toFieldPath') ?? '').at(-1);
    if (from === patch && typeof target === 'string' && !at(patch, 'transforms')) read.printedAs.add(target);
    const pattern = from === patch ? textAt(patch, ['transforms', 0, 'string', 'regexp', 'match']) : undefined;
    if (pattern !== undefined) read.tests.push({ test: 'pattern', text: pattern, isExpected: true });
  }
}

const known = new WeakMap<Struct, Read>();

/** For a KCL step, what its code names. For patch-and-transform, what its checks and patches wait for. */
export function statusReadsOf(input: Struct): Read {
  let request = known.get(input);
  if (request) return request;
  known.set(input, (request = new Read()));
  for (const code of Object.values(mapAt(input, 'program.files'))) addKclReads(request, String(code));
  // A resource with a required patch is held back until the field is there, which is often a copy of a status.
  const waits = JSON.stringify([input.resources, input.patchSets]).includes('"fromFieldPath":"Required"');
  for (const resource of listAt(input, 'resources')) {
    const key = textAt(resource, 'name') ?? '';
    for (const check of listAt(resource, 'readinessChecks')) addReadinessCheck(request, key, check);
    for (const patch of waits ? listAt(resource, 'patches') : []) addCopiedFields(request, key, patch);
  }
  return request;
}
