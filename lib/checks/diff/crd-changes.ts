import { changedFields, valueAt } from '../../kubernetes/field-path';
import type { KubeObject } from '../../kubernetes/manifest';
import { equal } from '../../kubernetes/values';
import type { OpenApiSchema } from '../../schema/openapi';
import { at, listAt, mapAt, textAt } from '../fields';
import { breaking, UNKNOWN } from './edits/edit';
import type { ResourceChange } from './result';
import { schemaChanges } from './schema-changes';

const IMMUTABLE = ['spec.group', 'spec.names.kind', 'spec.names.plural', 'spec.scope'];

/** Classifies the changes between the specs of two versions of one CustomResourceDefinition. */
export function* crdChanges(old: KubeObject, now: KubeObject): Generator<Omit<ResourceChange, 'key' | 'subject'>> {
  const changed = (path: string) => changedFields(valueAt(old, path), valueAt(now, path), path);
  const immutable = IMMUTABLE.flatMap(changed);
  if (immutable.length > 0) yield { ...breaking('refused', 'These fields of a CRD are immutable.'), fields: immutable };
  const conversion = changed('spec.conversion');
  if (conversion.length > 0)
    yield { ...breaking(UNKNOWN, 'Stored objects are converted in another way.'), fields: conversion };

  const versionsOf = (crd: KubeObject) =>
    new Map(listAt(crd, 'spec.versions').map((one) => [textAt(one, 'name') ?? '', one]));
  const isServed = (version: unknown) => version !== undefined && at(version, 'served') !== false;
  const [olds, news] = [versionsOf(old), versionsOf(now)];
  for (const [name, version] of news) {
    if (!isServed(version) || isServed(olds.get(name))) continue;
    yield { type: 'version-added', impact: 'safe', message: `${name} is now served.`, detail: [name] };
  }
  for (const [name, from] of olds) {
    const to = news.get(name);
    if (isServed(from) ? !isServed(to) : !to && at(from, 'storage') === true) {
      const message = `${name} is no longer served, so manifests and clients that use it fail.`;
      yield { ...breaking('version-removed', message), detail: [name] };
    }
    if (!isServed(from) || !isServed(to)) continue;
    for (const subresource of ['status', 'scale']) {
      const path = `subresources.${subresource}`;
      const [before, after] = [at(from, path), at(to, path)];
      if (equal(before, after)) continue;
      // With a status subresource, a client's writes to the status of the object itself are ignored.
      const impact = before === undefined && subresource === 'scale' ? 'safe' : 'breaking';
      const message = `The ${subresource} subresource of ${name} ${after === undefined ? 'goes' : 'changes'}.`;
      yield { type: 'setting-changed', impact, message, detail: [name, path], fields: [{ path, before, after }] };
    }
    const schemaOf = (version: unknown) => mapAt(version, 'schema.openAPIV3Schema') as OpenApiSchema;
    for (const { path, detail, values, message, ...change } of schemaChanges(schemaOf(from), schemaOf(to))) {
      yield {
        ...change,
        message: `${path || 'The root'} in ${name}: ${message.replaceAll('XRs', 'objects')}`,
        detail: [name, path.replaceAll('[]', ''), detail],
        fields: values ? [{ path, ...values }] : [],
      };
    }
  }
}
