import { upgradeStory } from './upgrade';

upgradeStory('argo-cd');
