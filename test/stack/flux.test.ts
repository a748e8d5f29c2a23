import { secondDayStories } from './second-day';

secondDayStories('flux');
