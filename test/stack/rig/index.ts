export { type Delivery, startDelivery } from './delivery';
export { IMAGES } from './images';
export { MIRROR } from './packages';
export { REPOSITORY_URL } from './repository';
export { type Stack, startStack } from './stack';
export type { ToolName } from './tool';
