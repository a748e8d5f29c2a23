import type { ComposedResource, Kind } from '../core';

/** The composed resource of a kind, as in `Composed<typeof k8s.Service>`. */
export type Composed<TKind> = TKind extends Kind<infer TBody, infer TStatus> ? ComposedResource<TBody, TStatus> : never;
