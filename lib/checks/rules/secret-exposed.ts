import { type FieldPath, leavesOf, printPath } from '../../kubernetes/field-path';
import { groupKind } from '../../kubernetes/manifest';
import { at } from '../fields';
import type { Rule } from '../rule';
import { siteOfText } from '../template-sites';
import { generatedIn, SECRET_FIELD } from '../trials/generated-values';

export const secretExposed: Rule = {
  id: 'secret-exposed',
  level: 'error',
  finds: "A generated password in an XR's status, or in a ConfigMap.",
  because: 'Far more people may read those than may read Secrets, and dashboards show them.',
  fix: "Keep it in a Secret, and publish that Secret's name.",

  *check({ runs }) {
    for (const run of runs) {
      const stored = run.resources
        .filter(({ manifest }) => groupKind(manifest) === 'Secret')
        .flatMap(({ manifest }) => leavesOf([manifest.data, manifest.stringData]))
        .filter(([path]) => SECRET_FIELD.test(String(path.at(-1))))
        .flatMap(([, value]) => generatedIn(run, value));
      // A random suffix of a name is no secret. What a Secret holds as a password is, and so is what is called one.
      const leaks = (root: unknown, prefix: FieldPath) =>
        leavesOf(root, prefix).filter(([path, value]) =>
          generatedIn(run, value).some((one) => stored.includes(one) || SECRET_FIELD.test(String(path.at(-1)))),
        );
      for (const [path] of leaks(at(run.desired[1], 'composite.resource.status'), ['status'])) {
        const site = siteOfText(run.composition, /^\s*status:/);
        yield { at: site, message: `${printPath(path)} of the XR holds a generated password.` };
      }
      for (const resource of run.resources.filter(({ manifest }) => groupKind(manifest) === 'ConfigMap')) {
        for (const [path] of leaks(resource.manifest.data, ['data'])) {
          yield {
            at: resource.site(path),
            message: `${printPath(path)} of ${resource.label} holds a generated password.`,
          };
        }
      }
    }
  },
};
