import { lockFiles, OWNERS } from './output';

lockFiles((path) => OWNERS.ProviderConfigTarget.test(path));
