import { quote } from '../../go-template/engine/go/strconv';
import type { MissingKey } from '../../go-template/engine/run';
import { TemplateRefusal } from '../../go-template/engine/session';
import { isMapping, own } from '../../kubernetes/values';
import { ENVIRONMENT_KEY } from './environment-configs';
import type { RunFunctionRequest } from './protocol';
import { Fatal } from './responses';

export interface GoTemplateInput {
  readonly source?: string;
  readonly delims?: { readonly left?: string | null; readonly right?: string | null };
  readonly inline?: { readonly template?: string; readonly templates?: readonly string[] };
  readonly fileSystem?: { readonly dirPath?: string };
  readonly environment?: { readonly key?: string };
  readonly options?: readonly string[];
}

/** A Go type's name, with a struct's fields or a list's element. */
type Shape = readonly [type: string, inner?: Readonly<Record<string, Shape>> | 'strings' | 'open'];
const TEXT: Shape = ['string'];
const TEXTS: Shape = ['[]string', 'strings'];
const INPUT: Shape = [
  'v1beta1.GoTemplate',
  {
    apiVersion: TEXT,
    kind: TEXT,
    metadata: ['v1.ObjectMeta', 'open'],
    source: ['v1beta1.TemplateSource'],
    delims: ['v1beta1.Delims', { left: TEXT, right: TEXT }],
    inline: ['v1beta1.TemplateSourceInline', { template: TEXT, templates: TEXTS }],
    fileSystem: ['v1beta1.TemplateSourceFileSystem', { dirPath: TEXT }],
    environment: ['v1beta1.TemplateSourceEnvironment', { key: TEXT }],
    options: TEXTS,
  },
];

function check(value: unknown, [type, inner]: Shape): void {
  if (value == null) return;
  const reject = (problem: string): never => {
    throw new Fatal(
      'cannot get Function input from *v1.RunFunctionRequest: cannot get function input *v1beta1.GoTemplate from ' +
        `*v1.RunFunctionRequest: cannot unmarshal JSON from *structpb.Struct into *v1beta1.GoTemplate: json: cannot unmarshal ${problem}`,
    );
  };
  const kind = Array.isArray(value) ? 'array' : typeof value;
  if (kind !== (inner === undefined ? 'string' : inner === 'strings' ? 'array' : 'object')) {
    reject(`JSON ${kind} into Go value of type ${type}`);
  }
  if (Array.isArray(value)) for (const item of value) check(item, TEXT);
  if (typeof inner !== 'object' || !isMapping(value)) return;
  for (const key of Object.keys(value).sort()) {
    check(value[key], own(inner, key) ?? reject(`Go value of type ${type}: unknown name ${quote(key)}`));
  }
}

/** The step's input. A field that the function does not know is fatal. */
export function readInput({ input = {} }: RunFunctionRequest): GoTemplateInput {
  check(input, INPUT);
  return input;
}

function invalid(problem: string): never {
  throw new Fatal(`invalid function input: ${problem}`);
}

export function templateSource(input: GoTemplateInput, { context }: RunFunctionRequest): string {
  const { source, inline, fileSystem, environment } = input;
  if (source === 'Inline') {
    if (inline?.template) return inline.template;
    return inline?.templates?.length
      ? inline.templates.join('\n---\n')
      : invalid('inline.template or inline.templates should be provided');
  }
  if (source === 'FileSystem') {
    if (!fileSystem?.dirPath) invalid('fileSystem.dirPath should be provided');
    // A simulator has written the folder into the step by now.
    throw new TemplateRefusal(`The templates in ${fileSystem.dirPath} have not been read. Use source: Inline.`);
  }
  if (source !== 'Environment') invalid(source ? `invalid source: ${source}` : 'source is required');
  const key = environment?.key || invalid('environment.key should be provided');
  const values = context?.[ENVIRONMENT_KEY];
  const unreadable = 'cannot read tmpl from the environment:';
  if (!isMapping(values)) invalid(`${unreadable} ${ENVIRONMENT_KEY} key does not exist in context`);
  if (!Object.hasOwn(values, key)) invalid(`${unreadable} key: ${key} does not exist`);
  return typeof values[key] === 'string' ? values[key] : invalid(`${unreadable} key: ${key} value is not a string`);
}

/** The delimiters count only when both are given. */
export function delimiters({ delims }: GoTemplateInput): { left?: string; right?: string } {
  return delims?.left != null && delims.right != null ? { left: delims.left, right: delims.right } : {};
}

export function missingKeyOption({ options }: GoTemplateInput): MissingKey {
  let chosen: MissingKey = 'invalid';
  for (const option of options ?? []) {
    const value = /^missingkey=(invalid|default|zero|error)$/.exec(option)?.[1];
    if (!value) {
      const problem = option ? `unrecognized option: ${option}` : 'empty option string';
      throw new Fatal(`cannot apply template options: panic occurred while applying template options: ${problem}`);
    }
    chosen = value === 'zero' || value === 'error' ? value : 'invalid';
  }
  return chosen;
}
