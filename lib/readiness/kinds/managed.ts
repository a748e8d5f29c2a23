import { currentCondition, never } from '../conditions';

/** Ready alone goes stale: a provider that cannot reach or change the thing reports that in other conditions. */
export const managed = [currentCondition('Synced'), never('LastAsyncOperation', 'False'), currentCondition('Ready')];
