import { Needs } from '../crossplane/needs';
import type { Plane, SynthFinding, Synthesised } from '../crossplane/plane';
import { Xrd } from '../crossplane/xrd';
import { type LoadedManifest, withoutLines } from '../manifests/origin';
import { Inventory } from './inventory';
import { writtenResources } from './resources';
import { managedElsewhere, type Scope, stumble } from './rule';
import { Ledger } from './suppression';
import { SYNTH_RULES } from './synth-rules';

/** Runs the rules that need no rendering. What could not be checked is left to `check`, which sees more. */
export function checkAtSynth(objects: readonly Synthesised[], plane: Plane): SynthFinding[] {
  const checked = new Set<LoadedManifest>();
  const sources = objects.map(({ manifest, path, construct }) => {
    const source = withoutLines(manifest, { constructPath: path });
    const byXrd = manifest.kind === 'CompositeResourceDefinition' && construct.node.scope instanceof Xrd;
    if (byXrd || manifest.metadata.labels?.['cdk8s-crossplane/readiness'] !== undefined) checked.add(source);
    return source;
  });
  const inventory = new Inventory(sources);
  const scope: Scope = {
    ...{ inventory, runs: [], resources: writtenResources(inventory) },
    isElsewhere: managedElsewhere(Needs.of(plane.scope)),
    isChecked: (source) => checked.has(source),
  };
  const ledger = new Ledger();
  for (const rule of SYNTH_RULES) {
    try {
      for (const problem of rule.check(scope)) ledger.add(rule, problem);
    } catch (error) {
      ledger.add(rule, stumble(error, sources[0]));
    }
  }
  return ledger.findings.flatMap(({ id, level, message, fix, origin }) =>
    level !== 'unchecked'
      ? [{ level, path: origin.constructPath ?? origin.resource, message: `${message} ${fix} (${id})` }]
      : [],
  );
}
