import { join } from 'node:path';
import { App, Chart } from 'cdk8s';
import {
  AutoReadyStep,
  Composition,
  EnvironmentConfig,
  EnvironmentConfigsStep,
  ExtraResourcesStep,
  GoTemplateStep,
  k8s,
  PatchAndTransformStep,
  Xrd,
} from 'cdk8s-crossplane';
import { z } from 'zod';

/** A composition part of the way through a port: one typed resource, among the steps that the team already had. */
export function pipelineSteps(app = new App()): App {
  const chart = new Chart(app, 'platform', { namespace: 'default' });
  const cluster = new EnvironmentConfig(chart, 'cluster', {
    schema: z.object({ domain: z.string() }),
    data: { domain: 'example.org' },
  });
  const site = new Xrd(chart, 'site', {
    group: 'platform.example.org',
    kind: 'Site',
    spec: z.object({ title: z.string() }),
    status: z.object({ host: z.string() }),
  });
  const composition = new Composition(chart, 'site-pages', { xrd: site });

  new EnvironmentConfigsStep(composition, 'environment', { configs: [cluster] });
  new ExtraResourcesStep(composition, 'themes', {
    resources: {
      themes: {
        kind: k8s.ConfigMap,
        namespace: 'default',
        selector: { matchLabels: [{ key: 'role', value: 'theme' }] },
      },
    },
  });

  composition.resource('page', k8s.ConfigMap, { data: { title: composition.xr.spec.title } });

  new PatchAndTransformStep(composition, 'domain', {
    resources: {
      page: { patches: [{ type: 'FromEnvironmentFieldPath', fromFieldPath: 'domain', toFieldPath: 'data.domain' }] },
    },
  });
  new GoTemplateStep(composition, 'routes', {
    files: [join(__dirname, 'routes.yaml.tmpl')],
    composes: [k8s.ConfigMap],
    writesStatus: ['host'],
  });
  new AutoReadyStep(composition, 'auto-ready');

  site.instance(chart, 'docs', { spec: { title: 'Handbook' } });
  return app;
}

if (require.main === module) pipelineSteps().synth();
