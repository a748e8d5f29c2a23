const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const DAYS = 'sun mon tue wed thu fri sat'.split(' ');

const COLUMNS = [
  { name: 'minute', least: 0, most: 59, words: [] },
  { name: 'hour', least: 0, most: 23, words: [] },
  { name: 'day of the month', least: 1, most: 31, words: [] },
  { name: 'month', least: 1, most: 12, words: MONTHS },
  { name: 'day of the week', least: 0, most: 6, words: DAYS },
];

function fits(range: string, { least, most, words }: (typeof COLUMNS)[number]): boolean {
  const parts = /^(?:[*?]|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/.exec(range);
  if (!parts) return false;
  const [, from, to, step = '1'] = parts;
  const read = (word: string) => {
    const index = words.indexOf(word.toLowerCase());
    return index >= 0 ? index + least : /^\d+$/.test(word) ? Number(word) : NaN;
  };
  const first = from === undefined ? least : read(from);
  const last = to === undefined ? first : read(to);
  return least <= first && first <= last && last <= most && Number(step) > 0;
}

/** Why a CronJob cannot have a schedule. */
export function scheduleFault(schedule: string): string | undefined {
  if (schedule.includes('TZ')) return 'cannot use TZ or CRON_TZ in schedule, use timeZone field instead';
  if (schedule.startsWith('@')) {
    const known = /^@(yearly|annually|monthly|weekly|daily|midnight|hourly|every ([\d.]+([nuµm]?s|m|h))+)$/;
    return known.test(schedule) ? undefined : 'unrecognized descriptor';
  }
  const columns = schedule.trim().split(/\s+/);
  if (columns.length !== COLUMNS.length) return `expected exactly 5 fields, found ${columns.length}`;
  const wrong = COLUMNS.find((column, i) => columns[i]?.split(',').some((one) => one !== '' && !fits(one, column)));
  return wrong && `the ${wrong.name} must be from ${wrong.least} to ${wrong.most}`;
}
