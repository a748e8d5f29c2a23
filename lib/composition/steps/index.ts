export {
  EnvironmentConfigsStep,
  type EnvironmentConfigsStepProps,
  ExtraResourcesStep,
  type ExtraResourcesStepProps,
} from './fetching';
export { GoTemplateStep, type GoTemplateStepProps } from './go-template';
export { KclStep, type KclStepProps } from './kcl';
export { KclModule, type KclModuleProps } from './kcl-module';
export {
  type FieldPatch,
  PatchAndTransformStep,
  type PatchAndTransformStepProps,
  type PatchedResource,
} from './patch-and-transform';
export {
  AutoReadyStep,
  FunctionStep,
  type FunctionStepProps,
  type Step,
  type StepInput,
  type StepOptions,
} from './step';
