import type { Dice } from '../../runner/dice';

/** Edits of one line, which suit a manifest and a template alike. */
const EDITS: readonly [RegExp, string | ((...match: string[]) => string)][] = [
  [/^ *(- )?[\w./-]+: \S.*$|^ *- [\w"./-]+$/, ''],
  [/(?<=(: |- )["']?)[A-Za-z][\w./:@-]*(?=["']?$)/, '$&2'],
  [/(?<=[:(\s])\d+(?=[\s)]|Mi|Gi|m?$)/, (digits) => String(Number(digits) + 1)],
  [/(?<=: )\d+$/, (digits) => String(Math.floor(Number(digits) / 2))],
  [/\b(true|false)\b/, (word) => String(word === 'false')],
  [/^( *(- )?)([a-zA-Z]+):/, '$1$3s:'],
  [/^( *)(labels|tags|annotations):$/, '$&\n$1  example.org/team: shop'],
  [/^( *)properties:$/, '$&\n$1  note:\n$1    type: string'],
  [/^ *description: (?![|>])\w/, '$&x'],
  [/(\{\{-? (?:else )?if )(.*?)( -?\}\})/, '$1not ($2)$3'],
  [
    /\b(eq|ne|and|or|gt|lt)(?= [$.("])/,
    (word) => ({ eq: 'ne', ne: 'eq', and: 'or', or: 'and', gt: 'lt', lt: 'gt' })[word],
  ],
  [/(?<=\{\{.* )"([\w%.-]+)"(?=.*\}\})/, '"$1-b"'],
  [/(?<=\$\w*(\.\w+)*)\.([a-z]\w+)(?=[ )])/, '.$2s'],
  [/(?<=\}\})(-\w+)?$(?<=^ *name: .*)/, '$&-b'],
];

/** One small edit of a file, or its removal. */
export function mutateYaml(source: string, { pick, chance }: Dice): { text: string | undefined; edit: string } {
  if (chance(3)) return { text: undefined, edit: 'removed' };
  const lines = source.split('\n');
  const indexesFor = ([pattern]: (typeof EDITS)[number]) =>
    lines.flatMap((line, index) => (pattern.test(line) ? [index] : []));
  const choice = pick(EDITS.filter((one) => indexesFor(one).length > 0));
  if (!choice) return { text: source, edit: 'none' };
  const index = pick(indexesFor(choice));
  const edited = lines[index].replace(choice[0], choice[1] as string);
  return {
    text: lines.toSpliced(index, 1, ...(edited === '' ? [] : [edited])).join('\n'),
    edit: `${index + 1}: ${lines[index].trim().slice(0, 100)} -> ${edited.trim().replace(/\s+/g, ' ').slice(0, 100)}`,
  };
}
