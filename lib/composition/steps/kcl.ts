import type { Construct } from 'constructs';
import { Needs } from '../../crossplane/needs';
import { Plane } from '../../crossplane/plane';
import { KCL_MEMORY } from '../../crossplane/tuning';
import type { KclModule } from './kcl-module';
import { readProgram } from './source-file';
import { Step, type StepOptions } from './step';

export interface KclStepProps extends StepOptions {
  /** The path of the `.k` file. */
  readonly file: string;

  /**
   * The shared modules that it imports, and those that they import.
   *
   * @default - none
   */
  readonly modules?: readonly KclModule[];

  /**
   * Packages that the function downloads, with their versions, such as `{ k8s: '1.31' }`.
   *
   * @default - none
   */
  readonly dependencies?: Readonly<Record<string, string>>;

  /**
   * Added to `option("params")`.
   *
   * @default - none
   */
  readonly params?: Readonly<Record<string, unknown>>;

  /** @default 'Default' */
  readonly target?: 'Default' | 'Resources' | 'PatchDesired' | 'XR';
}

const BUILT_IN =
  'base32 base64 collection crypto datetime file json kcl_plugin manifests math net regex runtime template units yaml';

/** A KCL program, for function-kcl. */
export class KclStep extends Step {
  constructor(scope: Construct, id: string, props: KclStepProps) {
    const where = `${scope.node.path}/${id}`;
    const { file, modules = [], dependencies = {}, params, target } = props;
    const source = readProgram(file, where);
    const entries = new Map([
      ...Object.entries(dependencies).map(([name, version]) => [name, JSON.stringify(version)] as const),
      ...modules.map(({ name, mountPath }) => [name, `{ path = "${mountPath}" }`] as const),
    ]);
    const odd = [...entries.keys()].find((name) => !/^[\w-]+$/.test(name));
    if (odd !== undefined)
      throw new Error(`${where}: "${odd}" is not a valid package name. Use letters, digits, "_" and "-".`);
    const foreign = modules.find((module) => Plane.of(module) !== Plane.of(scope));
    if (foreign)
      throw new Error(
        `${where}: ${foreign.node.path} is in another control plane. Create a KclModule in this control plane too.`,
      );
    checkImports(source, [...entries.keys()], `${where}: ${file}`);

    // The function writes the [dependencies] header itself, and a second one fails every XR.
    const lines = [...entries].map(([name, value]) => `${name} = ${value}`).sort();
    const spec = { source, dependencies: lines.join('\n') || undefined, params, target };
    super(scope, id, 'kcl', props, { apiVersion: 'krm.kcl.dev/v1alpha1', kind: 'KCLInput', spec });
    Needs.of(this).function(this, 'kcl').configure(this, { memory: KCL_MEMORY });
  }
}

/** An import that works in the editor, through a `kcl.mod` or a neighbouring file, finds neither in the pod. */
function checkImports(source: string, packages: readonly string[], where: string): void {
  const known = [...BUILT_IN.split(' '), ...packages.map((name) => name.replaceAll('-', '_'))];
  const code = source.replace(/#.*|("""|''')[^]*?\1/g, (text) => text.replace(/[^\n]/g, ''));
  for (const [index, line] of code.split('\n').entries()) {
    const name = /^import\s+(\.*\w+)/.exec(line)?.[1];
    if (name === undefined || known.includes(name)) continue;
    throw new Error(
      `${where}:${index + 1} imports ${name}, which function-kcl will not have. Make it a KclModule and list it in ` +
        'modules, or give its version in dependencies.',
    );
  }
}
