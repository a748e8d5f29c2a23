// These names are written out, so that renaming one in the library fails the tests.
const KEY = 'crossplane.io/composition-resource-name';
const REVISION = 'cdk8s-crossplane/revision';
const INPUTS = 'cdk8s-crossplane/inputs';
const ADOPTED = 'cdk8s-crossplane/adopted';
const EXTERNAL_NAME = 'crossplane.io/external-name';

/**
 * What an upgrade must leave alone, for each object that a composition made.
 *
 * @param clusters - The objects of each cluster, by its name.
 */
export function storedState(clusters: Record<string, readonly any[]>): Record<string, any> {
  const entries = Object.entries(clusters).flatMap(([cluster, objects]) =>
    objects
      .filter(({ metadata }) => metadata.annotations?.[KEY] ?? metadata.annotations?.[REVISION])
      .map(({ kind, metadata, spec, data }) => [
        `${kind} ${metadata.namespace ?? ''}/${metadata.name} on ${cluster}`,
        {
          key: metadata.annotations[KEY],
          uid: metadata.uid,
          deleting: metadata.deletionTimestamp !== undefined,
          revision: metadata.annotations[REVISION],
          inputs: metadata.annotations[INPUTS],
          adopted: metadata.annotations[ADOPTED],
          externalName: metadata.annotations[EXTERNAL_NAME],
          podTemplate: spec?.template ?? spec?.jobTemplate,
          data,
        },
      ]),
  );
  return Object.fromEntries(entries);
}
