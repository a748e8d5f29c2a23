import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ApiObject, Chart, Testing, YamlOutputType } from 'cdk8s';
import { Construct } from 'constructs';
import { ClusterObject } from '../../lib/crossplane/manifest-object';
import { ControlPlane, CrossplaneSettings } from '../../lib/crossplane';
import { Needs } from '../../lib/crossplane/needs';
import { Plane } from '../../lib/crossplane/plane';
import { ProviderConfigTarget } from '../../lib/remote/provider-config-target';
import { parse, warnings } from '../gitops/platform';

const warned = warnings();
const files = (outdir: string) =>
  readdirSync(outdir, { recursive: true, encoding: 'utf8' })
    .filter((path) => /\.ya?ml$|Kustomization/.test(path))
    .sort();
const target = (chart: Chart) => new ProviderConfigTarget(chart, 'edge', { kubeconfig: { secretName: 'edge' } });

const findMarks = (objects) =>
  objects.flatMap(({ path, manifest: { metadata } }) => {
    const level = metadata.labels?.finding as 'error' | 'warning' | undefined;
    return level ? [{ level, path, message: 'Marked.' }] : [];
  });

function marked(finding?: string, app = Testing.app()) {
  const chart = new Chart(app, 'test');
  Plane.of(chart).checks.add(chart, findMarks);
  const object = new ApiObject(chart, 'map', {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { labels: finding ? { finding } : {} },
  });
  return { app, chart, object };
}

test("cdk8s writes the charts, and a target's account goes apart", () => {
  const { app, chart } = marked();
  target(chart);
  app.synth();
  expect(files(app.outdir)).toEqual([
    'targets/Kustomization',
    'targets/edge/Kustomization',
    'targets/edge/access.yml',
    'test.k8s.yaml',
  ]);
  expect(parse(readFileSync(join(app.outdir, 'test.k8s.yaml'), 'utf8'))).toEqual(Testing.synth(chart));
});

test("a check's error fails the synth before anything is written", () => {
  const { app } = marked('error');
  expect(() => app.synth()).toThrow('[test/map] Marked.');
  expect(files(app.outdir)).toEqual([]);
});

test("a check's warning is printed", () => {
  const { app } = marked('warning');
  app.synth();
  expect(warned()).toEqual(['Warning: [test/map] Marked.']);
});

test('a second synth writes what has changed since the first', () => {
  const { app, object } = marked();
  app.synth();
  object.metadata.addLabel('later', 'yes');
  app.synth();
  expect(readFileSync(join(app.outdir, 'test.k8s.yaml'), 'utf8')).toContain('later');
});

test('cdk8s synth --format helm is refused where Helm would evaluate a template', () => {
  const root = Testing.app().outdir;
  mkdirSync(join(root, 'templates'));
  writeFileSync(join(root, 'Chart.yaml'), 'name: test\n');
  const { app, chart } = marked(undefined, Testing.app({ outdir: join(root, 'templates') }));
  app.synth();
  new ClusterObject(chart, 'composition', {
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'Composition',
    spec: {
      compositeTypeRef: { apiVersion: 'example.org/v1', kind: 'Store' },
      pipeline: [{ step: 'a', functionRef: { name: 'a' } }],
    },
  });
  expect(() => app.synth()).toThrow("new GitOps(app, 'gitops', { tool: 'helm' })");
});

describe('several control planes', () => {
  test('each have their own needs, settings, targets and folder', () => {
    const { app } = marked();
    for (const [name, version] of Object.entries({ dev: 'v0.13.0', prod: 'v0.12.0' })) {
      const chart = new Chart(new ControlPlane(app, name), 'platform');
      Needs.of(chart).function(chart, 'go-templating');
      new CrossplaneSettings(chart, 'settings', { packages: { 'function-go-templating': { version } } });
      if (name === 'prod') target(chart);
    }
    app.synth();
    expect(files(app.outdir).filter((path) => path !== 'planes/prod/targets/Kustomization')).toEqual([
      'planes/Kustomization',
      'planes/dev/platform.k8s.yaml',
      'planes/prod/platform.k8s.yaml',
      'planes/prod/targets/edge/Kustomization',
      'planes/prod/targets/edge/access.yml',
      'test.k8s.yaml',
    ]);
    const dev = parse(readFileSync(join(app.outdir, 'planes/dev/platform.k8s.yaml'), 'utf8'));
    expect(dev.map(({ spec }) => spec.package)).toEqual([expect.stringMatching(/v0.13.0$/)]);
  });

  test('cannot be nested, be in a chart, or share a name', () => {
    const { app, chart } = marked();
    const dev = new ControlPlane(app, 'dev');
    expect(() => new ControlPlane(dev, 'inner')).toThrow('cannot be inside dev');
    expect(() => new ControlPlane(chart, 'inner')).toThrow('cannot be inside test');
    expect(() => new ControlPlane(app, 'other', { name: 'dev' })).toThrow('already has a ControlPlane named "dev"');
  });
});

describe('the charts that cdk8s writes', () => {
  const configMap = (scope: Construct, id: string) => new ApiObject(scope, id, { apiVersion: 'v1', kind: 'ConfigMap' });

  class Reversed extends Chart {
    override toJson() {
      return super.toJson().reverse();
    }
  }

  test.each([
    ['FILE_PER_APP', 1],
    ['FILE_PER_CHART', 4],
    ['FILE_PER_RESOURCE', 16],
    ['FOLDER_PER_CHART_FILE_PER_RESOURCE', 16],
  ] as const)(
    'are the same as without the library, with nesting, dependencies and their own toJson: %s',
    (type, count) => {
      const written = (hooked: boolean) => {
        const app = Testing.app({ yamlOutputType: YamlOutputType[type], recordConstructMetadata: true });
        const outer = new Chart(app, 'outer');
        const charts = [outer, new Chart(outer, 'inner'), new Reversed(app, 'reversed'), new Chart(app, 'last')];
        const [first, , , last] = charts.map((chart) => {
          const group = new Construct(chart, 'group');
          configMap(group, 'a');
          const [b, c, d] = ['b', 'c', 'd'].map((id) => configMap(chart, id));
          group.node.addDependency(c);
          b.addDependency(d);
          return b;
        });
        first.addDependency(last);
        if (hooked) Plane.of(outer);
        app.synth();
        const all = [...files(app.outdir), 'construct-metadata.json'];
        return all.map((file) => [file, readFileSync(join(app.outdir, file), 'utf8')]);
      };
      expect(written(true)).toHaveLength(count + 1);
      expect(written(true)).toEqual(written(false));
    },
  );

  test('do not each cost a walk and a validation of the whole app', () => {
    const callsWith = (charts: number) => {
      const { app, object } = marked();
      const validate = jest.fn(() => []);
      object.node.addValidation({ validate });
      for (let index = 0; index < charts; index++) configMap(new Chart(app, `team-${index}`), 'map');
      // Any walk that comes by this object asks for its children.
      const children = jest.spyOn(object.node, 'children', 'get');
      app.synth();
      expect(files(app.outdir)).toHaveLength(charts + 1);
      return { validations: validate.mock.calls.length, walks: children.mock.calls.length };
    };
    const few = callsWith(1);
    expect(Math.min(few.validations, few.walks)).toBeGreaterThan(0);
    expect(callsWith(20)).toEqual(few);
  });

  test('validate the app in toJson again after a synth, even one that failed', () => {
    class Broken extends Chart {
      override toJson(): never {
        throw new Error('Broken.');
      }
    }
    const { app, chart, object } = marked();
    new Broken(app, 'broken');
    expect(() => app.synth()).toThrow('Broken.');
    object.node.addValidation({ validate: () => ['Added later.'] });
    expect(() => chart.toJson()).toThrow('[test/map] Added later.');
  });
});
