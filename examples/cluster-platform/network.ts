import {
  add,
  cidrSubnet,
  Composition,
  type CompositionScope,
  type Expr,
  flatten,
  immutable,
  match,
  multiply,
  range,
  str,
  subtract,
  Xrd,
} from 'cdk8s-crossplane';
import type { Construct } from 'constructs';
import { z } from 'zod';
import * as ec2 from '../../imports/kinds/ec2.aws.m.upbound.io';

/** A VPC with one public and some private subnets in each zone. */
export function networkApi(scope: Construct, group: string) {
  const xrd = new Xrd(scope, 'network', {
    group,
    kind: 'Network',
    spec: z.object({
      region: immutable(z.string()),
      cidr: immutable(
        z
          .string()
          .max(18)
          .regex(/^\d+(\.\d+){3}\/(1[6-9]|2[0-4])$/),
      ).default('10.0.0.0/16'),
      zones: z
        .array(z.enum(['a', 'b', 'c', 'd']))
        .min(2)
        .max(4)
        .default(['a', 'b']),
      subnetsPerZone: z.int().min(2).max(4).default(2),
      nat: z.boolean().default(true),
    }),
    status: z.object({ region: z.string(), vpcId: z.string(), privateSubnetIds: z.array(z.string()) }),
  });

  const aws = new Composition(scope, 'network-aws', { xrd });
  const { spec } = aws.xr;
  const { region } = spec;
  const vpc = aws.resource('vpc', ec2.VPC, {
    spec: { forProvider: { region, cidrBlock: spec.cidr, enableDnsHostnames: true } },
  });
  const vpcId = vpc.observed.status.atProvider.id;
  const gateway = aws.resource('gateway', ec2.InternetGateway, { spec: { forProvider: { region, vpcId } } });

  const routeTable = (within: CompositionScope, key: string) =>
    within.resource(key, ec2.RouteTable, { spec: { forProvider: { region, vpcId } } }).observed.status.atProvider.id;
  const outwards = { region, destinationCidrBlock: '0.0.0.0/0' };
  const publicTable = routeTable(aws, 'public-table');
  aws.resource('public-route', ec2.Route, {
    spec: { forProvider: { ...outwards, routeTableId: publicTable, gatewayId: gateway.observed.status.atProvider.id } },
  });

  const zones = aws.forEach(spec.zones, { key: (zone) => zone }, (inZone, zone) => {
    // Each zone has four sixteenths of the range for good, so no edit of the list moves a subnet.
    const firstSlot = multiply(match(zone, { a: 0, b: 1, c: 2, d: 3 }), 4);
    const subnet = (within: CompositionScope, key: string, slot: Expr<number>, routeTableId: Expr<string>) => {
      const cidrBlock = cidrSubnet(spec.cidr, 4, slot);
      const { id } = within.resource(key, ec2.Subnet, {
        spec: { forProvider: { region, vpcId, cidrBlock, availabilityZone: str`${region}${zone}` } },
      }).observed.status.atProvider;
      within.resource(`${key}-routes`, ec2.RouteTableAssociation, {
        spec: { forProvider: { region, routeTableId, subnetId: id } },
      });
      return id;
    };

    const subnetId = subnet(inZone, 'public', firstSlot, publicTable);
    const privateTable = routeTable(inZone, 'private-table');
    const ifNat = { when: spec.nat };
    const address = inZone.resource(
      'nat-address',
      ec2.EIP,
      { spec: { forProvider: { region, domain: 'vpc' } } },
      ifNat,
    );
    const allocationId = address.observed.status.atProvider.id;
    const nat = inZone.resource(
      'nat',
      ec2.NATGateway,
      { spec: { forProvider: { region, subnetId, allocationId } } },
      { ...ifNat, dependsOn: [gateway] },
    );
    const natGatewayId = nat.observed.status.atProvider.id;
    inZone.resource(
      'private-route',
      ec2.Route,
      { spec: { forProvider: { ...outwards, routeTableId: privateTable, natGatewayId } } },
      ifNat,
    );

    return inZone
      .forEach(range(subtract(spec.subnetsPerZone, 1)), { key: (n) => n }, (each, n) =>
        subnet(each, 'private', add(firstSlot, n, 1), privateTable),
      )
      .collect('zone-subnets', (id) => id);
  });

  aws.status({ region, vpcId, privateSubnetIds: flatten(zones.collect('subnets', (ids) => ids)) });
  return xrd;
}
