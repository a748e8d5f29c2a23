import { isSigned, resourceHeadings } from '../composition/stored/headings';
import type { FieldPath } from '../kubernetes/field-path';
import { at, listAt, textAt, textsAt } from './fields';
import type { CompositionEntry, StepEntry } from './inventory';
import type { Site } from './site';

const KEY_LINE = /composition-resource-name["']?:|setResourceNameAnnotation/;

/** Whether this library's compiler wrote a step's template. */
export function isCompiled({ template = '' }: StepEntry): boolean {
  return isSigned(template);
}

/** A line of a step's template, from 1. The template may be written in several parts. */
export function templateLine({ source }: CompositionEntry, step: StepEntry, line: number): Site {
  const inline = [...step.path, 'input', 'inline'];
  let rest = line;
  const parts = textAt(step.input, 'inline.template') ? [] : textsAt(step.input, 'inline.templates');
  for (const [index, part] of parts.entries()) {
    const length = part.split('\n').length + 1;
    if (rest <= length) return { source, path: [...inline, 'templates', index], line: rest, rendered: true };
    rest -= length;
  }
  return { source, path: [...inline, 'template'], line, rendered: true };
}

/** The first line of a composition's templates that passes a test, or else its pipeline. */
export function siteOfText(composition: CompositionEntry, test: RegExp | string): Site {
  for (const step of composition.steps) {
    const lines = step.template?.split('\n') ?? [];
    const index = lines.findIndex((line) => (typeof test === 'string' ? line.includes(test) : test.test(line)));
    if (index >= 0) return templateLine(composition, step, index + 1);
  }
  return { source: composition.source, path: ['spec', 'pipeline'], rendered: true };
}

/** How well a line that sets a key fits a rendered key: wholly, or by the length of its fixed words. */
function fit(line: string, key: string): number {
  const value = line.split(KEY_LINE)[1];
  if (value === undefined) return -1;
  const quoted = [...value.matchAll(/"([^"{}]*)"/g)].map(([, text = '']) => text);
  const words = [value.replace(/\{\{.*?\}\}|["'}]|#.*/g, ' '), ...quoted].flatMap((text) => text.split(/\s+|%\w/));
  if (words.includes(key)) return Infinity;
  const fixed = words.filter((word) => word !== '' && key.includes(word));
  return fixed.join('').length;
}

/** The lines of a step's template that write one resource. */
interface Part {
  readonly step: StepEntry;
  /** How many lines come before them. */
  readonly start: number;
  readonly lines: readonly string[];
  /** The index of the line that gives the key. */
  readonly keyLine: number;
}

/** A compiled template says where each resource's part is. */
function partByHeading({ steps }: CompositionEntry, key: string): Part | undefined {
  for (const step of steps.filter(isCompiled)) {
    const template = step.template ?? '';
    const heading = resourceHeadings(template).find((one) => one.key === key.split('/')[0]);
    if (!heading) continue;
    const [text = ''] = template.slice(heading.index).split(/\n(?=\{\{- \/\*)/);
    return {
      step,
      start: template.slice(0, heading.index).split('\n').length - 1,
      lines: text.split('\n'),
      keyLine: 0,
    };
  }
  return undefined;
}

/** In any other, it is the document with the key, or else with the kind. */
function partByText(composition: CompositionEntry, key: string, kind: string): Part | undefined {
  let best: (Part & { score: number }) | undefined;
  for (const step of composition.steps) {
    let start = 0;
    for (const document of step.template?.split(/^(?=[ \t]*---)/m) ?? []) {
      const lines = document.split('\n');
      const fits = lines.map((line) => fit(line, key));
      const keyFit = fits.reduce((most, one) => Math.max(most, one), -1);
      const hasKind = lines.some((line) => line.trim() === `kind: ${kind}`);
      const score = keyFit < 0 ? 0 : Math.min(keyFit, 1000) + (hasKind ? 100 : 0);
      if (score > (best?.score ?? 0)) best = { score, step, start, lines, keyLine: fits.indexOf(keyFit) };
      start += lines.length - 1;
    }
  }
  return best;
}

/** Where a base or a template has a field of a composed resource. Output keeps no lines, so this goes by the field's name. */
export function siteOfKey(composition: CompositionEntry, key: string, kind: string, field: FieldPath = []): Site {
  for (const { input, path } of composition.steps) {
    const index = listAt(input, 'resources').findIndex((one) => at(one, 'name') === key && at(one, 'base'));
    if (index < 0) continue;
    return {
      source: composition.source,
      path: [...path, 'input', 'resources', index, 'base', ...field],
      rendered: true,
    };
  }
  const best = partByHeading(composition, key) ?? partByText(composition, key, kind);
  if (!best) return { source: composition.source, path: ['spec', 'pipeline'], rendered: true };
  let [index, from] = [best.keyLine, 0];
  for (const name of field.filter((one) => typeof one === 'string')) {
    const found = best.lines.findIndex(
      (line, place) => place >= from && line.replace(/^[\s-]*/, '').startsWith(`${name}:`),
    );
    if (found < 0) break;
    [index, from] = [found, found + 1];
  }
  return templateLine(composition, best.step, best.start + index + 1);
}
