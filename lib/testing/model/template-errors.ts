import { describeOrigin } from '../../manifests/load';
import type { Revision } from './compositions';
import { valueAt } from './field-path';
import type { FatalResult } from './pipeline';

/** A fatal result's message, led by where its step is written: for an inline template, the very line. */
export function locateFatalResult({ step, result, message }: FatalResult, { spec, source }: Revision): string {
  const stepPath = ['spec', 'pipeline', spec.pipeline?.indexOf(step) ?? 0];
  // An error inside an `include` names each template on the way, and the last is where it happened.
  const lines = [...result.matchAll(/template: manifests:(\d+)/g)];
  let line = Number(lines.at(-1)?.[1]);
  let place = describeOrigin(source, stepPath);
  const templates = valueAt(step, 'input.inline.templates');
  if (line && valueAt(step, 'input.inline.template')) {
    place = describeOrigin(source, [...stepPath, 'input', 'inline', 'template'], line);
  } else if (line && Array.isArray(templates)) {
    for (const [index, template] of templates.entries()) {
      place = describeOrigin(source, [...stepPath, 'input', 'inline', 'templates', index], line);
      // The function joins them with a line of `---`.
      line -= String(template).split('\n').length + 1;
      if (line <= 0) break;
    }
  }
  return `${place}: ${message}`;
}
