import type ts from 'typescript';
import { readCommands } from './commands';
import { reference } from './reference';
import { report } from './report';
import { readSurface } from './surface';

/** What `npm run api` writes, by path. */
export function apiFiles(declarations: ts.Program): Record<string, string> {
  const entries = readSurface(declarations);
  const commands = readCommands();
  return { 'api-report.txt': report(entries, commands), 'docs/reference/api.md': reference(entries, commands) };
}
