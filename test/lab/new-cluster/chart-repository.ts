import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { freePort, run, Sandbox } from '../../cluster/servers';

const TEMPLATE = `apiVersion: apps/v1
kind: Deployment
metadata: { name: {{ .Release.Name }} }
spec:
  selector: { matchLabels: { app: {{ .Release.Name }} } }
  template:
    metadata: { labels: { app: {{ .Release.Name }} } }
    spec:
      containers:
        - name: main
          image: {{ .Values.image }}
          env: [{ name: TOKEN, value: {{ .Values.token | default "" | toJson }} }]
`;

/** Serves one chart on loopback. It has a Deployment named after the release, with the values `image` and `token`. */
export async function serveChart() {
  // provider-helm caches a chart in a fixed folder, by its name and version alone.
  const [name, version] = [`lab-${crypto.randomUUID()}`, '1.0.0'];
  const file = `${name}-${version}.tgz`;
  const sandbox = new Sandbox();
  mkdirSync(sandbox.path('chart/templates'), { recursive: true });
  sandbox.write('chart/Chart.yaml', JSON.stringify({ apiVersion: 'v2', name, version }));
  sandbox.write('chart/templates/deployment.yaml', TEMPLATE);
  await run(['tar', '-czf', file, 'chart'], { cwd: sandbox.folder });
  const archive = readFileSync(sandbox.path(file));
  await sandbox.close();

  const index = JSON.stringify({ apiVersion: 'v1', entries: { [name]: [{ name, version, urls: [file] }] } });
  const port = await freePort();
  const server = createServer(({ url }, response) => response.end(url === '/index.yaml' ? index : archive));
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    chart: { repository: `http://127.0.0.1:${port}`, name, version },
    stop() {
      server.close().closeAllConnections();
      rmSync(`/tmp/charts/${file}`, { force: true });
    },
  };
}
