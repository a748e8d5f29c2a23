import { lockFiles, OWNERS } from './output';

lockFiles((path) => OWNERS.DataServiceXrd.test(path));
