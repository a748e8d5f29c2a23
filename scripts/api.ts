import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compileDeclarations } from './api/declarations';
import { apiFiles } from './api/files';
import { ROOT } from './typescript-program';

const { program, errors } = compileDeclarations();
for (const [path, text] of Object.entries(apiFiles(program))) {
  writeFileSync(join(ROOT, path), text);
  console.log(`Wrote ${path}.`);
}
if (errors.length > 0) {
  console.error(`The declarations do not compile. Does one use something @internal?\n${errors.join('\n')}`);
  process.exitCode = 1;
}
