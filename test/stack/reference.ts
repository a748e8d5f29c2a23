import { App, type Chart } from 'cdk8s';
import { CrossplaneInstall, GitOps } from 'cdk8s-crossplane';
import { referencePlatform } from '../../main';
import { eventually, kinds, ref } from '../cluster/servers';
import { scratchFolder } from '../manifests/scratch-folder';
import { REPOSITORY_URL, type Stack, type ToolName } from './rig';

const apiVersion = 'platform.example.org/v1alpha1';
export const workload = (name: string) => ref({ apiVersion, kind: 'Workload' }, name, 'default');
export const ordersDb = ref({ apiVersion, kind: 'DataService' }, 'orders-db', 'default');
export const smokeJob = ref(kinds.Job, 'crossplane-smoke-test', 'crossplane-system');

export type Edit = (app: App) => void;

/** Synthesises the reference platform for a tool, with some edits, and gives the folder. */
export function synthesised(tool: ToolName, edits: Iterable<Edit> = []): string {
  const app = referencePlatform(new App({ outdir: scratchFolder() }));
  if (tool === 'argo-cd') {
    const platform = app.node.findChild('platform') as Chart;
    platform.node.tryRemoveChild('crossplane');
    app.node.tryRemoveChild('gitops');
    new CrossplaneInstall(platform, 'crossplane', { tool });
    new GitOps(app, 'gitops', { tool, repoUrl: REPOSITORY_URL });
  }
  for (const edit of edits) edit(app);
  app.synth();
  return app.outdir;
}

/** Runs SQL in the database's own pod. */
export function inDatabase({ edge }: Stack, sql: string): Promise<string> {
  return edge.kubectl('exec', 'orders-db-0', '-c', 'postgres', '--', 'psql', '-U', 'orders', '-Atc', sql);
}

/** The rows that the app reads with its own variables, asked for through its Service. */
export function rowsThroughApp({ edge }: Stack): Promise<string> {
  const path = '/api/v1/namespaces/default/services/orders-api:http/proxy/rows';
  return eventually('the app to read its rows', () => edge.client.raw(path), { timeout: 30_000, interval: 1000 });
}
