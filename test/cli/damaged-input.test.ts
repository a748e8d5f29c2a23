import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { leavesOf } from '../../lib/kubernetes/field-path';
import { cases } from '../checks/cases';
import { folderOf } from '../checks/folders';
import { api, configMap, doc, object, text, xr } from '../checks/manifests';
import { runCommand } from './run-command';

const JAVASCRIPT =
  /TypeError|RangeError|Cannot (read prop|convert|destructure|use 'in')|is not (a function|iterable)|\[object Object\]|unexpected type|\bundefined\b/;
const ODD = [undefined, null, 7, -1, 'text', '', [], [null], ['a'], [{}], {}, { a: null }, true];

const fields = {
  size: {
    ...text,
    enum: ['a', 'b'],
    default: 'a',
    'x-kubernetes-validations': [{ rule: 'self != "c"', message: 'no' }],
  },
  users: { type: 'array', maxItems: 3, items: object({ name: { ...text, pattern: '^a' } }, { required: ['name'] }) },
  tags: { type: 'object', additionalProperties: text },
  either: { ...text, anyOf: [{ minLength: 1, enum: ['a'] }], not: { pattern: 'b' } },
};
const crossplane = { compositionRef: { name: 'app' }, compositionSelector: { matchLabels: { a: 'b' } } };
const owner = { apiVersion: 'v1', kind: 'ConfigMap', name: 'owner', uid: '1' };
const exported = {
  ...xr({ size: 'a', crossplane }),
  metadata: {
    ...xr().metadata,
    labels: { a: 'b' },
    annotations: { a: 'b' },
    finalizers: ['a/b'],
    ownerReferences: [owner],
  },
};
const whole = [...api(doc('a', configMap({ size: '{{ $xr.spec.size }}' })), fields), exported];

/** A copy with the field at a path replaced, or removed. */
function replaced(value, [key, ...rest]: any[], by) {
  if (key === undefined) return by;
  const copy = Array.isArray(value) ? [...value] : { ...value };
  copy[key] = replaced(value[key], rest, by);
  return copy;
}

test('a damaged field gives a result or a refusal in our own words, from every command', async () => {
  const written = cases.map(([, , build]) => [build(true)].flat(3)).filter((all) => all.every((one) => one.kind));
  const [old, now, output] = [folderOf(), folderOf(), folderOf()];
  const save = (folder, all) => {
    writeFileSync(join(folder, 'all.json'), JSON.stringify(all));
    writeFileSync(join(folder, 'xr.txt'), JSON.stringify(all.find((one) => one?.metadata?.name === 'shop') ?? xr()));
  };
  const commands = [
    ['check', now],
    ['diff', old, now],
    ['diff', now, old],
    ['audit', now],
    ['render', join(now, 'xr.txt'), now],
    ['docs', now, '--output', output],
  ];
  const faults = new Map<string, string>();
  const draws = fc.tuple(
    fc.oneof(fc.constant(whole), fc.constantFrom(...written)),
    fc.nat(),
    fc.nat(),
    fc.constantFrom<unknown>(...ODD),
  );
  const options = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 25), unbiased: true };

  for (const [all, leaf, depth, value] of fc.sample(draws, options)) {
    const leaves = leavesOf(all);
    const [full] = leaves[leaf % leaves.length];
    const path = full.slice(0, Math.max(2, full.length - (depth % 3)));
    save(old, all);
    save(now, replaced(all, [...path], value));
    for (const args of commands) {
      const said = await runCommand(...args).then(
        ({ stdout, stderr }) => new RegExp(`.*(${JAVASCRIPT.source}).*`).exec(stdout + stderr)?.[0],
        (error) => String(error.stack).split('\n').slice(0, 3).join(),
      );
      const damage = `${args[0]}, with ${all[path[0]].kind} ${path.slice(1).join('.')} = ${JSON.stringify(value)}`;
      if (said) faults.set(said, damage);
    }
  }
  expect([...faults].map(([said, damage]) => `${damage}: ${said}`)).toEqual([]);
});
