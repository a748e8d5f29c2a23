import type { Simulator } from 'cdk8s-crossplane/testing';

/** The value of each secret that a test supplies. */
export const MARK = 'Zq7Marked0Secret9Value4Xk';

/** What is in the base64 of any text that holds this one, wherever in it this one starts. */
const encodings = (text: string) => [0, 1, 2].map((skip) => btoa(text.slice(skip)).slice(0, -4));

/** Pieces by which a secret is known: as it is, in base64, and in base64 twice. Case does not count. */
function tracesOf(secret: string): string[] {
  const middle = secret.slice(2, 15);
  const once = encodings(middle);
  return [middle, ...once, ...once.flatMap(encodings)].map((trace) => trace.toLowerCase());
}

/** Each text in a value, keys included, with its path. */
function* textsIn(value: any, path: string, isSecretData = false): Generator<[path: string, text: string]> {
  if (typeof value === 'string') yield [path, value];
  if (typeof value !== 'object' || value === null) return;
  for (const [key, inner] of Object.entries(value)) {
    yield [`a key of ${path}`, key];
    // provider-kubernetes can get a remote Secret only from its Object's spec. The Object's status has no such need.
    const isHome = value.kind === 'Secret' && key === 'data' && !path.includes('.status.');
    if (!isSecretData) yield* textsIn(inner, `${path}.${key}`, isHome);
  }
}

/** Where a marked or generated secret shows in a value, other than in the values of a Secret's data. */
export function leaksIn(places: Record<string, unknown>, sim: Simulator): string[] {
  const traces = [MARK, ...sim._plane.generated].flatMap(tracesOf);
  return Object.entries(places)
    .flatMap(([name, value]) => [...textsIn(value, name)])
    .filter(([, text]) => ((lower) => traces.some((trace) => lower.includes(trace)))(text.toLowerCase()))
    .map(([path, text]) => `${path}: ${text.slice(0, 400)}`);
}
