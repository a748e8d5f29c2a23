import type { z } from 'zod';
import type { Xrd } from '../crossplane/xrd';
import type { Shape } from '../expr/node';

/** The XR as a composition sees it, with its defaults applied. */
export interface Xr<TSpec extends z.ZodObject = z.ZodObject> {
  spec: z.output<TSpec>;
  metadata: {
    name: string;
    /** A cluster-scoped XR has none, and reading it is an error at synth. */
    namespace: string;
    uid: string;
    labels?: Record<string, string>;
    annotations?: Record<string, string>;
  };
}

const TEXT: Shape = { type: 'string' };
const TEXTS: Shape = { type: 'object', additionalProperties: TEXT };

export function xrShape(xrd: Xrd): Shape {
  const always = { name: TEXT, uid: TEXT, ...(xrd.scope === 'Namespaced' && { namespace: TEXT }) };
  const metadata = {
    type: 'object',
    required: Object.keys(always),
    properties: { ...always, labels: TEXTS, annotations: TEXTS },
  };
  return { type: 'object', required: ['metadata', 'spec'], properties: { metadata, spec: xrd._specSchema } };
}
