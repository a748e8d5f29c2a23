import { diff } from '../../lib/checks';
import { api, doc, named, text } from './manifests';

function platform(more = {}) {
  const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '{{ $xr.spec.size }}' } }, ...more };
  return api(
    doc('disk', named('v1', 'PersistentVolumeClaim', '{{ $xr.metadata.name }}', { spec })),
    { size: text },
    { required: ['size'] },
  );
}

test('a quantity that the XRD takes as any text is compared, with no XR among the inputs', async () => {
  expect((await diff(platform(), platform({ volumeMode: 'Filesystem' }))).ok).toBe(true);
  const { changes } = await diff(platform(), platform({ volumeMode: 'Block' }));
  expect(changes).toMatchObject([{ type: 'refused' }]);
});
