import { leavesOf, segments } from '../../kubernetes/field-path';
import type { LoadedManifest } from '../../manifests/origin';
import { prune } from '../../schema/admission';
import { doubtAboutXrd, doubted } from '../doubts';
import { at, textAt } from '../fields';
import { listed, type Rule } from '../rule';
import { declaredDepth } from '../schemas';
import { siteOfText } from '../template-sites';
import { FAILURES, mayBeOfMadeUpType } from '../trials/failures';

export const statusUndeclared: Rule = {
  id: 'status-undeclared',
  level: 'error',
  finds: 'A write to a status field that the XRD does not declare, or not with that type.',
  because:
    'Crossplane creates the composed resources and then leaves the XR with no conditions at all, and only an event.',
  fix: "Declare the field in the XRD's status.",

  *check({ runs, inventory }) {
    const reported = new Set<LoadedManifest>();
    for (const { source, steps, xrd } of inventory.compositions) {
      const schema = xrd && inventory.kinds.get(xrd.type)?.schemas.get(xrd.type.apiVersion);
      if (!xrd || !schema) continue;
      const fields = new Set<string>();
      for (const step of steps.filter(({ runs }) => runs === 'function-patch-and-transform')) {
        for (const [path, field] of leavesOf(step.input)) {
          const type = path.at(-1) === 'toFieldPath' ? textAt(step.input, [...path.slice(0, -1), 'type']) : undefined;
          if (!/ToComposite/.test(type ?? '') || typeof field !== 'string' || !field.startsWith('status.')) continue;
          const list = field.replace(/\[\d+\]/g, '');
          if (declaredDepth(schema, segments(field)) === segments(field).length || fields.has(list)) continue;
          fields.add(list);
          reported.add(source);
          const message = `It patches ${field}, which ${xrd.name} does not declare.`;
          yield doubted(
            { at: { source, path: [...step.path, 'input', ...path] }, message },
            doubtAboutXrd(inventory, xrd.type),
          );
        }
      }
    }
    for (const run of runs.filter(({ error = '' }) => FAILURES.status.test(error))) {
      if (reported.has(run.composition.source)) continue;
      const { error = '', composition, xrd, desired } = run;
      const schema = inventory.kinds.get(xrd.type)?.schemas.get(xrd.type.apiVersion)?.properties?.status ?? {};
      const undeclared = prune(schema, at(desired[1], 'composite.resource.status') ?? {}, 'status').pruned;
      const site = siteOfText(
        composition,
        undeclared[0] ? `${String(segments(undeclared[0]).at(-1))}:` : /^\s*status:/,
      );
      if (undeclared.length > 0)
        yield doubted(
          { run, at: site, message: `It writes ${listed(undeclared)}, which ${xrd.name} does not declare.` },
          doubtAboutXrd(inventory, xrd.type),
        );
      else
        yield {
          run,
          at: site,
          level: run.restsOnMadeUp || !run.source || mayBeOfMadeUpType(run, error) ? 'unchecked' : 'error',
          message: `With simulated values, its status is refused: ${error.replace(/^[^]*resource status: /, '')}`,
        };
    }
  },
};
