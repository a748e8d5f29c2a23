import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { crdFile, crdFiles } from '../../scripts/crd-sources';

const served = '/argoproj/argo-cd/v3.5.1/manifests/crds/application-crd.yaml';
let requests: (string | undefined)[];
let cache: string;
let url: string;

const server = createServer((request, response) => {
  requests.push(request.url);
  response.writeHead(request.url === served ? 200 : 404, { connection: 'close' }).end('kind: CustomResourceDefinition');
});

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
});
beforeEach(() => {
  requests = [];
  cache = mkdtempSync(join(tmpdir(), 'crds-'));
});
afterEach(() => rmSync(cache, { recursive: true }));
afterAll(() => server.close());

test('a file is downloaded once, into a cache that then serves as a folder', async () => {
  const files = await crdFiles('argo-cd', { url, cache });
  expect(files).toEqual([join(cache, 'argo-cd-v3.5.1/application-crd.yaml')]);
  expect(readFileSync(files[0], 'utf8')).toBe('kind: CustomResourceDefinition');
  expect(await crdFiles('argo-cd', { url, cache })).toEqual(files);
  expect(await crdFiles('argo-cd', { folder: cache })).toEqual(files);
  expect(requests).toEqual([served]);
});

test('a failed download names the URL, and caches nothing', async () => {
  await expect(crdFiles('function-kcl', { url, cache })).rejects.toThrow(/kclinputs\.yaml: HTTP 404.*CRDS_DIR/);
  expect(readdirSync(cache)).toEqual([]);
});

test('a folder that lacks a file says which upstream file belongs there', async () => {
  await expect(crdFiles('argo-cd', { folder: cache })).rejects.toThrow(
    /is missing\. Copy manifests\/crds\/application-crd\.yaml of argoproj\/argo-cd v3\.5\.1/,
  );
});

test('a file that is not pinned is refused', async () => {
  await expect(crdFile('argo-cd', 'other.yaml', { url, cache })).rejects.toThrow(/not a pinned CRD of argo-cd/);
  expect(requests).toEqual([]);
});
