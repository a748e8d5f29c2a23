import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CROSSPLANE_CHART, PACKAGE_VERSIONS, SMOKE_TEST_IMAGE } from '../../lib/crossplane/versions';
import { releases } from '../../scripts/crd-sources';

test('the docs give the default versions', () => {
  const page = readFileSync(join(__dirname, '../../docs/reference/supported-versions.md'), 'utf8').replace(/ +/g, ' ');
  const others = { chart: CROSSPLANE_CHART.version, image: SMOKE_TEST_IMAGE.split('/').pop() };
  for (const [name, version] of Object.entries({ ...PACKAGE_VERSIONS, ...others }))
    expect(page).toContain(`${name} | ${version} |`);
});

test('they are the versions whose CRDs the output is checked against', () => {
  const tag = (name: string) => releases[name.replace('family', 'upjet') as keyof typeof releases].tag;
  expect(Object.fromEntries(Object.keys(PACKAGE_VERSIONS).map((name) => [name, tag(name)]))).toEqual(PACKAGE_VERSIONS);
  expect(tag('crossplane')).toBe(`v${CROSSPLANE_CHART.version}`);
});
