export { type Lab, type LabCluster, type LabOptions, startLab } from './lab';
export { BAD_IMAGE, GOOD_IMAGE, isGreen, messagesOf, type Placement, Scene, type Subject } from './scene';
export * from './stories';
