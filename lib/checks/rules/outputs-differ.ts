import { APART, doubted } from '../doubts';
import { groupBy } from '../fields';
import { listed, type Rule } from '../rule';
import { siteOfText } from '../template-sites';
import { areAlternatives } from '../variants';

const BOOKKEEPING = /^(conditions|observedGeneration|claimConditionTypes|connectionDetails)$/;

export const outputsDiffer: Rule = {
  id: 'outputs-differ',
  level: 'warning',
  finds: 'Compositions of one XRD that publish different status fields.',
  because: 'Whatever reads the status works with one backing, and breaks when the XR moves to another.',
  fix: 'Have every composition of the XRD publish the same fields.',

  *check({ runs, inventory }) {
    // Only the same XR can be compared, and only once it is ready.
    const samples = runs.filter(({ source, ready }) => !source && ready);
    for (const group of groupBy(samples, ({ xr }) => JSON.stringify(xr)).values()) {
      const outputs = new Map(
        group.map((run) => [run, Object.keys(run.final?.status ?? {}).filter((field) => !BOOKKEEPING.test(field))]),
      );
      for (const [run, own] of outputs) {
        const [other, fields = []] =
          [...outputs].find(
            ([{ composition }, theirs]) =>
              composition.name !== run.composition.name && theirs.some((field) => !own.includes(field)),
          ) ?? [];
        // A field that a step mentions may only be waiting for a value that the simulator did not invent.
        const isMentioned = (field: string) =>
          run.composition.steps.some(
            ({ template = '', input }) =>
              template.includes(`${field}:`) || JSON.stringify(input).includes(`"status.${field}`),
          );
        const missing = fields.filter((field) => !own.includes(field) && !isMentioned(field));
        if (!other || missing.length === 0) continue;
        const message = `It does not publish ${listed(missing.map((field) => `status.${field}`))}, which ${other.composition.name} does.`;
        const areApart = areAlternatives(inventory, run.composition.source, other.composition.source);
        yield doubted({ at: siteOfText(run.composition, /^\s*status:/), message }, areApart && APART);
      }
    }
  },
};
