import { currentCondition, never } from '../conditions';

export const customResourceDefinition = [never('NamesAccepted', 'False'), currentCondition('Established')];
