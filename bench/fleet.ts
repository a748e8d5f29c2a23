// Many remote Workloads at once, on real Crossplane: ours, and the same four resources composed the usual way.
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { eventually, hasCondition, kinds, ref, type Usage } from '../test/cluster/servers';
import { config, remote, workload } from '../test/lab/controls/compositions';
import { composition, usual, usualApis, usualPackages, usualTargetAccess } from '../test/lab/controls/platform';
import { ours, referenceLab } from '../test/lab/platform/reference';
import { GOOD_IMAGE, isGreen, type LabOptions, startLab, type Subject } from '../test/lab/rig';
import { startProfile } from './fleet-profile';

const XRS_IN_A_NAMESPACE = 4;
const GOAL = { against: 'usual-watched', time: 1.3, memory: 1.0 };
const PROGRAMS = ['crossplane-core', 'provider-kubernetes', 'function-go-templating'];

function usualFleet(watch: boolean): [LabOptions, Subject] {
  const reference = referenceLab();
  const template = remote([...workload, config], { askAvailable: true, watch });
  const packages = watch ? reference.platform.filter(({ apiVersion }) => apiVersion.startsWith('pkg.')) : usualPackages;
  return [
    {
      platform: [...packages, ...usualApis, composition('Workload', 'fleet', template)],
      targetAccess: watch ? reference.targetAccess : usualTargetAccess,
      coreArgs: watch ? reference.coreArgs : [],
    },
    { ...usual.remote, compositions: { Workload: 'fleet' } },
  ];
}

const FLEETS: Record<string, () => [LabOptions, Subject]> = {
  ours: () => [referenceLab(), ours('remote')],
  usual: () => usualFleet(false),
  'usual-watched': () => usualFleet(true),
};

async function measure([options, subject]: [LabOptions, Subject], count: number, idleSeconds: number) {
  const lab = await startLab(options);
  try {
    const { client } = lab.controlPlane;
    const kind = { apiVersion: subject.apiVersion, kind: 'Workload' };
    const green = new Set<string>();
    const watch = await client.watch(kind, {}, (xr) => green[isGreen(xr) ? 'add' : 'delete'](xr.metadata.name));
    const crossplane = { compositionRef: { name: subject.compositions.Workload } };
    const spec = { image: GOOD_IMAGE, port: 8080, replicas: 1, crossplane };

    const endProfile = await startProfile(lab, kind);
    const empty = lab.usage();
    const since = Date.now();
    for (let index = 0; index < count; index++) {
      const namespace = await client.namespace(`team-${Math.floor(index / XRS_IN_A_NAMESPACE)}`);
      await client.apply({ ...ref(kind, `app-${index}`, namespace), spec });
    }
    await eventually(`${count} XRs to be Ready`, () => green.size === count, { timeout: 1_800_000 });
    const seconds = (Date.now() - since) / 1000;
    const ready = lab.usage();
    const profile = await endProfile(count);
    const deployments = await lab.target.client.list(kinds.Deployment);
    const available = deployments.filter(hasCondition('Available')).length;
    if (available !== count)
      throw new Error(`${count} XRs are Ready, but only ${available} Deployments are available.`);

    await sleep(idleSeconds * 500);
    const calm = lab.usage();
    await sleep(idleSeconds * 1000);
    const end = lab.usage();
    watch.stop();

    const byProgram = (names: string[]) => {
      const sum = (usage: Record<string, Usage>, field: keyof Usage) =>
        names.reduce((total, name) => total + (usage[name]?.[field] ?? 0), 0);
      const idleCpu = sum(end, 'cpuSeconds') - sum(calm, 'cpuSeconds');
      return {
        emptyMb: Math.round(sum(empty, 'memoryMb')),
        peakMb: Math.round(sum(end, 'peakMemoryMb')),
        idleMb: Math.round(sum(end, 'memoryMb')),
        cpuSecondsToReady: Number((sum(ready, 'cpuSeconds') - sum(empty, 'cpuSeconds')).toFixed(1)),
        idleMillicores: idleSeconds > 0 ? Math.round((1000 * idleCpu) / idleSeconds) : undefined,
      };
    };
    const crossplanes = byProgram(PROGRAMS);
    const each = Object.fromEntries(Object.keys(end).map((name) => [name, byProgram([name])]));
    const table = { ...each, "Crossplane's three": crossplanes, all: byProgram(Object.keys(end)) };
    return { seconds, megabytes: crossplanes.peakMb, table, profile };
  } finally {
    await lab.stop();
  }
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { xrs: { type: 'string', default: '200' }, idle: { type: 'string', default: '60' } },
  });
  const [count, idleSeconds] = [Number(values.xrs), Number(values.idle)];
  const names = positionals.length > 0 ? positionals : Object.keys(FLEETS);
  const fleets = names.map((name) => {
    const fleet = FLEETS[name];
    if (fleet && count >= 1 && idleSeconds >= 0) return { name, fleet };
    throw new Error(`Usage: bench:fleet [--xrs=200] [--idle=60] [${Object.keys(FLEETS).join(' | ')}]...`);
  });

  const results = new Map<string, Awaited<ReturnType<typeof measure>>>();
  for (const { name, fleet } of fleets) {
    const result = await measure(fleet(), count, idleSeconds);
    results.set(name, result);
    console.log(`${name}: ${count} XRs were Ready after ${result.seconds.toFixed(0)} s`);
    console.table(result.table);
  }

  const rows = [...new Set([...results.values()].flatMap(({ profile }) => Object.keys(profile)))].sort();
  const across = (row: string) =>
    Object.fromEntries([...results].map(([name, { profile }]) => [name, profile[row] ?? 0]));
  console.log('For one XR, until all were Ready:');
  console.table(Object.fromEntries(rows.map((row) => [row, across(row)])));

  const mine = results.get('ours');
  for (const [name, other] of results) {
    if (!mine || other === mine) continue;
    const [time, memory] = [mine.seconds / other.seconds, mine.megabytes / other.megabytes];
    console.log(`ours against ${name}: ${time.toFixed(2)}x the time, ${memory.toFixed(2)}x the memory`);
    if (name !== GOAL.against) continue;
    const isMet = time <= GOAL.time && memory <= GOAL.memory;
    console.log(`The goal of ${GOAL.time}x the time and ${GOAL.memory}x the memory is ${isMet ? 'met' : 'missed'}.`);
    if (!isMet) process.exitCode = 1;
  }
  if (!mine || !results.has(GOAL.against)) console.log(`The goal is not judged: that takes ours and ${GOAL.against}.`);
}

void main();
