import { type ApiObjectProps, Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import { loopThatRepeats } from '../composition/compile/ownership';
import { addParts } from '../composition/dependable';
import { findPlacement, type Placement } from '../composition/placement';
import { plainValue, refuseExpressions } from '../composition/plain-values';
import { ComposedResource } from '../composition/resource';
import { addResource } from '../composition/resource-entry';
import { defaultReleaseName } from '../composition/stored/chart-names';
import { givenName, objectName, remoteKey, staticObjectName } from '../composition/stored/names';
import { storedKey } from '../composition/stored/value-names';
import { ManifestObject } from '../crossplane/manifest-object';
import { Plane } from '../crossplane/plane';
import { and } from '../expr';
import { expr, toNode } from '../expr/facade';
import { field, typed } from '../expr/field';
import { assertValid, describe } from '../expr/inspect';
import { literal, literalText, type Node } from '../expr/node';
import type { Expr } from '../expr/types';
import { helmOwner } from '../kubernetes/helm';
import { groupKind } from '../kubernetes/manifest';
import { dnsLabel } from '../kubernetes/names';
import { resolveKind } from './built-in';
import type { HelmReleaseProps, HelmValuesSource } from './helm-release-props';
import { composeValues, previousIds } from './helm-release-secrets';
import { composedHome, homeOf } from './object';
import { RELEASE } from './object-kind';
import { objectTarget } from './object-target';
import { ProviderConfigTarget } from './provider-config-target';
import { type Installation, JUDGED_RELEASE, RELEASE_NAME, releaseBody } from './release';
import { RemoteObject } from './remote-object';
import { checkNamespace, refuseInChart } from './static-object';
import { targetClaim } from './target-rights';

const CONTROL_PLANE = 'control-plane';

/** The status of a provider-helm Release. */
export interface HelmReleaseStatus {
  atProvider: { state: string; releaseDescription: string; revision: number; version: string };
}

/**
 * A Helm chart that provider-helm installs, on a target or on the control plane. It works in a Chart and in a
 * Composition, and is ready when Helm has deployed it and the workloads that it names are working.
 */
export class HelmRelease extends ComposedResource<unknown, HelmReleaseStatus> {
  private readonly workloads: readonly RemoteObject[];

  constructor(scope: Construct, id: string, props: HelmReleaseProps) {
    super(scope, id);
    const placement = findPlacement(this);
    const target = props.target ?? this.controlPlane();
    if (!placement) refuseInChart(this, { ...props, target }, ['secretValues']);
    const installation = {
      target: objectTarget(target, this, 'provider-helm'),
      name: this.releaseName(props, placement),
      namespace: this.releaseNamespace(props, placement),
    };
    assertValid(installation.name, this.node.path);

    if (placement) this.compose(placement, props, installation);
    else this.writeToChart(target as ProviderConfigTarget, props, installation);
    this.workloads = this.observeWorkloads({ ...props, target }, installation, placement !== undefined);
    if (placement) addParts(this, this.workloads);
  }

  /** Whether Helm has deployed it, and its workloads are working. */
  override get ready(): Expr<boolean> {
    return and(super.ready, ...this.workloads.map(({ ready }) => ready));
  }

  private compose(placement: Placement, props: HelmReleaseProps, installation: Installation): void {
    const { id, path } = this.node;
    const { target, name, namespace } = installation;
    const home = composedHome(placement, { target, objectNamespace: props.objectNamespace }, path);
    const secret = composeValues(this, props, home);
    const valuesFrom: HelmValuesSource[] = [
      ...(props.valuesFrom ?? []),
      ...(secret ? [{ secretName: secret.name }] : []),
    ];

    // provider-helm checks no ownership either, so a Release too is named after what it owns.
    const place = { name: objectName(target.name, RELEASE, namespace, name), namespace: home };
    this.checkRounds(placement, place.name);
    const body = releaseBody(this, props, installation, place, valuesFrom);
    const entry = addResource(this, placement, { ...props, key: id, stem: id, kind: JUDGED_RELEASE, body });
    this._record(entry, props);
    if (secret) this.addDependency(secret);
    target.order(this, props.retain !== true);
  }

  private checkRounds({ loop }: Placement, ownedName: Node): void {
    const repeating = loopThatRepeats(loop, [ownedName]);
    if (!repeating) return;
    throw new Error(
      `${this.node.path}: every item of the loop over ${describe(repeating.list)} would install the same release. ` +
        'Put the item in the name prop, or leave name out.',
    );
  }

  private writeToChart(target: ProviderConfigTarget, props: HelmReleaseProps, installation: Installation): void {
    const where = this.node.path;
    const { chart, values, valuesFrom = [], retain, objectNamespace } = props;
    const written = [chart, values, valuesFrom, retain, props.name, props.namespace];
    refuseExpressions(written, where, 'has a value only in a Composition. Pass a Composition as the scope.');
    const [name = '', namespace = ''] = [installation.name, installation.namespace].map(literalText);
    checkNamespace(this, target, namespace);

    const identity = [target.name, groupKind(RELEASE), namespace, name];
    const fix = 'The two would fight on the target. Give one another name or namespace.';
    Plane.of(this).claim(`a release ${namespace}/${name} on ${target.name}`, this, fix);
    const home = homeOf({ target: installation.target, objectNamespace }, Chart.of(this).namespace ?? 'default', where);
    const place = { name: literal(staticObjectName(`release-${name}`, identity)), namespace: literal(home) };
    const body = toNode(releaseBody(this, props, installation, place, valuesFrom));
    assertValid(body, where);
    const { apiVersion, kind } = RELEASE;
    new ManifestObject(this, 'Resource', { ...(plainValue(body) as ApiObjectProps), apiVersion, kind });
  }

  /** The provider never looks at what it has installed, so an Object reads each workload. */
  private observeWorkloads(
    props: HelmReleaseProps & Required<Pick<HelmReleaseProps, 'target'>>,
    release: Installation,
    isComposed: boolean,
  ): RemoteObject[] {
    const { target, workloads = {}, when, objectNamespace } = props;
    const annotations = helmOwner(plainOrExpression(release.name), plainOrExpression(release.namespace));
    return Object.entries(workloads).map(([key, { kind: given, name, namespace, readiness }]) => {
      const kind = typeof given === 'string' ? resolveKind(given, undefined, [], this.node.path) : given;
      const metadata = {
        name: name ?? plainOrExpression(release.name),
        namespace: namespace ?? (kind.scope === 'Cluster' ? undefined : plainOrExpression(release.namespace)),
        annotations,
      };
      return new RemoteObject(this, `${this.node.id}-${key}`, {
        target,
        manifest: { kind, metadata },
        observeOnly: true,
        readiness: readiness as never,
        objectNamespace,
        when,
        dependsOn: isComposed ? [this] : undefined,
        previousKeys: isComposed ? previousIds(props, key).map(remoteKey) : undefined,
      });
    });
  }

  private releaseName({ name, previousKeys = [] }: HelmReleaseProps, placement: Placement | undefined): Node {
    const { id } = this.node;
    if (name !== undefined || !placement) return givenName(toNode(name ?? id), RELEASE_NAME);
    // Under a new name, Helm would install it a second time.
    const key = storedKey({ key: id, previousKeys: previousKeys.map(toNode) });
    return defaultReleaseName(placement, key, RELEASE_NAME.maxLength);
  }

  private releaseNamespace({ namespace }: HelmReleaseProps, placement: Placement | undefined): Node {
    if (typeof namespace === 'string') dnsLabel(this, 'namespace', namespace);
    if (namespace !== undefined) return typed(toNode(namespace), 'a namespace', 'string');
    if (!placement) return literal(Chart.of(this).namespace ?? 'default');
    if (placement.xrd.scope === 'Namespaced') return field(field(placement.xr, 'metadata'), 'namespace');
    throw new Error(`${this.node.path}: a cluster-scoped XR has no namespace to install in. Set namespace.`);
  }

  /** The one target that all releases without a target share. Its rights are those that their `kinds` ask for. */
  private controlPlane(): ProviderConfigTarget {
    const known = Plane.of(this).ownerOf(targetClaim(CONTROL_PLANE));
    if (!known) {
      const props = { name: CONTROL_PLANE, inCluster: true, account: { manageRbac: true } } as const;
      return new ProviderConfigTarget(Chart.of(this), 'crossplane-control-plane', props);
    }
    if (known instanceof ProviderConfigTarget && known._isInCluster) return known;
    throw new Error(
      `${this.node.path}: ${known.node.path} has the name "${CONTROL_PLANE}", and is not in-cluster. Set target to an in-cluster ProviderConfigTarget.`,
    );
  }
}

/** In a Chart, a RemoteObject wants plain text. */
function plainOrExpression(node: Node): string | Expr<string> {
  return literalText(node) ?? expr<string>(node);
}
