import { at, listAt, textAt } from '../fields';
import { selectorsOf } from '../look-ups';
import type { StaticRule } from '../rule';
import { descendantsOf, versionsOf } from '../schemas';

export const selectorPathOptional: StaticRule = {
  id: 'selector-path-optional',
  level: 'error',
  finds: 'A look-up whose selector needs a field that the XRD lets an XR leave out.',
  because: 'The path is read before anything is matched, so an XR without the field fails, whatever minMatch says.',
  fix: 'Set fromFieldPathPolicy: Optional on the label, or make the field required, or give it a default.',

  *check({ inventory }) {
    for (const {
      composition: { xrd },
      entry,
      site,
    } of selectorsOf(inventory)) {
      const root = xrd && versionsOf(xrd).find(({ referenceable }) => referenceable)?.root;
      if (!root || at(entry, 'type') !== 'Selector') continue;
      for (const [index, label] of listAt(entry, 'selector.matchLabels').entries()) {
        const path = textAt(label, 'valueFromFieldPath') ?? '';
        if (at(label, 'type') === 'Value' || at(label, 'fromFieldPathPolicy') === 'Optional') continue;
        const optional = descendantsOf(root).find(
          ({ field, required, schema }) =>
            field.startsWith('spec.') && `${path}.`.startsWith(`${field}.`) && !required && !('default' in schema),
        );
        if (!optional) continue;
        const message = `The selector reads ${path}, and an XR may leave out ${optional.field}. The pipeline then fails.`;
        yield {
          at: { ...site, path: [...site.path, 'selector', 'matchLabels', index, 'valueFromFieldPath'] },
          message,
        };
      }
    }
  },
};
