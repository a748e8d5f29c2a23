import { splitPackage } from '../../../kubernetes/package-reference';
import { isSetting } from './conditions';
import { breaking, type Edit, type EditRule, PACKAGE, RELEASE } from './edit';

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
function databaseMajor(image: unknown): string | undefined {
  return /(?:^|\/)(?:postgres(?:ql)?|postgis|mysql|mariadb|mongo(?:db)?):(\d+)/.exec(String(image))?.[1];
}

export const VERSION =
  /^spec\.(forProvider\.(chart\.version|(engine|database|redis|kubernetes)?[vV]ersion)|chart\.spec\.version|source\.targetRevision)$/;
const OTHER_PACKAGE = breaking(
  'package-replaced',
  'It becomes another package. What the old one installed goes with it.',
);
const DOWNGRADE = breaking('downgraded', 'An older version may not read what the newer one has stored.');
const MAJOR = breaking(
  'major-upgrade',
  'A new major version may drop or change what is in use, and there may be no way back.',
);
const packageGoes = (step: ReturnType<typeof packageStep>) => ({
  kind: PACKAGE,
  path: /^spec\.package$/,
  when: ({ before, after }: Edit) => packageStep(before, after) === step,
});

/** The edits that install something else, or a version that may not fit what exists. */
export const VERSIONS: readonly EditRule[] = [
  { ...OTHER_PACKAGE, ...packageGoes('other package') },
  { ...DOWNGRADE, ...packageGoes('downgrade') },
  { ...MAJOR, ...packageGoes('major') },
  {
    ...OTHER_PACKAGE,
    kind: RELEASE,
    path: /^spec\.(forProvider\.chart\.(name|repository|url)|chart\.spec\.(chart|sourceRef\..*)|chartRef\..*)$/,
  },
  {
    ...DOWNGRADE,
    path: VERSION,
    when: (edit) => isSetting(edit) && versionStep(edit.before, edit.after) === 'downgrade',
  },
  { ...MAJOR, path: VERSION, when: (edit) => isSetting(edit) && versionStep(edit.before, edit.after) === 'major' },
  {
    ...breaking('major-upgrade', 'Another major version of the database cannot open its files as they are.'),
    kind: /^(StatefulSet\.apps|Cluster\.postgresql\.cnpg\.io)$/,
    path: /\.containers\[\]\.image$|^spec\.imageName$/,
    when: ({ before, after }) => {
      const [old, now] = [databaseMajor(before), databaseMajor(after)];
      return old !== undefined && now !== undefined && old !== now;
    },
  },
];
