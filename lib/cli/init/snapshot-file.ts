import { standardScenarios } from '../../testing';
import { platform } from './template/platform';

/** What jest would record for the template's test. It is computed, so it fits the version that writes it. */
export async function snapshotFile(): Promise<string> {
  const literal = (text: string) => `\`${text.replace(/[`\\]|\$\{/g, '\\$&')}\``;
  const entries = ['// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing'];
  const scenarios = standardScenarios(platform().app, { composition: 'cache' });
  for (const scenario of scenarios.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    entries.push(`exports[${literal(`${scenario.name} 1`)}] = ${literal(`\n"${await scenario.run()}"\n`)};`);
  }
  return `${entries.join('\n\n')}\n`;
}
