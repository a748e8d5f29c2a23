export { BACKUP_STORE, startCloudNativePg } from './cloud-native-pg';
export { type Delivery, startDelivery } from './delivery';
export { IMAGES, shopImage } from './images';
export { MIRROR } from './packages';
export { REPOSITORY_URL } from './repository';
export { type Stack, startStack } from './stack';
export type { ToolName } from './tool';
