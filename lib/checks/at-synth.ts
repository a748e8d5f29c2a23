import type { Manifest } from '../kubernetes/manifest';
import { isManagedElsewhere, type ManagedElsewhere } from '../manifests/managed-elsewhere';
import { type LoadedManifest, withoutLines } from '../manifests/origin';
import { Inventory } from './inventory';
import { writtenResources } from './resources';
import { type Scope, uncheckedProblem } from './rule';
import { functionNotInstalled } from './rules/function-not-installed';
import { Ledger } from './suppression';
import { SYNTH_RULES } from './synth-rules';

interface WrittenObject {
  /** The path of its construct. */
  readonly path: string;
  readonly manifest: Manifest;
  /** Whether it is the definition of an `Xrd`, which has checked it. */
  readonly isFromXrd: boolean;
}

/** Runs the rules that need no rendering. What could not be checked is left to `check`, which sees more. */
export function checkAtSynth(objects: readonly WrittenObject[], elsewhere: ManagedElsewhere) {
  const checked = new Set<LoadedManifest>();
  const sources = objects.map(({ manifest, path, isFromXrd }) => {
    const source = withoutLines(manifest, { constructPath: path });
    if (isFromXrd || manifest.metadata?.labels?.['cdk8s-crossplane/readiness'] !== undefined) checked.add(source);
    return source;
  });
  const inventory = new Inventory(sources);
  const scope: Scope = {
    inventory,
    runs: [],
    resources: writtenResources(inventory),
    isElsewhere: (part) => isManagedElsewhere(elsewhere, part),
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- the whole catalogue loads the simulator
    isRule: (id) => (require('./catalogue') as typeof import('./catalogue')).isRule(id),
    isChecked: (source) => checked.has(source),
  };
  const ledger = new Ledger();
  for (const rule of SYNTH_RULES) {
    try {
      // An app may leave a function to another app, so only `check`, which is given the whole platform, can be sure.
      const level = rule === functionNotInstalled ? 'warning' : undefined;
      for (const problem of rule.check(scope)) ledger.add(rule, { level, ...problem });
    } catch (error) {
      ledger.add(rule, uncheckedProblem(error, sources[0]));
    }
  }
  return ledger.findings.flatMap(({ id, level, message, fix, origin }) =>
    level !== 'unchecked'
      ? [{ level, path: origin.constructPath ?? origin.resource, message: `${message} ${fix} (${id})` }]
      : [],
  );
}
