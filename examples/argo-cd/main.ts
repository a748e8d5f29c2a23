import { App, Chart } from 'cdk8s';
import { Composition, CrossplaneInstall, GitOps, k8s, Xrd } from 'cdk8s-crossplane';
import { z } from 'zod';

/** From an empty cluster to a working XR under Argo CD, with no ordering written here. */
export function argoCd(app = new App()): App {
  const platform = new Chart(app, 'platform');
  new CrossplaneInstall(platform, 'crossplane', { tool: 'argo-cd' });

  const budget = new Xrd(platform, 'budget', {
    group: 'platform.example.org',
    kind: 'Budget',
    spec: z.object({ size: z.enum(['4Gi', '16Gi']).default('4Gi') }),
  });
  const composition = new Composition(platform, 'budget-quota', { xrd: budget });
  composition.resource('quota', k8s.ResourceQuota, { spec: { hard: { 'requests.memory': composition.xr.spec.size } } });

  budget.instance(new Chart(app, 'teams', { namespace: 'default' }), 'shop', { spec: { size: '16Gi' } });

  new GitOps(app, 'gitops', { tool: 'argo-cd', repoUrl: 'https://git.example.org/platform.git' });
  return app;
}

if (require.main === module) argoCd().synth();
