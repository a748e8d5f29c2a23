import { parseTemplate, type Template, TemplateError, TemplateRefusal } from '../../go-template/engine';
import { delimiters, readInput, templateSource } from '../../simulator/functions/go-templating-input';
import type { RunFunctionRequest } from '../../simulator/functions/protocol';
import { Fatal } from '../../simulator/functions/responses';

/** The template that function-go-templating would run for a request. There is none if it would fail before that. */
export function templateFor(request: RunFunctionRequest): Template | undefined {
  try {
    const input = readInput(request);
    return parseTemplate(templateSource(input, request), delimiters(input));
  } catch (error) {
    if (error instanceof Fatal || error instanceof TemplateError || error instanceof TemplateRefusal) return undefined;
    throw error;
  }
}
