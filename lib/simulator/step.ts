import type { TypeName } from '../kubernetes/manifest';
import type { Struct } from './functions/protocol';

export interface Step {
  readonly step: string;
  readonly functionRef: { readonly name: string };
  readonly input?: Struct;
  readonly credentials?: readonly { name: string; source?: string; secretRef?: { name: string; namespace: string } }[];
  readonly requirements?: {
    readonly requiredResources?: readonly (TypeName & {
      readonly requirementName: string;
      readonly name?: string;
      readonly namespace?: string;
      readonly matchLabels?: Readonly<Record<string, string>>;
    })[];
    readonly requiredSchemas?: readonly (TypeName & { readonly requirementName: string })[];
  };
}
