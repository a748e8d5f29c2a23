// Constructs give every XR's pods the same labels. So each object and pod gets one more, whose value is the XR's own,
// and so does each selector that picks one of them.
import { INSTANCE_LABEL } from '../composition/stored/chart-names';
import { isBuiltIn } from '../kubernetes/kinds';
import type { ObjectManifest } from '../kubernetes/manifest';
import { type Fields, isMapping, mapValues, merge, own } from '../kubernetes/values';

/** The label by which cdk8s-plus selects the pods of one workload. */
const ADDRESS_LABEL = 'cdk8s.io/metadata.addr';

/** Fields under which a selector picks neither pods nor what a chart makes for them. */
const OTHER_SELECTORS = [
  'namespaceSelector',
  'nodeSelector',
  'nodeAffinity',
  'volumeClaimTemplates',
  'volumeClaimTemplate',
];

const mapping = (value: unknown): Fields => (isMapping(value) ? value : {});
const labelsOf = (object: Fields) => mapping(mapping(object.metadata).labels);
const isPod = (value: Fields) => Array.isArray(mapping(value.spec).containers);

function podsIn(value: unknown): Fields[] {
  if (isMapping(value) && isPod(value)) return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(podsIn) : [];
}

function picks({ matchLabels, matchExpressions }: Fields, labels: Fields): boolean {
  const terms = [
    ...Object.entries(mapping(matchLabels)).map(([key, value]) => ({ key, operator: 'In', values: [value] })),
    ...(Array.isArray(matchExpressions) ? matchExpressions.map(mapping) : []),
  ];
  const isPositive = ({ operator }: Fields) => operator === 'In' || operator === 'Exists';
  const holds = (term: Fields) => {
    const value = own(labels, String(term.key));
    const isListed =
      Array.isArray(term.values) && term.values.length > 0 ? term.values.includes(value) : value !== undefined;
    return isListed === isPositive(term);
  };
  // A selector that asks for no label means everything, and not just the chart's own.
  return terms.some(isPositive) && terms.every(holds);
}

/** Gives a function that adds the instance label to one of a chart's manifests. */
export function instanceLabeller(manifests: readonly ObjectManifest[], instance: string) {
  const label = { [INSTANCE_LABEL]: instance };
  const pods = podsIn(manifests).map(labelsOf);

  return (manifest: ObjectManifest): ObjectManifest => {
    const picksPodsOnly = isBuiltIn(manifest) && manifest.kind !== 'ClusterRole';
    const candidates = picksPodsOnly ? pods : [...pods, ...manifests.map(labelsOf)];

    const visit = (value: unknown, key: string, parent: Fields): unknown => {
      if (Array.isArray(value)) return value.map((item) => visit(item, key, parent));
      if (!isMapping(value) || OTHER_SELECTORS.includes(key)) return value;
      const fields = mapValues(value, (item, name) => visit(item, name, value));
      if (isPod(value)) return merge(fields, { metadata: { labels: label } });

      const isLabelSelector = 'matchLabels' in value || 'matchExpressions' in value;
      const selector = isLabelSelector ? value : { matchLabels: value };
      const namesWorkload = ADDRESS_LABEL in mapping(selector.matchLabels);
      const looksElsewhere = 'namespaceSelector' in parent || 'namespaces' in parent;
      const mayBeOwn = namesWorkload || ((isLabelSelector || key === 'selector') && !looksElsewhere);
      if (!mayBeOwn || !candidates.some((labels) => picks(selector, labels))) return fields;
      return merge(fields, isLabelSelector ? { matchLabels: label } : label);
    };
    const body = manifest.kind === 'PersistentVolumeClaim' ? manifest : mapping(visit(manifest, '', {}));
    return merge(body, { metadata: { labels: label } }) as ObjectManifest;
  };
}
