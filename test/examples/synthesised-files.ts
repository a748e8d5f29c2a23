import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { type App, Testing } from 'cdk8s';

/** Every file under a folder, by its path there. */
export function filesIn(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((file) => join(file.parentPath, file.name)).sort();
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, 'utf8')]));
}

/** Every file that an app's synth writes. */
export function synthesisedFiles(build: (app: App) => App): Record<string, string> {
  const app = Testing.app();
  try {
    build(app).synth();
    return filesIn(app.outdir);
  } finally {
    rmSync(app.outdir, { recursive: true, force: true });
  }
}
