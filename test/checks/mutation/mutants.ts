import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { diff } from '../../../lib/checks/diff';
import { InputError } from '../../../lib/manifests/input-error';
import { manifestsUnder } from '../../examples/manifests';
import { type Dice, dice } from '../../runner/dice';
import { judge } from './oracle';
import { type Files, filesOf, type Platform, PLATFORMS, ROOT } from './platforms';
import { mutateTypeScript } from './typescript-mutants';
import { mutateYaml } from './yaml-mutants';

const originals = new Map<Platform, Files>();

function inTypeScript(platform: Platform, roll: Dice) {
  const path = roll.pick(platform.sources);
  const { text, edit } = mutateTypeScript(readFileSync(join(ROOT, path), 'utf8'), roll);
  return { files: filesOf(platform, { [path]: text }), edit: `${path}:${edit}` };
}

function inYaml(before: Files, roll: Dice) {
  const paths = Object.keys(before).filter((path) => path.endsWith('.yaml') && !/flux\/|argo-cd\/|smoke/.test(path));
  const definitions = paths.filter((path) => /^kind: Composit/m.test(before[path]));
  const path = roll.pick(definitions.length > 0 && roll.chance(80) ? definitions : paths);
  const { text, edit } = mutateYaml(before[path], roll);
  const files = { ...before, [path]: text };
  if (text === undefined) delete files[path];
  manifestsUnder(files);
  return { files, edit: `${path}:${edit}` };
}

/** The mutant of a seed. An edit that synth refuses, that is not YAML, or that changes no file, is drawn again. */
export function mutantOf(seed: number, platforms = PLATFORMS) {
  const roll = dice(seed);
  const platform = roll.pick(platforms.flatMap((one) => Array<Platform>(one.weight).fill(one)));
  if (!originals.has(platform)) originals.set(platform, filesOf(platform));
  const before = originals.get(platform);
  const language = platform.sources.length > 0 && roll.chance(55) ? 'TypeScript' : 'YAML';
  for (let tries = 0; tries < 100; tries++) {
    try {
      const { files, edit } = language === 'YAML' ? inYaml(before, roll) : inTypeScript(platform, roll);
      if (!isDeepStrictEqual(files, before)) return { platform: platform.name, language, edit, before, after: files };
    } catch {
      continue;
    }
  }
  throw new Error(`Seed ${seed} gives no mutant of ${platform.name}.`);
}

/** The ids of what `diff` wants acknowledged, or its refusal of the input. With none, it exits 0. */
async function objections(before: Files, after: Files): Promise<string[]> {
  const folder = mkdtempSync(join(tmpdir(), 'mutant-'));
  for (const [side, files] of Object.entries({ before, after })) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, side, path)), { recursive: true });
      writeFileSync(join(folder, side, path), text);
    }
  }
  try {
    const { ok, changes, notChecked } = await diff(join(folder, 'before'), join(folder, 'after'));
    const blocking = [
      ...changes.filter(({ impact }) => /breaking|destructive/.test(impact)),
      ...notChecked.filter((one) => one.blocking),
    ];
    return ok ? [] : ['blocks', ...blocking.slice(0, 3).map(({ id, message }) => `${id}: ${message}`)];
  } catch (error) {
    if (error instanceof InputError) return ['refuses', error.message];
    throw error;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** What the oracle and `diff` say of one mutant. */
export async function tryMutant(seed: number, platforms = PLATFORMS) {
  const { before, after, ...mutant } = mutantOf(seed, platforms);
  return { seed, ...mutant, ...(await judge(before, after)), objections: await objections(before, after) };
}

export type Outcome = Awaited<ReturnType<typeof tryMutant>>;

export const isMissed = ({ verdict, objections }: Outcome) => verdict === 'harmful' && objections.length === 0;
export const isFalseAlarm = ({ verdict, objections }: Outcome) => verdict === 'harmless' && objections.length > 0;
