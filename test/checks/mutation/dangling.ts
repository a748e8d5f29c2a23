/** Each value under a key, at any depth. */
function under(value: unknown, key: string): any[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, item]) => [...(name === key ? [item] : []), ...under(item, key)]);
}

/** What the workloads and Services of one cluster name, and is not there. */
export function danglingIn(objects: readonly any[]): string[] {
  return objects.flatMap(({ kind, metadata, spec }) => {
    const near = objects.filter((one) => one.metadata.namespace === metadata.namespace);
    const missing = (wanted: string, name: string, key?: string) => {
      const found = near.find((one) => one.kind === wanted && one.metadata.name === name);
      return found && (key === undefined || key in (found.data ?? {})) ? [] : [`${wanted} ${name} ${key ?? ''}`];
    };
    const pod = spec?.template?.spec;
    const faults = [
      ...[...under(pod, 'secretKeyRef'), ...under(pod, 'secretRef')].flatMap(({ name, key }) =>
        missing('Secret', name, key),
      ),
      ...under(pod, 'secretName').flatMap((name) => missing('Secret', name)),
      ...[...under(pod, 'configMapKeyRef'), ...under(pod, 'configMapRef')].flatMap(({ name, key }) =>
        missing('ConfigMap', name, key),
      ),
      ...under(pod, 'serviceAccountName').flatMap((name) => missing('ServiceAccount', name)),
      ...(spec?.scaleTargetRef ? missing(spec.scaleTargetRef.kind, spec.scaleTargetRef.name) : []),
    ];
    if (kind === 'Service' && spec.selector) {
      const pods = near
        .flatMap((one) => one.spec?.template ?? [])
        .filter((one) => Object.entries(spec.selector).every(([key, value]) => one.metadata?.labels?.[key] === value));
      const names = under(pods, 'ports')
        .flat()
        .map(({ name }) => name);
      const reached = spec.ports?.every(
        ({ targetPort }) => typeof targetPort !== 'string' || names.includes(targetPort),
      );
      if (pods.length === 0 || !reached) faults.push('its pods');
    }
    return faults.map(
      (fault) =>
        `a ${kind} of ${metadata.ownerReferences?.[0]?.name ?? metadata.name} in ${metadata.namespace} lacks ${fault}`,
    );
  });
}
