// The forms of what an allow-list writes for the cloud's administrator.

export function document(value: object): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}

export function script(purpose: string, commands: readonly string[]): string {
  return ['#!/bin/sh', `# ${purpose}`, 'set -eu', 'cd "$(dirname "$0")"', ...commands, ''].join('\n');
}
