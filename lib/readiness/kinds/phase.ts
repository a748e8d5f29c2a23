import { eq, or, orElse, str } from '../../expr';
import { check } from '../check';

const inPhase = (...phases: string[]) => [
  check<{ status: { phase: string } }>(
    ({ status }) => or(...phases.map((phase) => eq(status.phase, phase))),
    ({ status }) => str`it is ${orElse(status.phase, 'new')}, not ${phases.join(' or ')}`,
  ),
];

export const namespace = inPhase('Active');
export const persistentVolumeClaim = inPhase('Bound');
export const persistentVolume = inPhase('Available', 'Bound');
