import { SimulatedResource } from '../resource';
import { snapshotOf } from '../snapshot';

/** For `expect.addSnapshotSerializer(serializer)`: prints an XR or a resource as stable YAML, with secrets masked. */
export const serializer = {
  test: (value: unknown): boolean => value instanceof SimulatedResource,
  serialize: (value: unknown): string => snapshotOf(value as SimulatedResource).trimEnd(),
};
