import type { Construct } from 'constructs';
import { goTemplateInput } from './pipeline';
import { readProgram } from './source-file';
import { Step, type StepOptions } from './step';

export interface GoTemplateStepProps extends StepOptions {
  /** The templates' paths. They run as one template with `---` between them, so they share definitions. */
  readonly files: readonly string[];

  /** @default - `{{` and `}}` */
  readonly delims?: { readonly left: string; readonly right: string };

  /**
   * What happens when a template reads a key that a map lacks, as in Go's `missingkey` option.
   *
   * @default 'default'
   */
  readonly missingKey?: 'default' | 'zero' | 'error';
}

/** Go templates written by hand, for function-go-templating. */
export class GoTemplateStep extends Step {
  constructor(scope: Construct, id: string, props: GoTemplateStepProps) {
    const where = `${scope.node.path}/${id}`;
    const { files, delims, missingKey = 'default' } = props;
    if (files.length === 0) throw new Error(`${where}: files is empty. Give it the path of a template.`);
    const template = files.map((file) => readProgram(file, where)).join('\n---\n');
    super(
      scope,
      id,
      'go-templating',
      props,
      goTemplateInput(template, { delims, options: [`missingkey=${missingKey}`] }),
    );
  }
}
