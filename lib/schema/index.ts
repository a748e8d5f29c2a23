export { freeFormObject, immutable, intOrString, keyedList, quantity, uniqueList, withRules } from './annotations';
export type { OpenApiSchema, ValidationRule } from './openapi';
