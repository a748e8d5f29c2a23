import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { CROSSPLANE_CHART, PACKAGE_VERSIONS, REGISTRY } from '../../../lib/crossplane/versions';
import { releaseCrds, run } from '../../cluster/servers';
import { upstreamProgram, upstreamSource } from './inputs';
import { layer, type Layer } from './layers';
import type { Image, Registry } from './registry';

/** A mirror of the packages. Only it has the cloud's. */
export const MIRROR = 'mirror.example.org/team/packages';

async function asPackage(image: Image, documents: readonly string[]): Promise<Image> {
  const contents = await layer({ files: { '/package.yaml': documents.join('\n---\n') } });
  return { ...image, layers: [...image.layers, { ...contents, annotations: { 'io.crossplane.xpkg': 'base' } }] };
}

/** A package of the real program, with the metadata and the CRDs in its repository. */
async function realPackage(name: string, base: Layer): Promise<Image> {
  const folder = upstreamSource(`${name}/package`);
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.yaml'));
  const program = await layer({ copies: { [`/${name}`]: upstreamProgram(name) } });
  const documents = files.map((file) => readFileSync(join(folder, file), 'utf8'));
  return asPackage({ layers: [base, program], Entrypoint: [`/${name}`], User: '65532' }, documents);
}

/** A cloud's package, with its real CRDs and dependencies, whose program does nothing. */
async function idlePackage(name: string, base: Layer, crds: RegExp, dependsOn?: object[]): Promise<Image> {
  const metadata = {
    apiVersion: 'meta.pkg.crossplane.io/v1',
    kind: 'Provider',
    metadata: { name },
    spec: { dependsOn },
  };
  const documents = [metadata, ...(await releaseCrds('provider-upjet-aws', crds))].map((one) => dump(one));
  return asPackage({ layers: [base], Entrypoint: ['sh', '-c', 'sleep infinity', name], User: '65532' }, documents);
}

/** Publishes Crossplane's image and chart, and the packages, where the library looks for them. */
export async function pushCrossplane({ push }: Registry, base: Layer, webRoot: string): Promise<void> {
  const { version, repository } = CROSSPLANE_CHART;
  const core = await layer({
    copies: {
      '/crossplane': upstreamProgram('crossplane-core'),
      '/crds': upstreamSource('crossplane/cluster/crds'),
      '/webhookconfigurations': upstreamSource('crossplane/cluster/webhookconfigurations'),
    },
  });
  const image = `${REGISTRY.split('/')[0]}/crossplane/crossplane:v${version}`;
  await push(image, { layers: [base, core], Entrypoint: ['/crossplane'], User: '65532' });

  const charts = join(webRoot, new URL(repository).pathname);
  const chart = upstreamSource('crossplane/cluster/charts/crossplane');
  await run(['helm', 'package', chart, '--version', version, '--app-version', version, '--destination', charts]);
  await run(['helm', 'repo', 'index', charts, '--url', repository]);

  for (const name of ['function-go-templating', 'provider-kubernetes']) {
    const real = await realPackage(name, base);
    for (const registry of [REGISTRY, MIRROR]) await push(`${registry}/${name}:${PACKAGE_VERSIONS[name]}`, real);
  }
  const aws = PACKAGE_VERSIONS['provider-family-aws'];
  const family = [{ provider: `${REGISTRY}/provider-family-aws`, version: `>= ${aws}` }];
  await push(`${MIRROR}/provider-family-aws:${aws}`, await idlePackage('provider-family-aws', base, /providerconfigs/));
  await push(`${MIRROR}/provider-aws-iam:${aws}`, await idlePackage('provider-aws-iam', base, /^iam.*_roles/, family));
}
