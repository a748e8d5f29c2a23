import { posix } from 'node:path';
import { valueAt } from '../../../kubernetes/field-path';
import { sha256 } from '../../identity';
import type { Struct } from '../protocol';
import { pathsUnder, type Place } from '../repository';
import { CannotRun, type StepFiles } from '../step-files';
import { kindOfSource } from './input';
import { type Dependency, type KclMod, readAddress, readDependencies, readKclMod } from './kcl-mod';

/** All the code of a step, laid out for the compiler. */
export interface Program {
  /** The text of each file, by its path. */
  readonly files: Readonly<Record<string, string>>;
  readonly entries: readonly string[];
  /** The folder of each package that can be imported. */
  readonly packages: Readonly<Record<string, string>>;
  readonly digest: string;
}

const USE_THE_FUNCTION = 'Start function-kcl with --insecure, and pass --function function-kcl=HOST:PORT.';

const IMPORT = /^[^\S\n]*import\b[\s\\]*(\.*)([\w$.]+)/gm;
const isCode = (path: string) => path.endsWith('.k') && !path.endsWith('_test.k');
const hasCode = (place: Place) => isCode(place.path) || pathsUnder(place).some(isCode);
const importName = (name: string) => name.replaceAll('-', '_');
const bare = (version?: string) => version?.replace(/^v/, '');

function modOf({ files, path }: Place): KclMod | undefined {
  const file = posix.join(path, 'kcl.mod');
  return files.paths().includes(file) ? readKclMod(files.read(file)) : undefined;
}

/** The file at a path in a module, or the files right in the folder there. */
function codeAt(module: Place, path: string): string[] {
  const wanted = posix.join(path, '.');
  return pathsUnder(module).filter((one) => isCode(one) && (one === wanted || posix.dirname(one) === wanted));
}

/** The repository's module of a name. Another version is other code, so it does not serve. */
function publishedAs(step: StepFiles, name: string, version = 'latest'): Place | undefined {
  const files = step.home?.files;
  const folders = (files?.paths() ?? []).flatMap((path) => {
    const mod = files && posix.basename(path) === 'kcl.mod' ? readKclMod(files.read(path)) : undefined;
    const isSame = mod?.name === name && (version === 'latest' || bare(version) === bare(mod.version));
    return isSame ? [posix.dirname(path)] : [];
  });
  return step.nearest(name, folders);
}

function findSource(step: StepFiles, source: string): Place {
  const { repository, name, version } = readAddress(source);
  const isOci = source.startsWith('oci://');
  const place =
    kindOfSource(source) === 'path'
      ? step.at(source, hasCode)
      : (step.given(repository) ?? (isOci ? publishedAs(step, name, version) : undefined));
  if (place) return place;
  const lack = isOci ? `no kcl.mod in the repository declares ${[name, version].join(' ').trim()}` : 'it is not here';
  throw new CannotRun(
    `its KCL comes from ${source}, and ${lack}. Nothing is downloaded.`,
    isOci || kindOfSource(source) === 'path'
      ? step.orFlag('Copy the code into the repository', repository)
      : step.orFlag('Write the code into the step', repository),
  );
}

/** A line that is only a variable, such as `$CODE`, which a build replaces with the one .k file beside the composition. */
function withCodeFilledIn(source: string, step: StepFiles): string {
  return source.replace(/^[ \t]*\$\{?([A-Z_][A-Z\d_]*)\}?[ \t]*$/m, (_, name: string) => {
    const { home } = step;
    const beside = home && { files: home.files, path: posix.dirname(home.path) };
    const [only, other] = beside ? codeAt(beside, '.') : [];
    const place =
      step.given(name) ??
      (beside && only !== undefined && other === undefined
        ? { ...beside, path: posix.join(beside.path, only) }
        : undefined);
    if (place) return place.files.read(place.path);
    throw new CannotRun(
      `its KCL is the placeholder $${name}, which needs exactly one .k file beside the composition.`,
      step.orFlag("Check the build's output", name),
    );
  });
}

/** Where a dependency by a relative path is. */
function besideModule(by: Place | undefined, path: string | undefined): Place | undefined {
  return by && path?.startsWith('/') === false ? { files: by.files, path: posix.join(by.path, path, '.') } : undefined;
}

interface Module {
  readonly place: Place;
  /** Where it is laid out. */
  readonly folder: string;
  readonly name?: string;
}

/** The files that a program reaches by its imports. A dependency that it only declares need not be here. */
class Layout {
  readonly files: Record<string, string> = {};
  readonly packages: Record<string, string> = {};
  /** The dependencies, each with the module that declares it. */
  private readonly declared = new Map<string, { dependency: Dependency; by?: Place; module?: Module }>();
  private readonly reached = new Set<string>();

  constructor(private readonly step: StepFiles) {}

  declare(dependencies: readonly Dependency[], by?: Place): void {
    for (const dependency of dependencies) {
      const name = importName(dependency.name);
      if (!this.declared.has(name)) this.declared.set(name, { dependency, by });
    }
  }

  /** Adds the file or the folder that a step runs, and returns what to compile. */
  addSource({ files, path }: Place): string[] {
    const folder = isCode(path) ? posix.dirname(path) : path;
    let top = folder;
    while (top !== '.' && !modOf({ files, path: top })) top = posix.dirname(top);
    const module = this.addModule('main', { files, path: modOf({ files, path: top }) ? top : folder });
    const listed = isCode(path) ? [] : (modOf({ files, path })?.entries ?? []).map((one) => posix.join(path, one));
    const entries = (listed.length > 0 ? listed : [path]).flatMap((entry) =>
      codeAt(module.place, posix.relative(module.place.path, entry)),
    );
    if (entries.length === 0) {
      throw new CannotRun(`${path} has no .k file of its own to run.`, "Check the entries in the module's kcl.mod.");
    }
    for (const entry of entries) this.addFile(module, entry);
    return entries.map((entry) => `main/${entry}`);
  }

  private addModule(folder: string, place: Place): Module {
    const mod = modOf(place);
    this.declare(mod?.dependencies ?? [], place);
    this.step.found.push(place, ...(mod?.dependencies ?? []).flatMap(({ path }) => besideModule(place, path) ?? []));
    // It marks the module's top. With its dependencies, the kcl program would download them.
    this.files[`${folder}/kcl.mod`] = `[package]\nname = ${JSON.stringify(mod?.name ?? 'main')}\n`;
    return { place, folder, name: mod?.name };
  }

  private addFile(module: Module, path: string): void {
    const text = module.place.files.read(posix.join(module.place.path, path));
    this.files[`${module.folder}/${path}`] = text;
    for (const [, dots = '', dotted = ''] of text.matchAll(IMPORT)) {
      const parts = dotted.replaceAll('$', '').split('.');
      if (dots === '') this.addImport(module, parts);
      else this.addPackage(module, [path, '../'.repeat(dots.length), ...parts]);
    }
  }

  private addImport(module: Module, [first = '', ...rest]: readonly string[]): void {
    if (first === 'file' && rest.length === 0) {
      throw new CannotRun(
        "its KCL imports file, a module that could read and write this machine's files.",
        USE_THE_FUNCTION,
      );
    }
    this.addPackage(module, [first, ...rest]);
    if (first === importName(module.name ?? '')) this.addPackage(module, rest);
    const known = this.declared.get(first);
    if (!known) return;
    known.module ??= this.addModule(`packages/${first}`, this.find(known.dependency, known.by));
    this.packages[first] = known.module.folder;
    this.addPackage(known.module, rest);
  }

  /** A package is a folder, or else a file. */
  private addPackage(module: Module, parts: readonly string[]): void {
    const path = posix.join(...parts, '.');
    if (this.reached.has(`${module.folder}/${path}`)) return;
    this.reached.add(`${module.folder}/${path}`);
    for (const file of [...codeAt(module.place, path), ...codeAt(module.place, `${path}.k`)])
      this.addFile(module, file);
  }

  private find({ name, path, published, version }: Dependency, by?: Place): Place {
    const { step } = this;
    const beside = besideModule(by, path);
    const place =
      step.given(name) ??
      (beside && hasCode(beside) ? beside : undefined) ??
      (path === undefined ? undefined : step.at(path, hasCode)) ??
      (path === undefined && published !== undefined ? publishedAs(step, published, version) : undefined);
    if (place) return place;
    const what = path === undefined ? [name, version].join(' ').trim() : `${name} from ${path}`;
    throw new CannotRun(
      `its KCL imports ${what}, which is in no mounted ConfigMap and not in the repository. Nothing is downloaded.`,
      step.orFlag('Copy the package into the repository', name),
    );
  }
}

/** A step's input, with its whole program beside its spec. */
export function withProgram(input: Struct, step: StepFiles): Struct {
  const [source, dependencies] = [valueAt(input, 'spec.source'), valueAt(input, 'spec.dependencies')];
  if (typeof source !== 'string' || source === '') return { ...input, program: undefined };
  if ([valueAt(input, 'spec.config.settings') ?? []].flat().length > 0) {
    throw new CannotRun(
      "its config.settings are files in the function's container, which cannot be read from here.",
      USE_THE_FUNCTION,
    );
  }
  const layout = new Layout(step);
  if (typeof dependencies === 'string') layout.declare(readDependencies(dependencies));
  const inline = { files: { paths: () => ['prog.k'], read: () => withCodeFilledIn(source, step) }, path: 'prog.k' };
  const entries = layout.addSource(kindOfSource(source) === 'code' ? inline : findSource(step, source));
  const { files, packages } = layout;
  const program: Program = { files, entries, packages, digest: sha256(JSON.stringify([files, entries, packages])) };
  return { ...input, program };
}
