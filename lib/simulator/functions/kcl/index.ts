import { copy, isMapping } from '../../../kubernetes/values';
import { parseYaml, YamlError } from '../../../manifests/yaml';
import type { CompositionFunction, RunFunctionRequest, RunFunctionResponse, Struct } from '../protocol';
import { explaining, Fatal, inputOf } from '../responses';
import { CannotRun } from '../step-files';
import { findCompiler } from './compiler';
import { INPUT, type Spec } from './input';
import { Meta } from './meta';
import { optionsOf } from './params';
import type { Program } from './program';
import { desiredState } from './targets';

const FAILED = 'failed to run kcl function pipelines';

function requireBases({ target, resources = [] }: Spec): void {
  const lacks = (field: string, why: string) =>
    new Fatal(`invalid function input: spec.Resources${field}: Required value: ${why}`);
  if (target !== 'PatchResources') return;
  if (resources.length === 0) throw lacks('', 'PatchResources target requires at least one resource');
  for (const [index, { name, base }] of resources.entries()) {
    if (!name) throw lacks(`[${index}].name`, 'name cannot be empty');
    if (!base) throw lacks(`[${index}].base`, 'base cannot be empty');
  }
}

/** A program gives its `items`, or else its one document, or else the documents of its stream. */
function itemsOf(yaml: string): Struct[] {
  const documents: unknown[] = parseYaml(yaml);
  const [only] = documents;
  const items = documents.length === 1 && isMapping(only) && 'items' in only ? (only.items ?? []) : documents;
  const present = Array.isArray(items) ? (items as unknown[]).filter((item) => item !== null) : undefined;
  if (!present?.every(isMapping)) throw new Fatal(`${FAILED}: wrong node kind: items must be a list of maps`);
  return copy(present);
}

async function run(request: RunFunctionRequest): Promise<RunFunctionResponse> {
  const { spec = {}, program } = inputOf(request, INPUT) as { spec?: Spec; program?: Program };
  if (!program) throw new Fatal('invalid function input: spec.source: Required value: kcl source cannot be empty');
  requireBases(spec);
  const { yaml, error } = await findCompiler()({
    program,
    options: optionsOf(request, spec),
    config: spec.config ?? {},
  });
  // The function's image, or its --dependencies flag, may have packages that no step declares.
  const missing = /pkgpath (\S+) not found in the program/.exec(error)?.[1];
  if (missing !== undefined) {
    throw new CannotRun(
      `its KCL imports ${missing}, which was not found.`,
      "List its package in the step's dependencies.",
    );
  }
  if (error !== '') throw new Fatal(`${FAILED}: ${error}`);
  const [items, meta] = [itemsOf(yaml), new Meta()];
  const desired = explaining('cannot process xr and state with the pipeline output in *v1.RunFunctionResponse', () =>
    desiredState(request, spec, items, meta),
  );
  return { desired, ...meta.response(request.context) };
}

/** function-kcl v0.12.2, around KCL's own compiler. It takes the input that `withProgram` gives. */
export const kcl: CompositionFunction = async (request) => {
  try {
    return await run(request);
  } catch (error) {
    if (!(error instanceof Fatal || error instanceof YamlError)) throw error;
    const { desired, context } = request;
    return { desired, context, results: [{ severity: 'SEVERITY_FATAL', message: error.message }] };
  }
};
