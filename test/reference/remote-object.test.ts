import { lockFiles, OWNERS } from './output';

lockFiles((path) => OWNERS.RemoteObject.test(path));
