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

const isScalar = (value: unknown) => typeof value === 'string' || typeof value === 'number';

/** Why the simulator gave up, or else it throws the error on. What never settles is most often a password, so no value is quoted. */
export function reasonOf(error: unknown): string {
  if (!(error instanceof InputError || error instanceof TemplateRefusal)) throw error;
  if (!(error instanceof UnsettledError)) return error.message;
  return `${error.summary} Does it make a random value, or read the clock, in each pass?`;
}

/** Learns the secrets of some manifests, and keeps them out of a report. */
export class Secrets {
  private readonly known = new Set<string>();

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

  /** A value without any secret that has been learnt. */
  hide<T>(value: T): T {
    const tidy = (item: unknown): unknown => {
      if (Array.isArray(item)) return item.map(tidy);
      if (isMapping(item)) return mapValues(item, tidy);
      return typeof item === 'string' ? item.replace(/<generated>|<secret \w{64}>/g, HIDDEN) : item;
    };
    return tidy(masked(tidy(value), this.known)) as T;
  }

  /** Readies a field for `hide`. Its path may be all that tells of a secret. */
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
