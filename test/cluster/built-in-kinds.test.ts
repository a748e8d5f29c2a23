import { BUILT_IN_FOLDER, builtInFiles } from '../../scripts/built-in/import';
import { filesIn } from '../examples/synthesised-files';

test('imports/kubernetes is what the API server publishes; if not, run npm run imports', async () => {
  expect(filesIn(BUILT_IN_FOLDER)).toEqual(await builtInFiles());
});
