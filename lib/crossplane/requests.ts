import type { IConstruct } from 'constructs';

/** Whether a construct is still in its app. `tryRemoveChild()` tells neither the child nor anything else. */
export function isInApp(construct: IConstruct, top?: IConstruct): boolean {
  const { scope, id } = construct.node;
  if (scope === undefined || construct === top) return true;
  return scope.node.tryFindChild(id) === construct && isInApp(scope, top);
}

export interface Request<T> {
  readonly by: IConstruct;
  readonly value: T;
}

/** What constructs have asked of something that they share. A request counts only while its construct is in the app. */
export class Requests<T> {
  private readonly made: Request<T>[] = [];

  add(by: IConstruct, value: T): void {
    this.made.push({ by, value });
  }

  get first(): Request<T> | undefined {
    return this.made.find(({ by }) => isInApp(by));
  }

  /** In the order in which they were made. */
  get all(): Request<T>[] {
    return this.made.filter(({ by }) => isInApp(by));
  }

  get values(): T[] {
    return this.all.map(({ value }) => value);
  }
}

/** Requests by key. Of those for one key, the first that still counts stands for them all. */
export class KeyedRequests<T> {
  private readonly byKey = new Map<string, Requests<T>>();

  /** Returns whether nothing in the app had asked for this key. */
  add(by: IConstruct, key: string, value: T): boolean {
    const requests = this.byKey.get(key) ?? new Requests<T>();
    const isNew = requests.first === undefined;
    requests.add(by, value);
    this.byKey.set(key, requests);
    return isNew;
  }

  get(key: string): Request<T> | undefined {
    return this.byKey.get(key)?.first;
  }

  /** Whether a key was asked for, but only by constructs that have since been removed. */
  isWithdrawn(key: string): boolean {
    return this.byKey.has(key) && this.get(key) === undefined;
  }

  get entries(): [string, Request<T>][] {
    return [...this.byKey].flatMap(([key, { first }]) => (first ? [[key, first]] : []));
  }

  get keys(): string[] {
    return this.entries.map(([key]) => key);
  }

  /** Every request that still counts, with those that repeat a key. */
  get all(): Request<T>[] {
    return [...this.byKey.values()].flatMap(({ all }) => all);
  }
}
