import { upgradeStory } from './upgrade';

upgradeStory('flux');
