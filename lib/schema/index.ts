export { freeFormObject, immutable, intOrString, mapList, quantity, setList, withRules } from './annotations';
export type { OpenApiSchema, ValidationRule } from './openapi';
