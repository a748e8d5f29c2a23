// Usage: large-platform OUTDIR SIZE. Synthesises SIZE XRDs with a composition each, SIZE targets and 20 XRs an XRD.
import { App, Chart } from 'cdk8s';
import { AwsProviders } from 'cdk8s-crossplane';
import { addStore } from './store';

const [outdir, size] = process.argv.slice(2);
const XRS_OF_A_KIND = 20;

const app = new App({ outdir });
const chart = new Chart(app, 'platform');
new AwsProviders(chart, 'aws');

for (let index = 0; index < Number(size); index++) {
  const store = addStore(chart, index);
  const team = new Chart(app, `team-${index}`, { namespace: `team-${index}` });
  for (let xr = 0; xr < XRS_OF_A_KIND; xr++) {
    store.instance(team, `logs-${xr}`, { spec: { image: 'nginx:1.27', readers: ['audit', `app-${xr}`] } });
  }
}
app.synth();
