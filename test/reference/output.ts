import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Testing } from 'cdk8s';
import { referencePlatform } from '../../main';

/** Every file under a folder, by its path there. */
export function filesIn(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((file) => join(file.parentPath, file.name)).sort();
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, 'utf8')]));
}

export function synthesiseReference(): Record<string, string> {
  const app = referencePlatform(Testing.app());
  app.synth();
  return filesIn(app.outdir);
}

/** Which files each construct's snapshot holds. The platform's holds the rest. */
export const OWNERS = {
  WorkloadXrd: /\/(compositeresourcedefinition\.workloads|composition\.workload-|workload\.)/,
  DataServiceXrd: /\/(compositeresourcedefinition\.dataservices|composition\.dataservice-|dataservice\.)/,
  RemoteObject: /\/object\./,
  ProviderConfigTarget: /^targets\/|\/(clusterproviderconfig|provider|deploymentruntimeconfig)\./,
};

/** One snapshot a file, as the text that GitOps gets. */
export function lockFiles(isOwned: (path: string) => boolean): void {
  expect.addSnapshotSerializer({
    test: (value) => typeof value === 'string',
    print: (value) => String(value).trimEnd(),
  });
  test.each(Object.entries(synthesiseReference()).filter(([path]) => isOwned(path)))('%s', (_, text) => {
    expect(text).toMatchSnapshot();
  });
}
