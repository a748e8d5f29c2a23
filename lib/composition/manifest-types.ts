import type { Input, Literal, Present, SecretText, Value } from '../expr/types';

type Labels = Record<string, string>;

/** The metadata that a composition may write. */
export interface ManifestMetadata {
  /** @default - made from the XR's name, the key and a hash */
  name?: string;
  /** @default - the XR's namespace */
  namespace?: string;
  labels?: Labels;
  annotations?: Labels;
}

/** A manifest without its apiVersion and kind. Any part of it may be an expression. */
export type ManifestBody<TBody> = (unknown extends TBody ? Readonly<Record<string, unknown>> : Literal<TBody>) & {
  readonly metadata?: Literal<ManifestMetadata>;
};

/** A part of a manifest, to be merged into it. `null` removes a field. */
export type ManifestPatch<T> = T extends SecretText
  ? never
  : T extends readonly (infer Item)[]
    ? readonly (Input<Item | undefined> | ItemPatch<Item>)[]
    : T extends object
      ? string extends keyof T
        ? { readonly [key: string]: Input<T[keyof T] | undefined> | null }
        : {
            readonly [Key in keyof T]?: unknown extends T[Key]
              ? unknown
              : Value<T[Key] | undefined> | ManifestPatch<T[Key]> | null;
          }
      : T;

/** A part of the list item that has the same name. */
type ItemPatch<Item> = 'name' extends keyof Item ? ManifestPatch<Item> & { readonly name: string } : never;

interface LiveMetadata {
  name: string;
  namespace: string;
  uid: string;
  generation: number;
  resourceVersion: string;
  managedFields: { manager: string; subresource?: string }[];
  labels: Labels;
  annotations: Labels;
}

// A Secret's values are read with secretValue(), which keeps them secret.
type Readable<TBody> = 'stringData' extends keyof TBody ? Omit<TBody, 'data' | 'stringData'> : TBody;

/** An object as it is found in a cluster. */
export type LiveObject<TBody, TStatus> = Readable<TBody> & { metadata: LiveMetadata; status: TStatus };

/** An object as a composition reads it: every field counts as present, because reading it waits for it. */
export type Observed<TBody, TStatus> = Present<LiveObject<TBody, TStatus>>;

type Uncertain<T> = unknown extends T
  ? unknown
  : T extends readonly (infer Item)[]
    ? Present<Item>[]
    : T extends object
      ? { [Key in keyof T]?: Uncertain<T[Key]> }
      : T;

/** One of several objects that a look-up found. Nothing waits for its fields, so all but its name are optional. */
export type Listed<TBody, TStatus> = Uncertain<Readable<TBody> & { status: TStatus }> & {
  metadata: Pick<LiveMetadata, 'name' | 'uid'> & Partial<LiveMetadata>;
};
