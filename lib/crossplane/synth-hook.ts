import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ApiObject, type App, Chart, DependencyGraph } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { ObjectManifest } from '../kubernetes/manifest';
import { DefinitionObject } from './manifest-object';
import { planeFiles } from './plane-files';
import type { PlaneOutput, SynthFinding, Synthesised } from './plane-output';
import { whileValidated } from './validation';

type PlaneOf = (construct: IConstruct) => PlaneOutput;

/** cdk8s has no extension point for checking or laying out its output, so this app's `synth` is wrapped. */
export function hookSynth(app: App, planeOf: PlaneOf): void {
  const synth = app.synth.bind(app);
  app.synth = () => {
    const planes = synthesise(app, planeOf);
    const files = [...planes].flatMap(([plane, objects]) => Object.entries(planeFiles(app, plane, objects)));
    const root = planeOf(app);
    whileValidated(app, () => withCharts(app, (chart) => !root.layouts.first && planeOf(chart) === root, synth));
    for (const [path, text] of files) {
      mkdirSync(dirname(join(app.outdir, path)), { recursive: true });
      writeFileSync(join(app.outdir, path), text);
    }
  };
}

/**
 * cdk8s writes whatever `app.charts` lists, so the charts that we write ourselves are hidden while it runs.
 *
 * It validates the app and resolves its dependencies before it asks for that list. Its `Chart.toJson` then does both
 * again, for the whole app, so each listed chart is lent one that does not. A chart with a `toJson` of its own keeps it.
 */
function withCharts(app: App, isListed: (chart: Chart) => boolean, action: () => void): void {
  const lent: [owner: object, key: string][] = [];
  const lend = (owner: object, key: string, property: PropertyDescriptor) => {
    Object.defineProperty(owner, key, { ...property, configurable: true });
    lent.push([owner, key]);
  };
  const get = () => {
    const charts = Reflect.get(Object.getPrototypeOf(app) as App, 'charts', app).filter(isListed);
    for (const chart of charts) {
      if (chart.toJson === Chart.prototype.toJson) lend(chart, 'toJson', { value: () => manifestsOf(chart) });
    }
    return charts;
  };
  lend(app, 'charts', { get });
  try {
    action();
  } finally {
    for (const [owner, key] of lent) Reflect.deleteProperty(owner, key);
  }
}

/** A chart's manifests in the order of their dependencies, without those of the charts inside it. */
function manifestsOf(chart: Chart): unknown[] {
  return new DependencyGraph(chart.node)
    .topology()
    .filter((construct) => construct instanceof ApiObject)
    .filter((object) => Chart.of(object) === chart)
    .map((object): unknown => object.toJson());
}

/** Validates the app, and returns each plane's checked manifests. */
export function synthesise(app: IConstruct, planeOf: PlaneOf): Map<PlaneOutput, Synthesised[]> {
  fail(app.node.findAll().flatMap((child) => child.node.validate().map((error) => `[${child.node.path}] ${error}`)));

  const planes = new Map<PlaneOutput, Synthesised[]>();
  for (const construct of app.node.findAll()) {
    const plane = planeOf(construct);
    const objects = planes.get(plane) ?? [];
    planes.set(plane, objects);
    if (construct instanceof ApiObject) {
      objects.push({ path: construct.node.path, manifest: construct.toJson() as ObjectManifest, construct });
    }
  }

  const findings = [...planes].flatMap(([plane, objects]) => [
    ...plane.checks.values.flatMap((check) => check(objects)),
    ...ruleFindings(plane, objects),
  ]);
  const lines = (level: string) => findings.filter((f) => f.level === level).map((f) => `[${f.path}] ${f.message}`);
  for (const warning of lines('warning')) console.warn(`Warning: ${warning}`);
  fail(lines('error'));
  return planes;
}

function ruleFindings(plane: PlaneOutput, objects: readonly Synthesised[]): SynthFinding[] {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- importing the library loads no rule
  const { checkAtSynth } = require('../checks/at-synth') as typeof import('../checks/at-synth');
  const written = objects.map((object) => ({ ...object, isFromXrd: object.construct instanceof DefinitionObject }));
  return checkAtSynth(written, plane.managedElsewhere());
}

function fail(errors: readonly string[]): void {
  if (errors.length > 0) throw new Error(`Validation failed with the following errors:\n  ${errors.join('\n  ')}`);
}
