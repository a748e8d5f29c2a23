import { currentCondition } from '../conditions';

/** cert-manager's. It is Ready while its Secret holds a certificate that fits the spec and has not expired. */
export const certificate = [currentCondition('Ready')];
