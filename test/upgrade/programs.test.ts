import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Testing } from 'cdk8s';
import { healthy as cloudReports } from '../platform/data-service/cells';
import { Platform } from './platform';
import { fixtures, read } from './releases';

const programs = readdirSync(fixtures, { recursive: true, encoding: 'utf8' })
  .filter((path) => /^[^/]+\/programs\/[^/]+\/main\.ts$/.test(path))
  .map(dirname);

const healthy = (resource) =>
  cloudReports(resource) ?? {
    atProvider: { id: `id-${resource.metadata.name}`, arn: `arn:${resource.metadata.name}` },
  };

test.each(programs)('%s keeps all that it has composed', async (path) => {
  const output = read(join(fixtures, path, 'dist'));
  const targets = output.filter(
    ({ apiVersion, kind }) => apiVersion.startsWith('kubernetes.') && kind.endsWith('ProviderConfig'),
  );
  const platform = new Platform(
    output,
    targets.map(({ metadata }) => metadata.name),
    healthy,
  );
  await platform.settle();
  expect(platform.sim.xrs.length).toBeGreaterThan(1);
  expect(platform.unready).toEqual([]);

  const { program } = module.require(join(fixtures, path, 'main'));
  expect(await platform.swapIn(read(program(Testing.app())))).toEqual([]);
});
