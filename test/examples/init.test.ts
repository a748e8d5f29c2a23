import { snapshotFile } from '../../lib/cli/init/snapshot-file';

// `init` computes the first snapshots of a new repository, so they pass there whatever they hold. They are read here.
test('the snapshots that init writes are locked', async () => {
  expect(await snapshotFile()).toMatchSnapshot();
});
