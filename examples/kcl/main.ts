import { join } from 'node:path';
import { App, Chart } from 'cdk8s';
import { AutoReadyStep, Composition, GitOps, k8s, KclModule, KclStep, Xrd } from 'cdk8s-crossplane';
import { z } from 'zod';

/** A composition written in KCL, with a shared module. */
export function kcl(app = new App()): App {
  const chart = new Chart(app, 'platform');
  const helpers = new KclModule(chart, 'helpers', { folder: join(__dirname, 'helpers') });
  const topics = new Xrd(chart, 'topics', {
    group: 'platform.example.org',
    kind: 'TopicSet',
    spec: z.object({ topics: z.array(z.string().min(1).max(200)).max(20) }),
    status: z.object({ created: z.int() }),
  });

  const composition = new Composition(chart, 'topic-set', { xrd: topics, stepsOnly: true });
  new KclStep(composition, 'topics', {
    file: join(__dirname, 'topics.k'),
    modules: [helpers],
    composes: [k8s.ConfigMap],
    writesStatus: ['created'],
  });
  new AutoReadyStep(composition, 'auto-ready');

  new GitOps(app, 'gitops', { tool: 'flux' });
  return app;
}

if (require.main === module) kcl().synth();
