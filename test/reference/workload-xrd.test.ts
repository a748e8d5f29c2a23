import { lockFiles, OWNERS } from './output';

lockFiles((path) => OWNERS.WorkloadXrd.test(path));
