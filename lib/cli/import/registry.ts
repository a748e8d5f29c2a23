// Pulls a package as the OCI distribution specification says, without credentials.
import { createHash } from 'node:crypto';
import { at } from '../../checks/fields';
import { type PackageReference, printPackage } from '../../kubernetes/package-reference';
import { InputError } from '../../manifests/input-error';
import { download, statusOf } from './download';
import { checkPackageSize, notPackage, packageYamlIn, parseJson } from './package-file';

const MANIFEST_TYPES = [
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.oci.image.manifest.v1+json',
  'application/vnd.docker.distribution.manifest.list.v2+json',
  'application/vnd.docker.distribution.manifest.v2+json',
].join(', ');

/** A registry on this machine has no certificate, as a rule. */
const LOCAL = /^(localhost|127(\.\d+){3})(:\d+)?$/;

/** The package.yaml of a package in a registry. */
export async function pullPackage(reference: PackageReference): Promise<Buffer> {
  const repository = new Repository(reference);
  const { source } = repository;
  let manifest = await repository.manifest(reference.version.replace(/^.*@/, ''));
  const images = at(manifest, ['manifests']);
  if (Array.isArray(images)) {
    // Crossplane reads this one. Any other platform has the same kinds, but an attestation's is "unknown".
    const platformOf = (image: unknown) => ['os', 'architecture'].map((key) => at(image, ['platform', key])).join('/');
    const image: unknown =
      images.find((one) => platformOf(one) === 'linux/amd64') ??
      images.find((one) => platformOf(one) !== 'unknown/unknown');
    manifest = await repository.manifest(digestOf(image, source));
  }

  const layers = at(manifest, ['layers']);
  if (!Array.isArray(layers)) return notPackage(source, 'its manifest lists no layers');
  const marked = layers.filter((layer) => at(layer, ['annotations', 'io.crossplane.xpkg']) === 'base');
  const wanted = marked.length > 0 ? marked : layers;
  return packageYamlIn(
    wanted.map((layer) => () => repository.get('blobs', digestOf(layer, source))),
    source,
  );
}

function digestOf(descriptor: unknown, source: string): string {
  const digest = at(descriptor, ['digest']);
  if (typeof digest === 'string' && /^sha256:[0-9a-f]{64}$/.test(digest)) return digest;
  return notPackage(source, 'its manifest lacks the SHA-256 digest of an image or a layer');
}

class Repository {
  readonly source: string;
  private readonly url: string;
  private readonly name: string;
  private token?: string;

  constructor(reference: PackageReference) {
    const [host = '', ...path] = reference.repository.split('/');
    this.source = printPackage(reference);
    this.name = path.join('/');
    this.url = `${LOCAL.test(host) ? 'http' : 'https'}://${host === 'docker.io' ? 'index.docker.io' : host}/v2/${this.name}`;
  }

  async manifest(version: string): Promise<unknown> {
    return parseJson(await this.get('manifests', version), this.source);
  }

  /** What a tag or a digest names. It must have that digest, or the one that the registry gives for the tag. */
  async get(what: 'manifests' | 'blobs', version: string): Promise<Buffer> {
    const url = `${this.url}/${what}/${version}`;
    let { response, body } = await this.request(url);
    if (response.status === 401) {
      await this.signIn(response.headers.get('www-authenticate') ?? '');
      ({ response, body } = await this.request(url));
    }
    this.checkStatus(response);

    const expected = version.startsWith('sha256:') ? version : response.headers.get('docker-content-digest');
    const actual = `sha256:${createHash('sha256').update(body).digest('hex')}`;
    if (expected?.startsWith('sha256:') && expected !== actual) {
      this.refuse(`the download of ${expected} has the digest ${actual}, so it was damaged or changed`);
    }
    return body;
  }

  /** Even a public package needs a token, which the registry's challenge says where to get. */
  private async signIn(challenge: string): Promise<void> {
    const parameter = (name: string) => new RegExp(`\\b${name}="([^"]*)"`, 'i').exec(challenge)?.[1];
    const realm = parameter('realm') ?? '';
    if (!/^bearer /i.test(challenge) || !URL.canParse(realm)) return;
    const url = new URL(realm);
    if (url.protocol !== 'https:' && this.url.startsWith('https:'))
      this.refuse(`the registry asks for a token from ${realm}, which does not use https`);
    url.searchParams.set('service', parameter('service') ?? '');
    url.searchParams.set('scope', `repository:${this.name}:pull`);

    this.token = undefined;
    const { response, body } = await this.request(url.href);
    this.checkStatus(response);
    const answer = parseJson(body, this.source);
    this.token = [at(answer, ['token']), at(answer, ['access_token'])].find((one) => typeof one === 'string');
  }

  private request(url: string) {
    const headers = { accept: `${MANIFEST_TYPES}, */*`, ...(this.token && { authorization: `Bearer ${this.token}` }) };
    return download(url, { headers, checkSize: (bytes) => checkPackageSize(bytes, `A part of ${this.source}`) });
  }

  private checkStatus(response: Response): void {
    if (response.ok) return;
    if (response.status === 404) this.refuse('the registry does not have it. Check the name and the version');
    if (![401, 403].includes(response.status)) this.refuse(`the registry answered ${statusOf(response)}`);
    this.refuse(
      'it is private, or does not exist. This command sends no credentials, so save a private package to an .xpkg ' +
        'file with docker save, and import that',
    );
  }

  private refuse(reason: string): never {
    throw new InputError(`Cannot pull ${this.source}: ${reason}.`);
  }
}
