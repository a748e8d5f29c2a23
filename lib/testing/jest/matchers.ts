import { conditionsOf, describeCondition } from '../../kubernetes/conditions';
import { isProviderObject } from '../../kubernetes/crossplane-kinds';
import { describeField, valueAt } from '../../kubernetes/field-path';
import { isMapping, sortBy } from '../../kubernetes/values';
import { type Change, type Changes, describeChange } from '../../simulator/journal';
import { SimulatedXr } from '../xr';
import { closestText, containsText, describeMismatches, mismatches, showText } from './partial-match';

/** The matchers' types. They are added to jest's global `expect`; with `@jest/globals`, extend its `Matchers` by this. */
export interface CrossplaneMatchers<R> {
  /** The XR is Synced and Ready at its current generation. */
  toBeReady(): R;

  /** The XR is not ready, and its `Working` condition or its unready resources name this as a reason. */
  toBeWaitingFor(reason: string | RegExp): R;

  /** The XR has a composed resource with this key, and these fields if any are given. An Object's manifest counts too. */
  toCompose(key: string, fields?: object): R;
  /** The XR has a composed resource with these fields. An Object's manifest counts too. */
  toCompose(fields: object): R;

  /** The XR's last pass failed, and its error contains this. */
  toFailWith(message: string | RegExp): R;

  /** The result of `step()` or `settle()` has nothing deleted or orphaned. */
  toDeleteNothing(): R;

  /** The result of `step()` or `settle()` has nothing created, changed, deleted or orphaned. */
  toChangeNothing(): R;
}

declare global {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- it is how jest's types are extended.
  namespace jest {
    // eslint-disable-next-line @typescript-eslint/no-empty-object-type
    interface Matchers<R> extends CrossplaneMatchers<R> {}
  }
}

interface Verdict {
  readonly pass: boolean;
  message(): string;
}

function asXr(received: unknown): SimulatedXr {
  if (received instanceof SimulatedXr) return received as SimulatedXr;
  throw new TypeError('This matcher takes an XR of a Simulator: the result of applyXr(), xr() or nested().');
}

function asChanges(received: unknown): Changes {
  if (isMapping(received) && Array.isArray(received.deleted)) return received as unknown as Changes;
  throw new TypeError('This matcher takes the awaited result of step() or settle().');
}

function aboutXr(xr: SimulatedXr, pass: boolean, claim: string, detail: () => string | undefined = () => ''): Verdict {
  return {
    pass,
    message: () => {
      const heading = `Expected ${xr.toString()} ${pass ? 'not ' : ''}to ${claim}.`;
      const conditions = conditionsOf(xr.status).filter(({ type }) => type !== 'Responsive');
      const state = xr._lastPass ? conditions.map(describeCondition).join('\n') : 'No pass has run yet.';
      return [heading, detail(), xr.error, state, xr.trace()].filter(Boolean).join('\n\n');
    },
  };
}

function aboutChanges(
  changes: Changes,
  claim: string,
  kinds: readonly Exclude<keyof Changes, 'passes' | 'warnings'>[],
) {
  const line = (kind: string, change: Change) =>
    [`  ${kind} ${describeChange(change)}`, ...change.fields.map((field) => `    ${describeField(field)}`)].join('\n');
  const lines = kinds.flatMap((kind) => changes[kind].map((change) => line(kind, change)));
  const pass = lines.length === 0;
  const failure = `Expected the passes to ${claim} nothing, but they:\n${lines.join('\n')}`;
  return { pass, message: () => (pass ? `Expected the passes to ${claim} something.` : failure) };
}

/** For `expect.extend(matchers)`, in jest or any runner with the same convention. */
export const matchers = {
  toBeReady(received: unknown): Verdict {
    const xr = asXr(received);
    const stale = xr._lastPass && xr.condition('Synced')?.observedGeneration !== xr._object.metadata.generation;
    const detail = stale ? 'Its conditions are not of its current generation.' : xr._fixForWaiting;
    return aboutXr(xr, xr.ready, 'be ready', () => detail);
  },

  toBeWaitingFor(received: unknown, reason: string | RegExp): Verdict {
    const xr = asXr(received);
    const reasons = xr.ready || xr.error ? [] : xr.waitingFor;
    const whole =
      reasons.length > 0 ? [xr.condition('Working')?.message ?? '', xr.condition('Ready')?.message ?? ''] : [];
    const pass = [...reasons, ...whole].some((text) => containsText(text, reason));
    const closest = closestText(reasons, reason);
    return aboutXr(xr, pass, `be waiting for ${showText(reason)}`, () =>
      closest ? `The closest reason is: ${closest}` : xr.error ? 'It has failed.' : 'It gives no reason to wait.',
    );
  },

  toCompose(received: unknown, first: string | object, second: object = {}): Verdict {
    const xr = asXr(received);
    const [key, fields] = typeof first === 'string' ? [first, second] : [undefined, first];
    const composed = [...xr._composed];
    const candidates = composed
      .filter(([name]) => key === undefined || name === key)
      .flatMap(([name, object]) => {
        const forms = isProviderObject(object) ? [valueAt(object, 'spec.forProvider.manifest'), object] : [object];
        return forms.map((form) => ({ name, misses: mismatches(fields, form) }));
      });
    const [closest] = sortBy(candidates, ({ misses }) =>
      misses.reduce((total, { path, weight }) => total + (path === 'kind' ? 1000 : weight), 0),
    );
    const pass = closest?.misses.length === 0;
    return aboutXr(xr, pass, `compose ${key === undefined ? 'a matching resource' : `"${key}"`}`, () => {
      if (!closest) return `Its keys are: ${composed.map(([name]) => name).join(', ') || '(none)'}.`;
      if (pass) return `"${closest.name}" matches.`;
      return `The closest is "${closest.name}" (- expected, + received):\n${describeMismatches(closest.misses)}`;
    });
  },

  toFailWith(received: unknown, message: string | RegExp): Verdict {
    const xr = asXr(received);
    const pass = xr.error !== undefined && containsText(xr.error, message);
    return aboutXr(xr, pass, `fail with ${showText(message)}`, () =>
      xr.error ? 'It fails with:' : 'It did not fail.',
    );
  },

  toDeleteNothing: (received: unknown): Verdict => aboutChanges(asChanges(received), 'delete', ['deleted', 'orphaned']),

  toChangeNothing: (received: unknown): Verdict =>
    aboutChanges(asChanges(received), 'change', ['created', 'changed', 'deleted', 'orphaned']),
};
