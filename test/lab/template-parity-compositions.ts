import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseYaml, YamlError } from '../../lib/manifests/yaml';
import type { CompositionFunction, RunFunctionRequest } from '../../lib/simulator/functions/protocol';
import { type Case, contextOf, step } from '../go-template/engine/cases';

/** The manifests of one repository. Files that are not YAML, such as Helm templates, are passed over. */
function manifestsIn(repository: string): any[] {
  return readdirSync(repository, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.ya?ml$/.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name))
    .sort()
    .flatMap((file) => {
      try {
        return parseYaml(readFileSync(file, 'utf8')).map((manifest) => ({ file, ...(manifest as object) }));
      } catch (error) {
        if (error instanceof YamlError) return [];
        throw error;
      }
    });
}

function withDefaults(value: any, schema: any): any {
  if (Array.isArray(value)) return value.map((item) => withDefaults(item, schema?.items));
  if (typeof value !== 'object' || value === null) return value;
  const defaults = Object.entries<any>(schema?.properties ?? {}).filter(
    ([, property]) => property?.default !== undefined,
  );
  const entries = Object.entries({
    ...Object.fromEntries(defaults.map(([key, property]) => [key, property.default])),
    ...value,
  });
  return Object.fromEntries(entries.map(([key, item]) => [key, withDefaults(item, schema?.properties?.[key])]));
}

/** A value with every field of the schema filled, which reaches the branches that the examples leave out. */
function sampleOf(schema: any): unknown {
  if (schema?.type === 'object') {
    return Object.fromEntries(
      Object.entries(schema.properties ?? { key: {} }).map(([key, property]) => [key, sampleOf(property)]),
    );
  }
  if (schema?.type === 'array') return [sampleOf(schema.items)];
  return (
    schema?.default ??
    schema?.enum?.at(-1) ??
    { integer: 2, number: 1.5, boolean: true }[schema?.type as string] ??
    'sample'
  );
}

// The two sides cannot agree on chance, the clock or map order, so those calls are swapped for fixed ones.
const predictable = (input: object) =>
  JSON.parse(
    JSON.stringify(input)
      .replace(/\brand(?:AlphaNum|Alpha|Numeric|Ascii|Bytes)\b/g, 'printf `r%d`')
      .replace(/\b(?:htpasswd|bcrypt|randomChoice|randInt)\b(?= ["\\$.(\d])/g, 'print')
      .replace(/\buuidv4\b/g, 'hello')
      .replace(/\bnow(?= *\|)/g, '(toDate `2006` `2030`)'),
  );

const READY = ['Ready', 'Synced'].map((type) => ({ type, status: 'True', reason: 'Available' }));

/**
 * The requests for every inline go-templating step in the given folders of manifests. Each step gets
 * its repository's example XRs and claims and one XR made from the schema: first with nothing observed, and then with
 * what the real function composed observed as ready.
 */
export async function compositionCases(repositories: string[], real: CompositionFunction) {
  const cases: Case[] = [];
  const counts = { repositories: 0, compositions: 0, steps: 0, examples: 0 };
  for (const repository of repositories) {
    const manifests = manifestsIn(repository);
    const before = counts.compositions;
    for (const composition of manifests.filter(({ kind }) => kind === 'Composition')) {
      const steps = (composition.spec?.pipeline ?? []).filter(
        ({ input }: any) => input?.kind === 'GoTemplate' && input.source === 'Inline',
      );
      if (steps.length === 0) continue;
      const { apiVersion, kind } = composition.spec.compositeTypeRef;
      const xrd = manifests.find(
        (item) =>
          item.kind === 'CompositeResourceDefinition' &&
          item.spec?.names?.kind === kind &&
          apiVersion.startsWith(`${item.spec.group}/`),
      );
      const schema = xrd?.spec.versions[0].schema?.openAPIV3Schema?.properties?.spec;
      const examples = manifests.filter(
        (item) => item.apiVersion === apiVersion && [kind, xrd?.spec.claimNames?.kind].includes(item.kind),
      );
      counts.compositions++;
      counts.steps += steps.length;
      counts.examples += examples.length;

      for (const { file = 'the schema', metadata, spec } of [
        ...examples,
        { spec: sampleOf(schema ?? { type: 'object' }) },
      ]) {
        const claimRef = { name: 'claim', namespace: 'team' };
        const labels = { 'crossplane.io/claim-name': 'claim', 'crossplane.io/claim-namespace': 'team' };
        const resource = {
          apiVersion,
          kind,
          metadata: { ...claimRef, uid: 'uid', labels, ...metadata },
          spec: { claimRef, ...withDefaults(spec ?? {}, schema) },
        };
        let observed: RunFunctionRequest['observed'] = { composite: { resource } };
        for (const pass of ['first', 'later']) {
          let state: RunFunctionRequest = { credentials: undefined, observed };
          for (const { step: name, input } of steps) {
            const item = step(`${composition.file} ${name}, ${pass} pass on ${file}`, predictable(input), state);
            cases.push(item);
            const { desired, context } = await real(item.request, contextOf());
            state = { ...state, desired, context };
          }
          const composed = Object.entries(state.desired?.resources ?? {}).map(([key, { resource }]: any) => {
            const status = {
              conditions: READY,
              atProvider: { id: key, manifest: resource.spec?.forProvider?.manifest ?? {} },
            };
            return [key, { resource: { ...resource, status }, connectionDetails: { password: 'c2VjcmV0' } }];
          });
          observed = {
            composite: { resource },
            ...(composed.length > 0 && { resources: Object.fromEntries(composed) }),
          };
        }
      }
    }
    if (counts.compositions > before) counts.repositories++;
  }
  return { cases, counts };
}
