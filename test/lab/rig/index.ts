export { type Lab, type LabCluster, type LabOptions, startLab } from './lab';
export { BAD_IMAGE, GOOD_IMAGE, isGreen, messagesOf, type Placement, poke, Scene, type Subject } from './scene';
export * from './stories';
export * from './inventory';
