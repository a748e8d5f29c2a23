import type { StaticRule } from './rule';
import { canaryNotHonoured } from './rules/canary-not-honoured';
import { clusterScopedUnderNamespaced } from './rules/cluster-scoped-under-namespaced';
import { compositionInvalid } from './rules/composition-invalid';
import { compositionVersion } from './rules/composition-version';
import { credentialsInTenantNamespace } from './rules/credentials-in-tenant-namespace';
import { environmentSelection } from './rules/environment-selection';
import { foreignNamespace } from './rules/foreign-namespace';
import { functionNotInstalled } from './rules/function-not-installed';
import { jobReruns } from './rules/job-reruns';
import { kindNotGranted } from './rules/kind-not-granted';
import { lookUpSpansNamespaces } from './rules/look-up-spans-namespaces';
import { lookUpWithoutNamespace } from './rules/look-up-without-namespace';
import { nearAnnotationLimit } from './rules/near-annotation-limit';
import { nestedDefaultUnreachable } from './rules/nested-default-unreachable';
import { noDefaultComposition } from './rules/no-default-composition';
import { objectDefaultReadiness } from './rules/object-default-readiness';
import { objectImpossibleReadiness } from './rules/object-impossible-readiness';
import { objectTooLarge } from './rules/object-too-large';
import { packageInstalledTwice } from './rules/package-installed-twice';
import { packageUnpinned } from './rules/package-unpinned';
import { packageUnqualified } from './rules/package-unqualified';
import { postgresDataPath } from './rules/postgres-data-path';
import { readinessPassesStuckRollout } from './rules/readiness-passes-stuck-rollout';
import { readinessQueryInvalid } from './rules/readiness-query-invalid';
import { redisWithoutMaxmemory } from './rules/redis-without-maxmemory';
import { replicasBesideAutoscaler } from './rules/replicas-beside-autoscaler';
import { runtimeConfigUnused } from './rules/runtime-config-unused';
import { runtimeContainerMisnamed } from './rules/runtime-container-misnamed';
import { schemaDropped } from './rules/schema-dropped';
import { secretInObject } from './rules/secret-in-object';
import { selectorPathOptional } from './rules/selector-path-optional';
import { serviceAccountShared } from './rules/service-account-shared';
import { suppressionInvalid } from './rules/suppression-invalid';
import { templateInvalid } from './rules/template-invalid';
import { textChangesType } from './rules/text-changes-type';
import { v1ConnectionSettings } from './rules/v1-connection-settings';
import { versionFieldsLost } from './rules/version-fields-lost';
import { watchWithoutFlag } from './rules/watch-without-flag';
import { xrdInvalid } from './rules/xrd-invalid';
import { xrdName } from './rules/xrd-name';

/** The rules that run at every synth. Each is linear, and none loads the simulator. */
export const SYNTH_RULES: readonly StaticRule[] = [
  objectDefaultReadiness,
  objectImpossibleReadiness,
  readinessQueryInvalid,
  readinessPassesStuckRollout,
  watchWithoutFlag,
  runtimeContainerMisnamed,
  runtimeConfigUnused,
  serviceAccountShared,
  functionNotInstalled,
  packageInstalledTwice,
  packageUnqualified,
  packageUnpinned,
  kindNotGranted,
  clusterScopedUnderNamespaced,
  foreignNamespace,
  xrdInvalid,
  xrdName,
  schemaDropped,
  versionFieldsLost,
  compositionInvalid,
  compositionVersion,
  nestedDefaultUnreachable,
  noDefaultComposition,
  templateInvalid,
  selectorPathOptional,
  lookUpSpansNamespaces,
  lookUpWithoutNamespace,
  environmentSelection,
  v1ConnectionSettings,
  secretInObject,
  credentialsInTenantNamespace,
  jobReruns,
  replicasBesideAutoscaler,
  postgresDataPath,
  redisWithoutMaxmemory,
  canaryNotHonoured,
  nearAnnotationLimit,
  objectTooLarge,
  textChangesType,
  suppressionInvalid,
];
