export { type TemplateBranch, TemplateCoverage } from './coverage';
export { TemplateError } from './position';
export { TemplateRefusal } from './session';
export { parseTemplate, type RenderOptions, type Template } from './template';
export type { Command, Control, Operand, Pipeline, Statement } from './tree';
