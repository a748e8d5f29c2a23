import { ComposedChart } from 'cdk8s-crossplane';
import * as kplus from 'cdk8s-plus-28';
import { z } from 'zod';

export const WEB_FIELDS = {
  image: z.string().min(1),
  replicas: z.int().min(0).max(20).default(1),
  port: z.int().default(8080),
  greeting: z.string().default('hello'),
};

/** A Deployment with a Service, a mounted ConfigMap, and an account that may read it. */
export function web(scope, spec, props = {}) {
  return new ComposedChart(scope, 'app', {
    build(chart, { text, integer }) {
      const settings = new kplus.ConfigMap(chart, 'settings', { data: { greeting: text(spec.greeting) } });
      const account = new kplus.ServiceAccount(chart, 'account');
      settings.permissions.grantRead(account);
      const deployment = new kplus.Deployment(chart, 'web', {
        replicas: integer(spec.replicas),
        serviceAccount: account,
        spread: true,
      });
      const container = deployment.addContainer({
        image: text(spec.image),
        portNumber: integer(spec.port),
        envVariables: { GREETING: kplus.EnvValue.fromValue(text(spec.greeting)) },
      });
      container.mount('/etc/web', kplus.Volume.fromConfigMap(chart, 'volume', settings));
      const service = deployment.exposeViaService();
      container.env.addVariable('URL', kplus.EnvValue.fromValue(`http://${service.name}:${integer(spec.port)}`));
    },
    ...props,
  });
}
