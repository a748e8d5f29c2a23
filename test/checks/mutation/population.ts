// What the oracle's cluster holds beside the platform and its random XRs.
const CANARY = 'cdk8s-crossplane/canary';
const STABLE = 'cdk8s-crossplane/stable';

/**
 * The platform's own XRs again, in a namespace for each composition that changes. Each kind is on its composition of the
 * same position, so that XRs which use each other, and must be in one place, work together.
 */
export function movedXrs(manifests: any[], given: any[], changed: ReadonlySet<string>): any[] {
  const compositionsOf = (kind: string) =>
    manifests
      .filter((one) => one.kind === 'Composition' && one.spec.compositeTypeRef.kind === kind)
      .map(({ metadata }) => metadata.name);
  const movable = given.filter(({ kind, metadata }) => metadata.namespace && compositionsOf(kind).length > 0);
  const lists = movable.map(({ kind }) => compositionsOf(kind)).filter(({ length }) => length > 1);
  const positions = new Set(lists.flatMap((names) => names.flatMap((name, at) => (changed.has(name) ? [at] : []))));
  return [...positions].flatMap((at) =>
    movable.map(({ metadata, spec, ...type }) => {
      const names = compositionsOf(type.kind);
      return {
        ...type,
        metadata: { name: metadata.name, namespace: `${metadata.namespace}-${at}` },
        spec: { ...spec, crossplane: { compositionRef: { name: names[at] ?? names[0] } } },
      };
    }),
  );
}

/** A canary follows a stable revision. For each canary among the compositions, this is one that does the same. */
export function earlierRevisions(manifests: any[]): any[] {
  return manifests
    .filter(({ kind, metadata: { labels } }) => kind === 'Composition' && labels?.[CANARY] && !labels[STABLE])
    .map(({ metadata, spec, ...type }) => ({
      ...type,
      metadata: { ...metadata, labels: { ...metadata.labels, [STABLE]: 'true' } },
      spec: { ...spec, pipeline: spec.pipeline.filter(({ step }) => step !== 'canary-only') },
    }));
}
