import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ApiObject, App, Chart, DependencyGraph } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { ObjectManifest } from '../kubernetes/manifest';
import type { Plane, SynthCheck, Synthesised } from './plane';
import { planeFiles } from './plane-files';

type PlaneOf = (construct: IConstruct) => Plane;

const hooked = new WeakSet<IConstruct>();
const checks = new Set<SynthCheck>();

/** Runs `check` on each control plane's manifests, at every synth of every app that uses this library. */
export function addSynthCheck(check: SynthCheck): void {
  checks.add(check);
}

/** cdk8s has no extension point for output, so the app's `synth` is wrapped, once. */
export function hookSynth(app: IConstruct, planeOf: PlaneOf): void {
  if (!(app instanceof App) || hooked.has(app)) return;
  hooked.add(app);
  const synth = app.synth.bind(app);
  app.synth = () => {
    const planes = synthesise(app, planeOf);
    const files = [...planes].flatMap(([plane, objects]) => Object.entries(planeFiles(app, plane, objects)));
    // cdk8s writes the charts that are not laid out by us, from the manifests that were checked.
    const root = planeOf(app);
    const objects = root.layout ? [] : (planes.get(root) ?? []);
    const restore = objects.map(({ construct, manifest }) => shadow(construct, 'toJson', () => manifest));
    // cdk8s would validate the whole app once more, and then validate and order it again for each chart.
    const constructs = app.node.findAll();
    for (const { node } of constructs) restore.push(shadow(node, 'validate', () => []));
    for (const chart of root.layout ? [] : constructs.filter(isStockChart)) {
      restore.push(shadow(chart, 'toJson', () => manifestsOf(chart)));
    }
    if (root.layout || planes.size > 1) {
      restore.push(shadow(app, 'charts', root.layout ? [] : app.charts.filter((chart) => planeOf(chart) === root)));
    }
    try {
      synth();
    } finally {
      for (const undo of restore) undo();
    }
    for (const [path, text] of files) {
      mkdirSync(dirname(join(app.outdir, path)), { recursive: true });
      writeFileSync(join(app.outdir, path), text);
    }
  };
}

/** Validates the app, and returns each plane's checked manifests. */
export function synthesise(app: IConstruct, planeOf: PlaneOf): Map<Plane, Synthesised[]> {
  fail(app.node.findAll().flatMap((child) => child.node.validate().map((error) => `[${child.node.path}] ${error}`)));

  const planes = new Map<Plane, Synthesised[]>();
  for (const construct of app.node.findAll()) {
    const plane = planeOf(construct);
    const objects = planes.get(plane) ?? [];
    planes.set(plane, objects);
    if (construct instanceof ApiObject) {
      objects.push({ path: construct.node.path, manifest: construct.toJson() as ObjectManifest, construct });
    }
  }

  const findings = [...planes].flatMap(([plane, objects]) =>
    [...plane.checks, ...checks].flatMap((check) => check(objects, plane)),
  );
  const lines = (level: string) => findings.filter((f) => f.level === level).map((f) => `[${f.path}] ${f.message}`);
  for (const warning of lines('warning')) console.warn(`Warning: ${warning}`);
  fail(lines('error'));
  return planes;
}

function isStockChart(construct: IConstruct): construct is Chart {
  return construct instanceof Chart && construct.toJson === Chart.prototype.toJson;
}

/** A chart's own manifests, in the order of their dependencies. */
function manifestsOf(chart: Chart): unknown[] {
  return new DependencyGraph(chart.node)
    .topology()
    .filter((construct) => construct instanceof ApiObject)
    .filter((object) => Chart.of(object) === chart)
    .map((object) => object.toJson() as unknown);
}

function fail(errors: readonly string[]): void {
  if (errors.length > 0) throw new Error(`Validation failed with the following errors:\n  ${errors.join('\n  ')}`);
}

function shadow(object: object, key: string, value: unknown): () => void {
  const own = Object.getOwnPropertyDescriptor(object, key);
  Object.defineProperty(object, key, { value, configurable: true });
  return () => (own ? Object.defineProperty(object, key, own) : Reflect.deleteProperty(object, key));
}
