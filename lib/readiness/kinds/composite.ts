import { currentCondition, never } from '../conditions';

/** The condition in which our compositions say what is wrong. */
export const WORKING = 'Working';

/** A failed pass leaves the old Ready in place, so Synced comes first. */
export const composite = [currentCondition('Synced'), never(WORKING, 'False'), currentCondition('Ready')];
