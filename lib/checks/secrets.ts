import { TemplateRefusal } from '../go-template/engine/session';
import { changedFieldsByKey, type FieldChange, type ListSchema, segments } from '../kubernetes/field-path';
import { equal, fromBase64, isMapping, mapValues, toBase64 } from '../kubernetes/values';
import { InputError } from '../manifests/input-error';
import { sha256 } from '../simulator/identity';
import { UnsettledError } from '../testing/flapping';
import type { Simulator } from '../testing/simulator';
import { masked } from '../testing/snapshot';

const HIDDEN = '<secret>';
const WORD = '(?:pass(?:word|wd|phrase)|pwd|token|secret|credentials?|(?:api|access|private|secret|signing)[-_]?key)';
const SECRET_NAME = new RegExp(`${WORD}$|(^|[-_.])pass$`, 'i');
/** What a connection Secret holds beside its secrets. Hiding these in other text would hide the names of things. */
const PUBLIC_KEY = /(user(name)?|database|db_?name|host(name)?|port|endpoint|address|namespace|region)$/i;
const IN_TEXT = [
  /(:\/\/[^\s/:@]*:)([^\s/]+)(?=@)/g,
  new RegExp(`(${WORD}["']?(?:=| = |: ))("[^"\\n]+"|[^\\s&;,]+)`, 'gi'),
];
const MIN_LENGTH = 4;
/** A secret such as `postgres`, which a schema may well contain by chance. */
const ORDINARY_WORD = /^[a-z]{1,12}$/i;
/** Put between the letters of a field's name for a moment, so that no secret is found in it. */
const SPACER = '\uffff';

function mapTexts<T>(value: T, change: (text: string) => string): T {
  if (Array.isArray(value)) return value.map((item: unknown) => mapTexts(item, change)) as T;
  if (isMapping(value)) return mapValues(value, (item) => mapTexts(item, change)) as T;
  return typeof value === 'string' ? (change(value) as T) : value;
}

const isScalar = (value: unknown) => typeof value === 'string' || typeof value === 'number';

/**
 * Why the simulator gave up. Any other error is thrown again. A value that never settles is most often a password, so
 * none is quoted.
 */
export function reasonOf(error: unknown): string {
  if (!(error instanceof InputError || error instanceof TemplateRefusal)) throw error;
  if (!(error instanceof UnsettledError)) return error.message;
  return `${error.summary} Does it make a random value, or read the clock, in each pass?`;
}

/** Learns the secrets of some manifests, and keeps them out of a report. */
export class Secrets {
  private readonly known = new Set<string>();
  /** The names of the fields in the manifests. They are printed in paths anyway, so they give no secret away. */
  private readonly fieldNames = new Set<string>();

  learn(manifest: unknown): void {
    this.seal(manifest);
  }

  /** Also learns what functions and providers have made up. */
  learnFrom({ _plane: plane }: Simulator): void {
    for (const value of plane.generated) this.known.add(value);
    for (const server of [plane.server, ...plane.targets.servers.values()]) {
      for (const { status, ...object } of server.index.objects.values()) {
        if (!/^Composit(ion|eResourceDefinition)$/.test(object.kind)) this.seal(object);
      }
    }
  }

  /** The fields in which two values differ. Give them to `hide` before they are shown. */
  compare(before: unknown, after: unknown, schema?: ListSchema): FieldChange[] {
    return equal(before, after) ? [] : changedFieldsByKey(this.seal(before), this.seal(after), schema);
  }

  /**
   * A value without any secret that has been learnt. The name of a field stays, even if a secret is spelt the same.
   *
   * @param isSchemaText - Whether the value is taken from a schema, in which an ordinary word is no secret.
   */
  hide<T>(value: T, isSchemaText = false): T {
    const known = [...this.known].filter((secret) => !(isSchemaText && ORDINARY_WORD.test(secret)));
    const [words, others] = [new Set<string>(), new Set<string>()];
    for (const secret of known) (/^\w+$/.test(secret) ? words : others).add(secret);
    const tidy = (text: string) => text.replace(/<generated>|<secret \w{64}>/g, HIDDEN);
    // A secret of several words goes first, because one of its words may be the name of a field.
    const spaced = mapTexts(masked(mapTexts(value, tidy), others), (text) => this.spaceFieldNames(tidy(text)));
    return mapTexts(masked(spaced, words), (text) => tidy(text.replaceAll(SPACER, '')));
  }

  /** A word that is also a secret counts as a field's name only in a path, or before the field's value. */
  private spaceFieldNames(text: string): string {
    return text.replace(/<secret>|\w+/g, (word, start: number) => {
      const end = start + word.length;
      const isPlacedAsField = text[start - 1] === '.' || /^([:=]|\.\w)/.test(text.slice(end, end + 2));
      const isName = word === HIDDEN || (this.fieldNames.has(word) && (isPlacedAsField || !this.known.has(word)));
      return isName ? word.split('').join(SPACER) : word;
    });
  }

  /** Prepares a field for `hide`. Only its path may show that its value is a secret. */
  sealField({ path, before, after }: FieldChange): FieldChange {
    const name = String(segments(path).at(-1) ?? '');
    return { path, before: this.seal(before, name), after: this.seal(after, name) };
  }

  /** Puts a digest in the place of each secret, so that a change still shows. */
  private seal(value: unknown, name = ''): unknown {
    if (Array.isArray(value)) return value.map((item) => this.seal(item, name));
    if (isScalar(value))
      return SECRET_NAME.test(name) ? this.digest(value, !/[a-z]Secret$/.test(name)) : this.sealText(value);
    if (!isMapping(value)) return value;
    return mapValues(value, (item, key) => {
      this.fieldNames.add(key);
      if (value.kind === 'Secret' && (key === 'data' || key === 'stringData')) return this.sealData(item, key);
      return this.seal(item, key === 'value' && typeof value.name === 'string' ? value.name : key);
    });
  }

  private sealData(data: unknown, field: string): unknown {
    if (!isMapping(data)) return this.digest(data, true);
    return mapValues(data, (item, key) => {
      const isPublic = PUBLIC_KEY.test(key);
      if (field === 'data' && typeof item === 'string') this.digest(fromBase64(item), !isPublic);
      return this.digest(item, !isPublic);
    });
  }

  private sealText(value: string | number): unknown {
    if (typeof value === 'number') return value;
    // A whole Secret as text: in kubectl's last-applied annotation, a template or Helm values.
    if (/\bkind["']?: ?["']?Secret\b/.test(value)) return this.digest(value, false);
    return IN_TEXT.reduce(
      (text, pattern) => text.replace(pattern, (_, lead: string, secret: string) => lead + this.digest(secret, false)),
      value,
    );
  }

  private digest(value: unknown, remember: boolean): string {
    const text = typeof value === 'string' ? value : JSON.stringify(value ?? null);
    if (text.startsWith('<secret')) return text;
    if (remember && text.length >= MIN_LENGTH) this.known.add(text).add(toBase64(text));
    return `<secret ${sha256(text)}>`;
  }
}
