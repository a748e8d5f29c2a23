// The whole mutation test: `npm run test:mutation -- [--from=0] [--count=570] [SEED...]`.
// The oracle can judge about nine mutants of ten, so it takes 570 to have 500 verdicts.
import { parseArgs } from 'node:util';
import { isFalseAlarm, isMissed, type Outcome, tryMutant } from './mutants';

const FALSE_ALARM_PERCENT = 2;

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { from: { type: 'string', default: '0' }, count: { type: 'string', default: '570' } },
  });
  const range = Array.from({ length: Number(values.count) }, (_, index) => Number(values.from) + index);
  // A mutant's synth may warn.
  console.warn = () => {};

  const outcomes: Outcome[] = [];
  for (const seed of positionals.length > 0 ? positionals.map(Number) : range) {
    const start = process.cpuUsage();
    const outcome = await tryMutant(seed);
    outcomes.push(outcome);
    const label = isMissed(outcome) ? 'MISSED' : isFalseAlarm(outcome) ? 'FALSE ALARM' : 'ok';
    console.log(label, JSON.stringify({ ...outcome, seconds: Math.round(process.cpuUsage(start).user / 1e6) }));
  }

  const count = (test: (outcome: Outcome) => boolean) => outcomes.filter(test).length;
  const row = (verdict: string) => ({
    mutants: count((one) => one.verdict === verdict),
    'in TypeScript': count((one) => one.verdict === verdict && one.language === 'TypeScript'),
    blocked: count((one) => one.verdict === verdict && one.objections.length > 0),
  });
  const table = { harmful: row('harmful'), harmless: row('harmless'), unknown: row('unknown') };
  console.table(table);
  if (count(isMissed) > 0 || 100 * table.harmless.blocked > FALSE_ALARM_PERCENT * table.harmless.mutants)
    process.exitCode = 1;
}

void main();
