import { leavesOf, printPath } from '../../kubernetes/field-path';
import { isBuiltIn } from '../../kubernetes/kinds';
import { groupKind } from '../../kubernetes/manifest';
import { resolvePlainScalar } from '../../manifests/scalars';
import { at, listAt, mapAt } from '../fields';
import { containersOf, hasAnnotationsRewritten } from '../resources';
import type { StaticRule } from '../rule';

// Numbers to Go's YAML, and text to the YAML 1.1 that cdk8s writes.
const SPELLING = '[-+]?0[oOXB][\\dA-Fa-f_]+';
const [LEFT_BARE, LEFT_BARE_IN_JSON] = [new RegExp(`^${SPELLING}$`), new RegExp(`"${SPELLING}"`)];

export const textChangesType: StaticRule = {
  id: 'text-changes-type',
  level: 'error',
  finds: 'Text that Kubernetes will read as a number or a boolean.',
  because:
    'An unquoted `no`, `1.10` or `0o10` is not text to Kubernetes, so a label, an environment variable or a ' +
    'ConfigMap with one is refused or changed. cdk8s leaves a few such spellings unquoted.',
  fix: 'Put the value in quotes. In a typed composition, wrap it in str. In a template, print it with quote.',

  *check({ resources, inventory }) {
    for (const resource of resources) {
      const { manifest } = resource;
      const maps = [
        ['metadata', 'labels'],
        ...(hasAnnotationsRewritten(resource) ? [] : [['metadata', 'annotations']]),
        ...(groupKind(manifest) === 'ConfigMap' ? [['data']] : []),
      ];
      const variables = (isBuiltIn(manifest) ? containersOf(resource) : []).flatMap(({ container, path }) =>
        listAt(container, 'env').map((_, index) => [...path, 'env', index, 'value']),
      );
      for (const path of [
        ...maps.flatMap((map) => Object.keys(mapAt(manifest, map)).map((key) => [...map, key])),
        ...variables,
      ]) {
        const value = at(manifest, path);
        if (typeof value !== 'number' && typeof value !== 'boolean') continue;
        yield {
          at: resource.site(path),
          message: `${resource.label} has a ${typeof value} at ${printPath(path)}, which must be text.`,
        };
      }
    }
    for (const source of inventory.manifests.filter(({ origin }) => origin.constructPath !== undefined)) {
      if (!LEFT_BARE_IN_JSON.test(JSON.stringify(source.manifest))) continue;
      for (const [path, value] of leavesOf(source.manifest)) {
        if (typeof value !== 'string' || !LEFT_BARE.test(value) || resolvePlainScalar(value) === value) continue;
        const message = `cdk8s writes the text "${value}" at ${printPath(path)} without quotes, and Kubernetes reads that as a number.`;
        yield { at: { source, path }, message, fix: 'Spell the value in another way.' };
      }
    }
  },
};
