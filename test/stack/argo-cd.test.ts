import { secondDayStories } from './second-day';

secondDayStories('argo-cd');
