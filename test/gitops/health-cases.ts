const on = (type: string, status = 'True', observedGeneration?: number) => ({
  type,
  status,
  observedGeneration,
  reason: 'Why',
});
const object = (...conditions: object[]) =>
  JSON.parse(JSON.stringify({ metadata: { generation: 2 }, status: { conditions } }));

/** Kind, what it shows, the object, and Argo CD's verdict. Flux must say current for just the Healthy ones. */
export const healthCases: [string, string, any, string][] = [
  ['Store', 'working', object(on('Synced', 'True', 2), on('Ready', 'True', 2)), 'Healthy'],
  ['Store', 'working, in the other order', object(on('Ready', 'True', 2), on('Synced', 'True', 2)), 'Healthy'],
  ['Store', 'failed, with Ready left over', object(on('Ready', 'True', 2), on('Synced', 'False', 2)), 'Degraded'],
  ['Store', 'just edited', object(on('Synced', 'True', 1), on('Ready', 'True', 1)), 'Progressing'],
  ['Store', 'just edited to mend a failure', object(on('Synced', 'False', 1), on('Ready', 'True', 1)), 'Progressing'],
  ['Store', 'Ready for an older spec', object(on('Synced', 'True', 2), on('Ready', 'True', 1)), 'Progressing'],
  ['Store', 'unready', object(on('Synced', 'True', 2), on('Ready', 'False', 2)), 'Progressing'],
  ['Store', 'undated', object(on('Synced'), on('Ready')), 'Progressing'],
  ['Store', 'with an empty status', { metadata: { generation: 1 }, status: {} }, 'Progressing'],
  ['Store', 'fresh', { metadata: { generation: 1 } }, 'Progressing'],
  ['Provider', 'working', object(on('Healthy', 'True', 2), on('Installed', 'True', 2)), 'Healthy'],
  ['Provider', 'unhealthy', object(on('Installed', 'True', 2), on('Healthy', 'False', 2)), 'Progressing'],
  ['Provider', 'not to be found', object(on('Installed', 'False', 2), on('Healthy', 'False', 2)), 'Degraded'],
  ['Provider', 'being upgraded', object(on('Installed', 'True', 1), on('Healthy', 'True', 1)), 'Progressing'],
  ['Provider', 'fresh', { metadata: { generation: 1 } }, 'Progressing'],
  ['Function', 'working', object(on('Healthy', 'True', 2), on('Installed', 'True', 2)), 'Healthy'],
  ['CompositeResourceDefinition', 'established', object(on('Established', 'True', 2)), 'Healthy'],
  ['CompositeResourceDefinition', 'just edited', object(on('Established', 'True', 1)), 'Progressing'],
  ['CompositeResourceDefinition', 'fresh', { metadata: { generation: 1 } }, 'Progressing'],
  ['Bucket', 'working', object(on('Synced', 'True', 2), on('Ready')), 'Healthy'],
  ['Bucket', 'unreachable', object(on('Synced', 'False', 2), on('Ready')), 'Degraded'],
  [
    'Bucket',
    'after a failed update',
    object(on('Synced', 'True', 2), on('Ready'), on('LastAsyncOperation', 'False')),
    'Degraded',
  ],
  ['Bucket', 'being created', object(on('Synced', 'True', 2)), 'Progressing'],
];
