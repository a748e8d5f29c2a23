import { gzipSync } from 'node:zlib';
import { Header } from 'tar';

/** A tar archive of some files. */
export function archiveOf(files: Record<string, string | Buffer>): Buffer {
  const entries = Object.entries(files).flatMap(([path, content]) => {
    const [header, body] = [Buffer.alloc(512), Buffer.from(content)];
    new Header({ path, type: 'File', mode: 0o644, size: body.length }).encode(header);
    return [header, body, Buffer.alloc(-body.length & 511)];
  });
  return Buffer.concat([...entries, Buffer.alloc(1024)]);
}

export const layerOf = (files: Record<string, string>) => gzipSync(archiveOf(files));

/** An .xpkg file with these layers, bottom first. */
export function packageFile(layers: Record<string, string>[]): Buffer {
  const files = Object.fromEntries(layers.map((layer, index) => [`${index}.tar.gz`, layerOf(layer)]));
  return archiveOf({ ...files, 'manifest.json': JSON.stringify([{ Layers: Object.keys(files) }]) });
}
