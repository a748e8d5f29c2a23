import { z } from 'zod';
import { cloudSettings, setting } from './cloud-backing';

export const gcpSettings = {
  ...cloudSettings,
  region: setting(),
  network: z
    .string()
    .regex(/^projects\/[^/]+\/global\/networks\/[^/]+$/)
    .describe('A VPC network, as projects/PROJECT/global/networks/NAME.'),
};
