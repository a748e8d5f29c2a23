import { awaitsHelm, syncOf, syncsOf } from '../delivery';
import { at } from '../fields';
import { nameOf } from '../inventory';
import { listed, type StaticRule } from '../rule';
import { siteOfText } from '../template-sites';

const SUBSTITUTE = 'kustomize.toolkit.fluxcd.io/substitute';
const FOR_FUNCTION = /\{\{[^}]*(\.observed\b|setResourceNameAnnotation|getCompos)/;
const ESCAPED = /\{\{-?\s*(printf\s+)?(`|"\{\{)/;

export const rewrittenInDelivery: StaticRule = {
  id: 'rewritten-in-delivery',
  level: 'error',
  finds: 'A composition whose text Flux or Helm would rewrite.',
  because:
    "Flux's post-build substitution blanks an unknown `${NAME}`, or fails on it. Helm evaluates the double braces " +
    'that were meant for the function.',
  fix: 'Annotate the Composition kustomize.toolkit.fluxcd.io/substitute: disabled.',

  *check({ inventory }) {
    const syncs = syncsOf(inventory);
    for (const composition of inventory.compositions) {
      const { source, steps } = composition;
      if (
        steps.some(({ template = '' }) => FOR_FUNCTION.test(template) && !ESCAPED.test(template)) &&
        awaitsHelm(source)
      ) {
        const fix = 'Move the Composition out of templates/, and include it with .Files.Get.';
        yield {
          at: siteOfText(composition, FOR_FUNCTION),
          message: 'Helm would evaluate this template when it renders the chart.',
          fix,
        };
      }
      const sync = syncOf(syncs, source);
      const postBuild = at(sync?.source.manifest, 'spec.postBuild');
      const optOut = ['annotations', 'labels'].some(
        (field) => at(source.manifest, ['metadata', field, SUBSTITUTE]) === 'disabled',
      );
      if (!sync || !postBuild || optOut) continue;
      const unknown = [...JSON.stringify(steps.map(({ input }) => input)).matchAll(/(?<!\$)\$\{(\w+)\}/g)].filter(
        ([, name = '']) => at(postBuild, ['substitute', name]) === undefined,
      );
      if (!unknown[0]) continue;
      const message = `The Flux Kustomization ${nameOf(sync.source)} would substitute ${listed(unknown.map(([text]) => text))}, which it does not define.`;
      // What a ConfigMap or a Secret defines is not known here.
      yield {
        at: siteOfText(composition, unknown[0][0]),
        message,
        level: at(postBuild, 'substituteFrom') ? 'unchecked' : 'error',
      };
    }
  },
};
