import { isBuiltIn } from '../../kubernetes/kinds';
import { textAt } from '../fields';
import { isPatched, wrappedBy } from '../resources';
import type { StaticRule } from '../rule';

const WITH_CONDITIONS =
  /^(Pod|Node|Deployment|Job|HorizontalPodAutoscaler|PodDisruptionBudget|CustomResourceDefinition|APIService|CertificateSigningRequest|FlowSchema|ServiceCIDR)$/;

/** A query that only looks for a condition. One with a negation or an alternative may pass without any. */
const needsConditions = (query: string) => /status\.conditions\.exists\(/.test(query) && !/\|\||\?|!(?!=)/.test(query);

export const objectImpossibleReadiness: StaticRule = {
  id: 'object-impossible-readiness',
  level: 'error',
  finds: 'An Object whose readiness policy can never pass for its kind.',
  because:
    'DeriveFromObject wants a Ready condition, and AllTrue wants at least one condition. Most built-in kinds have ' +
    'neither, so the Object is unready for ever, with no message.',
  fix:
    'Use DeriveFromCelQuery with a query for the kind, or SuccessfulCreate where existing is working, as for a ' +
    'ConfigMap.',

  *check(scope) {
    for (const resource of scope.resources) {
      const inner = wrappedBy(resource);
      const policy = inner && textAt(resource.manifest, 'spec.readiness.policy');
      if (!inner || policy === undefined || isPatched(resource, 'spec.readiness') || !isBuiltIn(inner)) continue;
      const query = textAt(resource.manifest, 'spec.readiness.celQuery') ?? '';
      const hasConditions = WITH_CONDITIONS.test(inner.kind);
      const lacks = {
        DeriveFromObject: !/^(Pod|Node)$/.test(inner.kind) && 'no Ready condition',
        AllTrue: !hasConditions && 'no conditions while it is healthy',
        DeriveFromCelQuery: !hasConditions && needsConditions(query) && 'no conditions for the query to find',
      }[policy];
      if (typeof lacks !== 'string') continue;
      const message = `${resource.label} can never be ready under ${policy}: a ${inner.kind} has ${lacks}.`;
      // The XR may still get ready, where its composition does not ask the Object.
      yield {
        at: resource.site(['spec', 'readiness', 'policy']),
        message,
        ...(resource.readyByComposition && { level: 'warning' }),
      };
    }
  },
};
