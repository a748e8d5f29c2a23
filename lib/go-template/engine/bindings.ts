/** Variables by name, where a later one hides an earlier one until its block ends. */
export class Bindings<T> {
  private readonly visible = new Map<string, T | undefined>();
  private readonly hidden: [name: string, earlier: T | undefined][] = [];

  /** `$` is always bound. */
  constructor(root: T) {
    this.visible.set('$', root);
  }

  bind(name: string, value: T): void {
    this.hidden.push([name, this.visible.get(name)]);
    this.visible.set(name, value);
  }

  find(name: string): T | undefined {
    return this.visible.get(name);
  }

  block<R>(inside: () => R): R {
    const mark = this.hidden.length;
    const result = inside();
    for (const [name, earlier] of this.hidden.splice(mark).reverse()) this.visible.set(name, earlier);
    return result;
  }
}
