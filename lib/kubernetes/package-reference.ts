import type { IConstruct } from 'constructs';

/** An OCI reference to a package, in parts. */
export interface PackageReference {
  /** With its registry, without its version. */
  readonly repository: string;
  /** A tag, a digest, or `tag@digest`. */
  readonly version: string;
}

const REFERENCE =
  /^([\w.-]+(?::\d+)?(?:\/[a-z0-9._-]+)+)(?::(\w[\w.-]*(?:@sha256:[0-9a-f]{64})?)|@(sha256:[0-9a-f]{64}))$/;

/** The parts of a reference that has a version. */
export function splitPackage(reference: string): PackageReference | undefined {
  const [, repository, tag, digest] = REFERENCE.exec(reference) ?? [];
  const version = tag ?? digest;
  return repository === undefined || version === undefined ? undefined : { repository, version };
}

/** Crossplane v2 has no default registry, and refuses a package without a version. */
export function parsePackage(scope: IConstruct, reference: string): PackageReference {
  const parts = splitPackage(reference);
  if (!parts || !/^[^/]*\.[^/]*\//.test(parts.repository)) {
    throw new Error(
      `${scope.node.path}: the package "${reference}" needs a registry and a tag or digest, ` +
        'as in xpkg.crossplane.io/<owner>/<name>:v1.2.3.',
    );
  }
  return parts;
}

export function printPackage({ repository, version }: PackageReference): string {
  return `${repository}${version.startsWith('sha256:') ? '@' : ':'}${version}`;
}

/** The last part of the repository, such as `function-kcl`. Settings name a package by it. */
export function shortName({ repository }: PackageReference): string {
  return repository.slice(repository.lastIndexOf('/') + 1);
}

/** The name that Crossplane gives a package when it installs it as another's dependency. */
export function dependencyName({ repository }: PackageReference): string {
  const path = repository.slice(repository.indexOf('/') + 1, repository.indexOf('/') + 64);
  return path
    .replaceAll('_', '')
    .replace(/[./]/g, '-')
    .replace(/^-+|-+$/g, '');
}
