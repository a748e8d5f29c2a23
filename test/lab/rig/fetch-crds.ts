import { crdFiles, type ReleaseName, releases } from '../../../scripts/crd-sources';

Promise.all(Object.keys(releases).map((name) => crdFiles(name as ReleaseName))).catch((error) => {
  console.error(error.message);
  process.exit(1);
});
