import { z } from 'zod';
import { cloudSettings, setting } from './cloud-backing';

/** The network is only referred to, so no XR can delete it. */
export const awsSettings = {
  ...cloudSettings,
  region: setting(),
  subnetGroupName: setting(),
  securityGroupIds: z.array(z.string().regex(/^sg-[0-9a-f]+$/)).min(1),
};
