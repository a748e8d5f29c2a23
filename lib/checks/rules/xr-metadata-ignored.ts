import { leavesOf, printPath } from '../../kubernetes/field-path';
import { READY_ANNOTATION } from '../../simulator/functions/go-templating';
import { equal } from '../../kubernetes/values';
import { NAME_ANNOTATION } from '../../go-template/engine/functions/crossplane';
import { at, mapAt } from '../fields';
import { listed, type Rule } from '../rule';
import { siteOfText } from '../template-sites';

export const xrMetadataIgnored: Rule = {
  id: 'xr-metadata-ignored',
  level: 'warning',
  finds: "A template that writes its XR's labels, annotations or spec.",
  because: 'Only the status of an XR is taken from a template. The rest is dropped with no message.',
  fix: 'Write the value to a declared status field, or set it on the XR itself.',

  *check({ runs }) {
    for (const { documents, composition, xrd, final } of runs) {
      for (const { kind, apiVersion, annotations, resource } of documents.flat()) {
        if (kind !== xrd.type.kind || apiVersion !== xrd.type.apiVersion || NAME_ANNOTATION in annotations) continue;
        const written = {
          metadata: { labels: mapAt(resource, 'metadata.labels'), annotations },
          spec: mapAt(resource, 'spec'),
        };
        // A template may print the whole XR back, to add to its status.
        const ignored = leavesOf(written).filter(
          ([path, value]) => path.at(-1) !== READY_ANNOTATION && !equal(at(final, path), value ?? undefined),
        );
        if (!ignored[0]) continue;
        const message = `It writes ${listed(ignored.map(([path]) => printPath(path)))} of the XR, which is ignored.`;
        yield { at: siteOfText(composition, `${String(ignored[0][0].at(-1))}:`), message };
      }
    }
  },
};
