import { App, Chart } from 'cdk8s';
import { Composition, type Expr, immutable, json, Provider, sort, Xrd } from 'cdk8s-crossplane';
import { z } from 'zod';
// Written by: cdk8s-crossplane import workspace-crd.yaml --output imports
import { Workspace } from './imports/tf.m.upbound.io/v1beta1/Workspace';

// The XR's values reach the module as variables, and never as part of its text.
const MODULE = `variable "zone" { type = string }
variable "name" { type = string }
variable "addresses" { type = string }

resource "dns_a_record_set" "this" {
  zone      = var.zone
  name      = var.name
  addresses = jsondecode(var.addresses)
}

output "fqdn" { value = "\${var.name}.\${var.zone}" }
`;

/** An API over a Terraform module that a team already has. The provider's config is written elsewhere. */
export function terraformWorkspace(app = new App()): App {
  const platform = new Chart(app, 'platform');
  new Provider(platform, 'terraform', {
    package: 'xpkg.upbound.io/upbound/provider-terraform:v1.1.1',
    groups: ['tf.m.upbound.io'],
  });
  const record = new Xrd(platform, 'dns-record', {
    group: 'platform.example.org',
    kind: 'DnsRecord',
    spec: z.object({
      host: immutable(
        z
          .string()
          .max(63)
          .regex(/^[a-z][-a-z0-9]*$/),
      ),
      addresses: z.array(z.ipv4()).min(1).max(8),
    }),
    status: z.object({ fqdn: z.string() }),
  });

  const terraform = new Composition(platform, 'dns-record-terraform', { xrd: record });
  const { spec } = terraform.xr;
  const workspace = terraform.resource('workspace', Workspace, {
    spec: {
      providerConfigRef: { kind: 'ClusterProviderConfig', name: 'default' },
      forProvider: {
        source: 'Inline',
        module: MODULE,
        vars: [
          { key: 'zone', value: 'internal.example.org.' },
          { key: 'name', value: spec.host },
          { key: 'addresses', value: json(sort(spec.addresses)) },
        ],
      },
    },
  });
  // A CRD cannot know a module's outputs, so their types are ours to state.
  const outputs = workspace.observed.status.atProvider.outputs as unknown as Expr<{ fqdn: string }>;
  terraform.status({ fqdn: outputs.fqdn });

  record.instance(new Chart(app, 'apps', { namespace: 'shop' }), 'orders', {
    spec: { host: 'orders', addresses: ['192.0.2.11', '192.0.2.10'] },
  });
  return app;
}

if (require.main === module) terraformWorkspace().synth();
