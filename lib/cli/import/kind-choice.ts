import { distance } from 'fastest-levenshtein';
import { at } from '../../checks/fields';
import type { Manifest } from '../../kubernetes/manifest';
import { InputError } from '../../manifests/input-error';

/** The kinds that an import is limited to, each as `Kind`, `Kind.group` or `*.group`. With none, it takes all. */
export class KindChoice {
  private readonly unmatched: Set<string>;
  private readonly offered = new Set<string>();

  constructor(private readonly wanted: readonly string[]) {
    this.unmatched = new Set(wanted);
  }

  /** Whether to import a definition. As with kubectl, case does not count, and the plural will do for the kind. */
  takes(definition: Manifest): boolean {
    const text = (...path: string[]) => String(at(definition, ['spec', ...path]));
    const [kind, group] = [text('names', 'kind'), text('group')];
    const short = [kind, text('names', 'plural')];
    const names = [...short, ...[...short, '*'].map((name) => `${name}.${group}`)].map((name) => name.toLowerCase());
    const matches = this.wanted.filter((name) => names.includes(name.toLowerCase()));
    for (const name of matches) this.unmatched.delete(name);
    this.offered.add(kind).add(`${kind}.${group}`).add(`*.${group}`);
    return this.wanted.length === 0 || matches.length > 0;
  }

  /** Throws for a name that no definition had. */
  checkAllFound(): void {
    const [name] = this.unmatched;
    if (name === undefined) return;
    const away = (other: string) => distance(name.toLowerCase(), other.toLowerCase());
    const nearest = [...this.offered].sort((a, b) => away(a) - away(b)).slice(0, 3);
    throw new InputError(`No source has the kind ${name}. The nearest are ${nearest.join(', ')}.`);
  }
}
