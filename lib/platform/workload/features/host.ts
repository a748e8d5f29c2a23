// What the two ways to serve a host name share, so that an XR is the same whichever the platform has chosen.
import { z } from 'zod';
import { withRules } from '../../../core';
import { checked } from '../../checked';
import { dnsName } from './fields';

export interface HostOptions {
  /**
   * The domains that a host must be in, such as `apps.example.org`.
   *
   * @default - any host
   */
  readonly domains?: readonly string[];
}

export function hostFields(feature: string, { domains = [] }: HostOptions) {
  const suffixes = domains.map(
    (one) => `.${checked(feature, 'a domain', one, /^[a-z0-9][-.a-z0-9]*$/, 'apps.example.org')}`,
  );
  const inDomain = {
    rule: suffixes.map((suffix) => `self.endsWith('${suffix}')`).join(' || '),
    message: `it must end in ${suffixes.join(' or ')}`,
  };
  const host = domains.length > 0 ? withRules(dnsName(), inDomain) : dnsName();
  return {
    fields: { host: host.optional().describe('The host name that it answers to from outside, over HTTPS.') },
    statusFields: { url: z.string().optional().describe('Where it is reached from outside.') },
  };
}
