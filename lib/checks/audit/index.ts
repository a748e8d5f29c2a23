export { audit, type AuditOptions } from './audit';
export type { AuditAnswer, AuditAnswers, AuditedApi, AuditedComposition, AuditedResource, AuditResult } from './result';
