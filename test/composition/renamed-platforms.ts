import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Testing } from 'cdk8s';
import * as x from 'cdk8s-crossplane';
import { z } from 'zod';
import { scratchFolder } from '../manifests/scratch-folder';
import { platform } from './platform';

export const fields = { zones: z.array(z.string()).default(['a', 'b']), image: z.string().default('app:1') };

export const outputOf = (build) => Testing.synth(platform(fields, build).chart);

/** ConfigMaps under the keys `Settings_1` and `zone-<position>`, which Crossplane names. */
export const handWritten = () =>
  outputOf((c) => {
    const configMap = (key, data) =>
      `---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  annotations:\n    gotemplating.fn.crossplane.io/composition-resource-name: ${key}\n` +
      `    gotemplating.fn.crossplane.io/ready: "True"\ndata: ${data}\n`;
    const loop = `{{- range $i, $zone := .observed.composite.resource.spec.zones }}\n${configMap('zone-{{ $i }}', '{ zone: {{ toJson $zone }} }')}{{- end }}\n`;
    const file = join(scratchFolder(), 'by-hand.tmpl');
    writeFileSync(file, configMap('Settings_1', '{ a: b }') + loop);
    new x.GoTemplateStep(c, 'by-hand', { files: [file], composes: [x.k8s.ConfigMap] });
  });

/** The same, typed. */
export const ported = (zonesOf = (_c, spec) => spec.zones) =>
  outputOf((c, { spec }) => {
    c.resource('settings', x.k8s.ConfigMap, { data: { a: 'b' } }, { previousKeys: ['Settings_1'] });
    c.forEach(zonesOf(c, spec), { key: (zone) => zone }, (each, zone, index) =>
      each.resource('zone', x.k8s.ConfigMap, { data: { zone } }, { previousKeys: [x.str`zone-${index}`] }),
    );
  });

/** One of each sort of resource. With `renamed`, each has a new key and names its old one. */
export const typed = (renamed: boolean) =>
  outputOf((c, { spec, target }) => {
    const key = (name) => (renamed ? `new-${name}` : name);
    const was = (name) => ({ previousKeys: renamed ? [name] : [] });
    const settings = c.resource(key('settings'), x.k8s.ConfigMap, { data: { image: spec.image } }, was('settings'));
    c.resource(
      key('login'),
      x.k8s.Secret,
      { stringData: { password: x.generateSecret() } },
      { ...was('login'), dependsOn: [settings], orderDeletion: true },
    );
    const containers = [{ name: 'run', image: settings.observed.data.image, args: [settings.name] }];
    const job = { spec: { template: { spec: { restartPolicy: 'Never', containers } } } };
    c.resource(key('migrate'), x.k8s.Job, job, was('migrate'));
    new x.RemoteObject(c, key('seed'), { target, manifest: { kind: 'Job', ...job }, ...was('remote-seed') });
    new x.RemoteObject(c, key('far'), { target, manifest: { kind: 'ConfigMap' }, ...was('remote-far') });
    c.forEach(spec.zones, { key: (zone) => zone }, (each, zone) =>
      each.resource(key('zone'), x.k8s.ConfigMap, { data: { zone } }, was('zone')),
    );
  });
