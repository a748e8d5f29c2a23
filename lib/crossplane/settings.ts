import { Chart } from 'cdk8s';
import { Construct } from 'constructs';
import { dnsLabel } from '../kubernetes/names';
import { parsePackage, printPackage } from '../kubernetes/package-reference';
import { Needs } from './needs';
import { Plane } from './plane';
import { byFlag } from './runtime';
import type { CrossplaneSettingsProps } from './settings-props';
import { PACKAGE_VERSIONS, REGISTRY } from './versions';

/**
 * Adjusts the packages and settings that the library works out for a control plane. It has the same effect wherever in
 * that control plane you create it.
 */
export class CrossplaneSettings extends Construct {
  constructor(scope: Construct, id: string, props: CrossplaneSettingsProps) {
    super(scope, id);
    Plane.of(this).claim('a CrossplaneSettings', this, 'Merge the two.');
    if (props.namespace !== undefined) dnsLabel(this, 'namespace', props.namespace);
    for (const [key, pkg = {}] of Object.entries(props.packages ?? {})) {
      const repository = `${props.registry ?? REGISTRY}/${key}`;
      parsePackage(this, pkg.package ?? printPackage({ repository, version: pkg.version ?? 'v1' }));
      byFlag(this, pkg.args);
    }
    if (props.registry !== undefined) parsePackage(this, `${props.registry}/provider-kubernetes:v1`);

    const needs = Needs.of(this);
    needs.adopt(this, props);
    if (props.activate && scope.node.scopes.some((parent) => Chart.isChart(parent))) needs.activateFrom(this);
    this.node.addValidation({
      validate: () => {
        const packages = [...new Set([...Object.keys(PACKAGE_VERSIONS), ...needs.packages.map(({ key }) => key)])];
        const parts = typeof props.managedElsewhere === 'object' ? props.managedElsewhere : [];
        return [
          ...unknown('packages', Object.keys(props.packages ?? {}), packages),
          ...unknown('managedElsewhere', parts, ['core', 'rbac', 'activation', ...packages]),
        ];
      },
    });
  }
}

function unknown(prop: string, given: readonly string[], known: readonly string[]): string[] {
  return given
    .filter((name) => !known.includes(name))
    .map((name) => `${prop} names "${name}", which this control plane does not use. Choose from ${known.join(', ')}.`);
}
