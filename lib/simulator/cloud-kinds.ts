import type { Fields } from '../kubernetes/values';

/** What a cloud decides about one kind. It was read in the providers' source, and has not been seen on a cloud. */
export interface CloudKind {
  /** The fields as the cloud has them, given those that were asked for and how often it has done maintenance. */
  decides(asked: Fields, maintenances: number): Fields;
  /** A field that the provider tries to clear, and may not, unless `forProvider` or `initProvider` names it. */
  readonly mustName?: string;
}

/** The tiers of Azure's disks, from 32 GiB. Each is twice as large as the one before. */
const AZURE_TIERS = [4, 6, 10, 15, 20, 30, 40, 50, 60, 70, 80];

const kinds: Readonly<Record<string, CloudKind>> = {
  'FlexibleServer.dbforpostgresql.azure': {
    mustName: 'zone',
    decides: ({ storageMb = 32768, highAvailability }, maintenances) => ({
      storageTier: `P${AZURE_TIERS[Math.round(Math.log2(Number(storageMb) / 32768))] ?? 4}`,
      zone: highAvailability && maintenances % 2 === 1 ? '2' : '1',
    }),
  },
  'Instance.rds.aws': {
    decides({ engine, engineVersion, storageType, allocatedStorage }) {
      if (engine !== 'postgres' || typeof engineVersion !== 'string') return {};
      const major = Number.parseInt(engineVersion);
      const [iops, storageThroughput] = Number(allocatedStorage) < 400 ? [3000, 125] : [12000, 500];
      return {
        parameterGroupName: `default.postgres${major}`,
        optionGroupName: `default:postgres-${major}`,
        ...(storageType === 'gp3' && { iops, storageThroughput }),
      };
    },
  },
  'ReplicationGroup.elasticache.aws': {
    decides({ numCacheClusters }) {
      if (typeof numCacheClusters !== 'number') return {};
      const replicaCount = numCacheClusters - 1;
      return { replicasPerNodeGroup: replicaCount, nodeGroupConfiguration: [{ nodeGroupId: '0001', replicaCount }] };
    },
  },
  'Instance.redis.gcp': { decides: (_, maintenances) => ({ maintenanceVersion: `20240101_00_0${maintenances}` }) },
};

/** @param groupKind - Of the namespaced kind, or of the older one for the whole cluster. */
export const cloudKind = (groupKind: string): CloudKind | undefined =>
  kinds[groupKind.replace(/(\.m)?\.upbound\.io$/, '')];
