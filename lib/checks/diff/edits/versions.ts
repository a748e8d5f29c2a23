import { splitPackage } from '../../../kubernetes/package-reference';

/** The numbers of a version such as `v1.2.3-rc.1`, `16.4` or `POSTGRES_16`. */
function numbersOf(version: unknown): number[] | undefined {
  const digits = /^(?:v|[A-Z]+_)?(\d+(?:[._]\d+)*)(?:[-+@]|$)/.exec(String(version))?.[1];
  return digits?.split(/[._]/).map(Number);
}

/** How one version stands to another. `upgrade` stays within a major version. */
export function versionStep(before: unknown, after: unknown): 'upgrade' | 'major' | 'downgrade' | undefined {
  const [old, now] = [numbersOf(before), numbersOf(after)];
  if (!old || !now) return undefined;
  const first = old.findIndex((part, index) => part !== (now[index] ?? part));
  if (first < 0) return 'upgrade';
  if ((now[first] ?? 0) < (old[first] ?? 0)) return 'downgrade';
  return first === 0 ? 'major' : 'upgrade';
}

/** How one reference to a package stands to another. */
export function packageStep(before: unknown, after: unknown): ReturnType<typeof versionStep> | 'other package' {
  const [old, now] = [splitPackage(String(before)), splitPackage(String(after))];
  if (!old || !now) return undefined;
  return old.repository === now.repository ? versionStep(old.version, now.version) : 'other package';
}

/** The major version of an image of a database that cannot open the files of another. */
export function databaseMajor(image: unknown): string | undefined {
  return /(?:^|\/)(?:postgres(?:ql)?|postgis|mysql|mariadb|mongo(?:db)?):(\d+)/.exec(String(image))?.[1];
}
