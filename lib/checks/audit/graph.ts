import { groupBy } from '../fields';
import type { AuditedApi } from './result';

/** Mermaid reads `#35;` as a character, so text from a manifest cannot end its label. */
const label = (text: string): string => `"${text.replace(/[^\w .:/-]/gu, (one) => `#${one.codePointAt(0) ?? 0};`)}"`;

/** A Mermaid flowchart of APIs, their compositions, what those compose, where that runs and what it depends on. */
export function graphOf(apis: readonly AuditedApi[]): string {
  const ids = new Map<string, string>();
  const idOf = (...parts: (string | undefined)[]): string => {
    const name = parts.join('\0');
    ids.set(name, ids.get(name) ?? `n${ids.size}`);
    return ids.get(name) as string;
  };
  const nodes = new Set<string>();
  const edges = new Set<string>();
  const placed: { target: string; node: string }[] = [];
  const kindNode = (plane: string | undefined, kind: string): string => {
    nodes.add(`${idOf(plane, kind)}([${label(kind.replace(/\..*/, '') + (plane ? ` on ${plane}` : ''))}])`);
    return idOf(plane, kind);
  };

  for (const { kind, plane, compositions } of apis) {
    const api = kindNode(plane, kind);
    for (const { name, resources, looksUp, notChecked } of compositions) {
      const composition = idOf(plane, kind, name);
      const resource = ({ key, target }: { key: string; target?: string }) => idOf(plane, kind, name, key, target);
      nodes.add(`${composition}[[${label(notChecked === undefined ? name : `${name}: not fully checked`)}]]`);
      edges.add(`${api} ==> ${composition}`);
      for (const other of looksUp) edges.add(`${composition} -. looks up .-> ${kindNode(plane, other)}`);
      for (const one of resources) {
        const node = `${resource(one)}[${label(`${one.key}: ${one.kind}`)}]`;
        if (one.target === undefined) nodes.add(node);
        else placed.push({ target: one.target, node });
        edges.add(`${composition} --> ${resource(one)}`);
        const needed = resources.filter(({ key }) => one.dependsOn.includes(key));
        for (const other of needed) edges.add(`${resource(one)} -. needs .-> ${resource(other)}`);
        const nested = apis.find((other) => other.plane === plane && other.kind.startsWith(`${one.kind}.`));
        if (nested && one.target === undefined)
          edges.add(`${resource(one)} -. is a .-> ${kindNode(plane, nested.kind)}`);
      }
    }
  }
  const targets = [...groupBy(placed, ({ target }) => target)].flatMap(([target, members]) => [
    `subgraph ${idOf('target', target)}[${label(`target ${target}`)}]`,
    ...members.map(({ node }) => `  ${node}`),
    'end',
  ]);
  return `flowchart LR\n${[...nodes, ...targets, ...edges].map((line) => `  ${line}\n`).join('')}`;
}
