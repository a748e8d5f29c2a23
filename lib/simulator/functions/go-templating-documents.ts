import { cachedByText } from '../../go-template/engine/cache';
import { NAME_ANNOTATION } from '../../go-template/engine/functions/crossplane';
import { fromBytes, hasStrayBytes, toBytes } from '../../go-template/engine/go/bytes';
import { show } from '../../go-template/engine/go/fmt';
import { encodeJson } from '../../go-template/engine/go/json';
import { quote } from '../../go-template/engine/go/strconv';
import { typeOf, type Value } from '../../go-template/engine/go/values';
import { TemplateRefusal } from '../../go-template/engine/session';
import { goTypeName } from '../../kubernetes/manifest';
import { isMapping } from '../../kubernetes/values';
import { parseYaml, YamlError } from '../../manifests/yaml';
import { clone, jsonKind } from './go-templating-values';
import type { Struct } from './protocol';
import { Fatal } from './responses';

export interface RenderedDocument {
  readonly apiVersion: string;
  readonly kind: string;
  readonly annotations: Readonly<Record<string, string | undefined>>;
  readonly resource: Struct;
}

// From one pass to the next most documents come out the same, and decoding costs more than rendering.
const decode = cachedByText(4 << 20, (text) => parseYaml(text));

function undecodable(problem: string): never {
  throw new Fatal(`cannot decode manifest: ${problem}`);
}

function annotationsOf(resource: Struct, apiVersion: string, kind: string): RenderedDocument['annotations'] {
  const { metadata } = resource;
  const annotations = isMapping(metadata) ? metadata.annotations : undefined;
  const reject = (problem: string): never => {
    const name = show((isMapping(annotations) ? annotations[NAME_ANNOTATION] : null) as Value);
    const type = goTypeName({ apiVersion, kind });
    throw new Fatal(
      `invalid annotations in resource '${type} resource-name=${name}': .metadata.annotations accessor error: ${problem}`,
    );
  };
  const mistyped = (value: unknown, wanted: string) =>
    `${show(value as Value)} is of the type ${typeOf(value as Value)}, expected ${wanted}`;
  if (metadata != null && !isMapping(metadata)) reject(mistyped(metadata, 'map[string]interface{}'));
  if (annotations === undefined) return {};
  if (!isMapping(annotations)) return reject(mistyped(annotations, 'map[string]interface{}'));
  for (const [key, value] of Object.entries(annotations)) {
    if (typeof value !== 'string')
      reject(`contains non-string value in the map under key ${quote(key)}: ${mistyped(value, 'string')}`);
  }
  return annotations as Record<string, string>;
}

function toDocument(json: unknown): RenderedDocument {
  const prefix = 'error unmarshaling JSON: while decoding JSON:';
  if (!isMapping(json)) {
    undecodable(`${prefix} json: cannot unmarshal ${jsonKind(json)} into Go value of type map[string]interface {}`);
  }
  const apiVersion = typeof json.apiVersion === 'string' ? json.apiVersion : '';
  const { kind } = json;
  if (typeof kind !== 'string' || kind === '' || /\/.*\//s.test(apiVersion)) {
    undecodable(`${prefix} Object 'Kind' is missing in '${encodeJson(json as Value)}'`);
  }
  const resource = clone(json);
  return { apiVersion, kind, resource, annotations: annotationsOf(resource, apiVersion, kind) };
}

function syntaxProblem({ line, reason }: YamlError, text: string, firstLine: number, index: number): string {
  const near = toBytes(text.split('\n')[line - 1]?.trim() ?? '');
  const shown = fromBytes(near.length > 80 ? `${near.slice(0, 80)}...` : near);
  return `yaml: line ${firstLine + line} (document ${index + 1}, line ${line}) near: '${shown}': ${reason}`;
}

/** The documents of a template's output, each a fresh copy. */
export function decodeDocuments(output: string): RenderedDocument[] {
  if (hasStrayBytes(output))
    undecodable('error converting YAML to JSON: yaml: invalid UTF-8, as when a character is cut in two');
  if (/[\u2028\u2029]/.test(output)) {
    throw new TemplateRefusal(
      "The simulator cannot read this template's output: it holds a bare U+2028 or U+2029, which Kubernetes takes for a " +
        'line break. Print the value with toJson or quote.',
    );
  }
  const documents: RenderedDocument[] = [];
  let start = 0;
  const read = (end: number): void => {
    const text = output.slice(start, end);
    try {
      for (const json of decode(text)) documents.push(toDocument(json));
    } catch (error) {
      if (!(error instanceof YamlError)) throw error;
      const before = output.slice(0, start).split('\n').length - 1;
      undecodable(`error converting YAML to JSON: ${syntaxProblem(error, text, before, documents.length)}`);
    }
  };
  for (const { 0: separator, 1: trailing = '', index } of output.matchAll(/---(?<![^\n]---)([^\n]*)\n?/g)) {
    if (!/^\s*(#|$)/.test(trailing)) undecodable(`invalid Yaml document separator: ${trailing.trim()}`);
    read(index);
    start = index + separator.length;
  }
  // Kubernetes' reader ends the last line, which a block scalar there keeps.
  if (!output.endsWith('\n')) output += '\n';
  read(output.length);
  return documents;
}
