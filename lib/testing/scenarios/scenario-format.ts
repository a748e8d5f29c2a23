import type { FieldPath } from '../../kubernetes/field-path';
import { type Fields, isMapping, own } from '../../kubernetes/values';
import type { StateDetails } from '../../simulator/states';
import type { SettleOptions } from '../options';
import { type ResourceState, resourceStates } from '../resource';

/** A manifest, the path of a file or folder from the scenario file, or a list of those. */
export type Manifests = string | Fields | readonly Manifests[];

export interface Action extends StateDetails {
  readonly step?: SettleOptions | null;
  readonly settle?: SettleOptions | null;
  readonly apply?: Manifests;
  readonly delete?: Manifests;
  readonly resource?: string | readonly string[];
  readonly patch?: Fields;
  readonly setStatus?: Fields;
  readonly become?: ResourceState;
}

export interface WrittenScenario {
  readonly xr: Manifests;
  readonly resources?: Manifests;
  readonly steps?: readonly (Action | 'step' | 'settle')[];
  readonly error?: string;
}

export type Refuse = (path: FieldPath, fault: string) => never;
type FieldType = readonly [expected: string, accepts: (value: unknown) => boolean];

const isText = (value: unknown): boolean => typeof value === 'string' && value.trim() !== '';
const isManifests = (value: unknown): boolean =>
  isText(value) || isMapping(value) || (Array.isArray(value) && value.every(isManifests));

const text: FieldType = ['text', isText];
const mapping: FieldType = ['a mapping', isMapping];
const flag: FieldType = ['true or false', (value) => typeof value === 'boolean'];
const manifests: FieldType = ['a manifest, a path, or a list of those', isManifests];
const options: FieldType = ['a mapping of options', (value) => value === null || isMapping(value)];

const scenarioRules = { xr: manifests, resources: manifests, steps: ['a list', Array.isArray], error: text } as const;
const stepRules = { healthy: flag, poll: flag, providers: flag };
const passRules = {
  step: stepRules,
  settle: { ...stepRules, maxPasses: ['a whole number', Number.isInteger] },
} as const;
const resource: FieldType = ['a key, or a list of keys', (value) => [value].flat().every(isText)];

// Each verb, with what may stand beside it.
const verbs: Readonly<Record<string, Readonly<Record<string, FieldType>>>> = {
  step: { step: options },
  settle: { settle: options },
  apply: { apply: manifests },
  delete: { delete: manifests },
  patch: { patch: mapping, resource },
  setStatus: { setStatus: mapping, resource },
  become: {
    become: [`one of ${resourceStates.join(', ')}`, (value) => resourceStates.includes(value as ResourceState)],
    resource,
    atProvider: mapping,
    status: mapping,
    message: text,
    connectionDetails: ['a mapping of texts', (value) => isMapping(value) && Object.values(value).every(isText)],
  },
};

function checkFields(value: Fields, rules: Readonly<Record<string, FieldType>>, path: FieldPath, refuse: Refuse): void {
  for (const [key, item] of Object.entries(value)) {
    const rule = own(rules, key);
    if (!rule) refuse([...path, key], `"${key}" is not a field here. The fields are ${Object.keys(rules).join(', ')}`);
    if (!rule[1](item)) refuse([...path, key], `"${key}" must be ${rule[0]}`);
  }
}

/** A misspelt field must not leave a scenario passing while it tests less than it says. */
export function checkScenario(name: string, value: unknown, refuse: Refuse): WrittenScenario {
  if (!isMapping(value)) refuse([name], `scenario "${name}" must be a mapping with an "xr"`);
  checkFields(value, scenarioRules, [name], refuse);
  if (value.xr === undefined) refuse([name], `scenario "${name}" has no "xr"`);
  for (const [index, step] of ((value.steps ?? []) as unknown[]).entries()) {
    if (step === 'step' || step === 'settle') continue;
    const path = [name, 'steps', index];
    const rules = Object.entries(verbs).find(([verb]) => isMapping(step) && verb in step)?.[1];
    if (!rules || !isMapping(step)) refuse(path, `a step must be one of ${Object.keys(verbs).join(', ')}`);
    checkFields(step, rules, path, refuse);
    for (const [verb, allowed] of Object.entries(passRules)) {
      checkFields((step[verb] ?? {}) as Fields, allowed, [...path, verb], refuse);
    }
  }
  return value as unknown as WrittenScenario;
}
