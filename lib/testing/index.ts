export type { Manifest } from '../manifests/manifest';
export type { ManifestInput } from '../manifests/load';
export type { SimulatedCluster } from './cluster';
export type {
  CompositionFunction,
  FunctionContext,
  RunFunctionRequest,
  RunFunctionResponse,
} from './functions/protocol';
export type { Condition } from './model/conditions';
export type { FieldChange } from './model/field-path';
export type { Change, Changes, Warning } from './model/journal';
export type { StateDetails } from './model/states';
export type { SettleOptions, SimulatorOptions, StepOptions } from './options';
export type { KindOf, MergePatch, ResourceState, SimulatedResource, SimulatedStatus } from './resource';
export { Simulator, type XrBody } from './simulator';
export { type TemplateBranch, TemplateCoverage } from './template/coverage';
export type { SimulatedXr } from './xr';
export { type CrossplaneMatchers, matchers } from './jest/matchers';
export { serializer } from './jest/serializer';
export { coverageGaps } from './scenarios/coverage-gaps';
export { type SampleXrOptions, sampleXr } from './scenarios/sample-xr';
export type { Scenario } from './scenarios/scenario';
export { loadScenarios } from './scenarios/scenario-file';
export { type StandardScenarioOptions, standardScenarios } from './scenarios/standard-scenarios';
