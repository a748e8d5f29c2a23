// Usage: bare-cdk8s OUTDIR FILE. Synthesises finished manifests from a JSON file, each list in it as one chart.
import { readFileSync } from 'node:fs';
import { ApiObject, type ApiObjectProps, App, Chart } from 'cdk8s';

const [outdir, file = ''] = process.argv.slice(2);
const app = new App({ outdir });
for (const [index, manifests] of (JSON.parse(readFileSync(file, 'utf8')) as ApiObjectProps[][]).entries()) {
  const chart = new Chart(app, `chart-${index}`);
  for (const [id, manifest] of manifests.entries()) new ApiObject(chart, `object-${id}`, manifest);
}
app.synth();
