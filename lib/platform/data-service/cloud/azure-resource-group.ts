import { ResourceGroup } from '../../../../imports/kinds/azure.m.upbound.io/v1beta1/ResourceGroup';
import { type Composition, type Expr, isPresent, not, orElse, type ProviderConfigRef } from '../../../core';
import type { Composed } from '../../composed';

export interface AzureResources {
  /** The resource group. It is composed only if the settings do not name one. */
  readonly resourceGroup: Composed<typeof ResourceGroup>;
}

interface Context {
  readonly composition: Composition;
  readonly values: {
    readonly location: Expr<string>;
    readonly resourceGroupName: Expr<string | undefined>;
    readonly tags: Expr<Record<string, string> | undefined>;
  };
  readonly cloudName: (maxLength: number) => Expr<string>;
  readonly providerConfigRef: ProviderConfigRef;
  readonly retain: boolean;
}

/** A group that the settings name is only referred to, so no XR can delete it. */
export function composeResourceGroup({ composition, values, cloudName, providerConfigRef, retain }: Context) {
  const { location, tags } = values;
  const resourceGroup = composition.resource(
    'resource-group',
    ResourceGroup,
    { metadata: { name: cloudName(63) }, spec: { providerConfigRef, forProvider: { location, tags } } },
    { when: not(isPresent(values.resourceGroupName)), retain },
  );
  return { resourceGroup, resourceGroupName: orElse(values.resourceGroupName, resourceGroup.name) };
}
