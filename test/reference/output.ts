import { referencePlatform } from '../../main';
import { synthesisedFiles } from '../examples/synthesised-files';

export const synthesiseReference = () => synthesisedFiles(referencePlatform);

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
