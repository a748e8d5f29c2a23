import { verdictStories } from './verdict-stories';

verdictStories(() => ({}));
