import { describeOrigin, type LoadedManifest } from '../manifests/load';
import type { Revision } from './compositions';
import type { Step } from './step';
import { valueAt } from '../kubernetes/field-path';
import type { FatalResult } from './pipeline';

/** The text that function-go-templating runs for a step, if it is written in the step. */
export function inlineTemplateOf(step: Step): string | undefined {
  const [template, templates] = [valueAt(step, 'input.inline.template'), valueAt(step, 'input.inline.templates')];
  if (typeof template === 'string' && template !== '') return template;
  return Array.isArray(templates) ? templates.join('\n---\n') : undefined;
}

/** Where a line of a step's inline template is written. */
export function placeOfTemplateLine(source: LoadedManifest, step: Step, index: number, line: number): string {
  const inline = ['spec', 'pipeline', index, 'input', 'inline'];
  const templates = valueAt(step, 'input.inline.template') ? undefined : valueAt(step, 'input.inline.templates');
  let rest = line;
  for (const [part, template] of (Array.isArray(templates) ? templates : []).entries()) {
    const length = String(template).split('\n').length + 1;
    if (rest <= length) return describeOrigin(source, [...inline, 'templates', part], rest);
    rest -= length;
  }
  return describeOrigin(source, [...inline, 'template'], line);
}

/** A fatal result's message, led by where its step is written: for an inline template, the very line. */
export function locateFatalResult({ step, result, message }: FatalResult, { spec, source }: Revision): string {
  const index = spec.pipeline?.indexOf(step) ?? 0;
  // An error inside an `include` names each template on the way, and the last is where it happened.
  const line = Number([...result.matchAll(/template: manifests:(\d+)/g)].at(-1)?.[1]);
  const inTemplate = line > 0 && inlineTemplateOf(step) !== undefined;
  const place = inTemplate
    ? placeOfTemplateLine(source, step, index, line)
    : describeOrigin(source, ['spec', 'pipeline', index]);
  return `${place}: ${message}`;
}
