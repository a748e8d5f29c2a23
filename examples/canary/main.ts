import { App, Chart } from 'cdk8s';
import { type Channel, ReleaseChannels, Composition, k8s, Xrd } from 'cdk8s-crossplane';
import { z } from 'zod';

/** A change, here of the log format, that reaches one XR first. To promote it, change `canary` to `stable`. */
export function canary(app = new App(), release: Channel = 'canary', format = 'json'): App {
  const chart = new Chart(app, 'platform', { namespace: 'default' });
  const logging = new Xrd(chart, 'logging', {
    group: 'platform.example.org',
    kind: 'LogSetting',
    spec: z.object({ level: z.enum(['info', 'debug']).default('info') }),
  });
  const composition = new Composition(chart, 'log-setting', { xrd: logging });
  const { metadata, spec } = composition.xr;
  composition.resource('config', k8s.ConfigMap, {
    metadata: { name: metadata.name },
    data: { level: spec.level, format },
  });

  new ReleaseChannels(chart, 'channels', { xrd: logging, release });

  logging.instance(chart, 'checkout', { spec: {} });
  logging.instance(chart, 'sandbox', { spec: { crossplane: ReleaseChannels.select('canary') } });
  return app;
}

if (require.main === module) canary().synth();
