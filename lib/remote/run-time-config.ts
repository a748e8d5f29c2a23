import type { Construct } from 'constructs';
import type { ComposedResource } from '../composition/resource';
import type { Node } from '../expr/node';
import type { ConfigKind } from './object-kind';

/** A RemoteObject or a HelmRelease in a Composition. */
export type SentResource = Construct & Pick<ComposedResource, 'ready' | 'addDependency'>;

/**
 * A provider config that an XR composes or finds.
 *
 * A provider holds a config for as long as a ProviderConfigUsage names it, but that is not enough. In a foreground
 * deletion the garbage collector removes an Object's usage before the Object has deleted anything, and an Object
 * without its config never goes. So each resource that needs the config in order to go gets a Usage of Crossplane's.
 */
export interface RunTimeConfig {
  readonly kind: ConfigKind;
  readonly name: Node;
  /** Makes a composed resource wait for the config and, if it needs that to be deleted, go before it. */
  readonly order: (user: SentResource, needsConfigToGo: boolean) => void;
}
