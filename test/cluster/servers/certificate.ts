import { copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './command';
import type { Sandbox } from './sandbox';

export interface Certificate {
  /** Holds ca.crt, tls.crt and tls.key, the names that Crossplane's programs want. */
  readonly folder: string;
  readonly certFile: string;
  readonly keyFile: string;
  readonly pem: string;
}

/** A certificate for 127.0.0.1, and for other names such as `DNS:example.org`, that is its own authority, and serves for servers and clients alike. */
export async function makeCertificate(sandbox: Sandbox, otherNames: readonly string[] = []): Promise<Certificate> {
  const folder = sandbox.path('tls');
  const [certFile, keyFile] = [join(folder, 'tls.crt'), join(folder, 'tls.key')];
  mkdirSync(folder, { mode: 0o700 });
  await run([
    ...'openssl req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256'.split(' '),
    ...[
      '-subj',
      '/CN=loopback',
      '-addext',
      `subjectAltName=${['IP:127.0.0.1', ...otherNames].join(',')}`,
      '-keyout',
      keyFile,
      '-out',
      certFile,
    ],
  ]);
  copyFileSync(certFile, join(folder, 'ca.crt'));
  return { folder, certFile, keyFile, pem: readFileSync(certFile, 'utf8') };
}
