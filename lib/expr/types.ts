declare const TYPE: unique symbol;
declare const KEYS: unique symbol;
declare const SECRET: unique symbol;

/** Text that must stay secret. It is not a string, so it fits nowhere but a Secret's `stringData`. */
export interface SecretText {
  readonly [SECRET]: true;
}

/**
 * Any expression whose value has the type `T`. Use it for a parameter whose fields you do not read.
 *
 * It has a call signature only because TypeScript then refuses `if (expression)`.
 */
export interface Value<out T> {
  (useWhenInstead: never): never;
  readonly [TYPE]: { readonly value: T };
}

// TypeScript looks for misspelt keys only in a literal that is written in place, so `when(test, { ... })` carries its own.
interface HasKeys<out TKeys> {
  readonly [KEYS]: TKeys;
}

export interface Fitting<out T, out TKeys> extends Value<T> {
  readonly [KEYS]?: TKeys;
}

type Scalar = string | number | boolean | SecretText;

type KeysOf<T> = T extends readonly (infer Item)[] ? KeysOf<Item> : T extends Scalar | undefined ? never : keyof T;

// Whatever is callable seems to have these, and `spec.name` or `list.length` must not pass for plain values.
type FunctionMembers = 'name' | 'length' | 'call' | 'apply' | 'bind' | 'arguments' | 'caller' | 'prototype';
type NoSuchField<Keys extends PropertyKey> = { readonly [Key in Keys]: { readonly noSuchField: Key } };

type Fields<T, TAbsent> = [T] extends [Scalar | readonly unknown[]]
  ? NoSuchField<FunctionMembers>
  : {
      readonly [Key in keyof T]-?: Expr<Exclude<T[Key], null> | TAbsent | (null extends T[Key] ? undefined : never)>;
    } & NoSuchField<Exclude<FunctionMembers, keyof T>>;

/** A value that exists only when Crossplane runs the composition. Fields are properties; operations are functions. */
export type Expr<T> = Value<T> & Fields<NonNullable<T>, Extract<T, undefined>>;

/** An expression that was built from literals. It fits only a field that has all of its keys. */
export type Built<T> = [KeysOf<T>] extends [never] ? Expr<T> : Expr<T> & HasKeys<KeysOf<T>>;

/** A plain value, an expression, or any mixture of the two. */
export type Input<T> = unknown extends T ? unknown : Fitting<T, KeysOf<T>> | Literal<T>;

/** A plain value whose parts may be expressions. An absent list item or map entry is left out. */
export type Literal<T> = T extends SecretText
  ? never
  : T extends readonly (infer Item)[]
    ? readonly Input<Item | undefined>[]
    : T extends object
      ? string extends keyof T
        ? { readonly [key: string]: Input<T[keyof T] | undefined> }
        : { readonly [Key in keyof T]: Input<T[Key]> }
      : T;

/** A plain value or an expression, as the argument of an operation. */
export type Operand<T> = T | Value<T>;

/** What a mixture of plain values and expressions evaluates to. */
export type Resolved<T> = T extends string | number | boolean
  ? T
  : T extends Value<infer Result>
    ? Result
    : T extends readonly (infer Item)[]
      ? Exclude<Resolved<Item>, undefined>[]
      : T extends object
        ? { -readonly [Key in keyof T]: Resolved<T[Key]> }
        : T;

/** Observed state as it is read: every field counts as present, because reading it waits for it. */
export type Present<T> = unknown extends T
  ? unknown
  : T extends Scalar
    ? T
    : T extends readonly (infer Item)[]
      ? Present<Item>[]
      : T extends object
        ? { -readonly [Key in keyof T]-?: Present<T[Key]> }
        : never;

type SecretsIn<T> = T extends string | number | boolean
  ? never
  : T extends Value<infer Result>
    ? SecretsIn<Result>
    : T extends SecretText
      ? T
      : T extends readonly (infer Item)[]
        ? SecretsIn<Item>
        : T extends object
          ? SecretsIn<T[keyof T]>
          : never;

/** Text made from a secret is secret. */
export type TextFrom<T> = [SecretsIn<T>] extends [never] ? string : SecretText;

type AllSecret<T> = unknown extends T
  ? SecretText
  : T extends undefined | null
    ? T
    : T extends object
      ? { [Key in keyof T]: AllSecret<T[Key]> }
      : SecretText;

/** What is parsed from a secret is secret, down to its numbers. */
export type ParsedFrom<TText, T> = [SecretsIn<TText>] extends [never] ? NonNullable<T> : AllSecret<NonNullable<T>>;
