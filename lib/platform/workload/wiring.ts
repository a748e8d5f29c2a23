import type { EnvVar } from '../../../imports/kubernetes/core';
import type { z } from 'zod';
import {
  and,
  type CompositionScope,
  type Dependable,
  concat,
  eq,
  type Expr,
  filter,
  type Input,
  type KindName,
  length,
  gt,
  type LiveObject,
  type LookUp,
  ne,
  not,
  or,
  orElse,
  Readiness,
  str,
  flatten,
  when,
} from '../../core';
import type { DataServiceStatus } from '../data-service/schema';
import type { Destination } from '../destination';
import { secretVersions } from './logins';
import type { dataFields } from './schema';

type Spec = z.output<z.ZodObject<ReturnType<typeof dataFields>>>;
type Address = Pick<DataServiceStatus, 'host' | 'port' | 'database' | 'username' | 'secretName' | 'target'>;
type Found = LookUp<unknown, Address>;

/** A DataServiceXrd, or any API whose status has the fields that a Workload reads. */
export type DataServiceKind = KindName & {
  readonly types?: { readonly body: unknown; readonly status: Address };
};

const SUFFIXES = { host: 'HOST', port: 'PORT', database: 'NAME', username: 'USER', password: 'PASSWORD' } as const;
type Part = keyof typeof SUFFIXES;

export interface Wiring {
  readonly env: Expr<EnvVar[]>;
  readonly connected: Expr<boolean>;
  readonly dependsOn: readonly Dependable[];
  /** Changes when one of the passwords may have. */
  readonly secretVersions: Expr<Record<string, string>>;
}

/** Looks up a Workload's data services, and gives the variables that lead to them. */
export function wireDataServices(
  scope: CompositionScope,
  destination: Destination,
  spec: Expr<Spec>,
  [main, ...others]: readonly [DataServiceKind, ...DataServiceKind[]],
): Wiring {
  const lookUp = (inner: CompositionScope, key: string, kind: DataServiceKind, name: Input<string | undefined>) =>
    inner.lookUp(key, kind, { name, readiness: Readiness.all(Readiness.of(kind), onCluster(destination.name)) });

  const hasRef = ne(orElse(spec.dataServiceRef, ''), '');
  const direct = lookUp(scope, 'dataService', main, spec.dataServiceRef);
  const byRef = when(hasRef, [{ prefix: 'DB', name: orElse(spec.dataServiceRef, '') }]);

  const loops = [main, ...others].map((kind) => {
    const key = `binding-${kind.kind.toLowerCase()}`;
    const bindings = others.length === 0 ? spec.bindings : filter(spec.bindings, (one) => eq(one.kind, kind.kind));
    return {
      key,
      kind,
      used: kind === main ? concat(byRef, bindings) : bindings,
      loop: scope.forEach(bindings, { key: (one) => one.prefix }, (each, one) =>
        variables(lookUp(each, key, kind, one.name), (part) =>
          orElse(one.variables[part], str`${one.prefix}_${SUFFIXES[part]}`),
        ),
      ),
    };
  });

  return {
    env: concat(
      when(
        hasRef,
        variables(direct, (part) => `DB_${SUFFIXES[part]}`),
      ),
      ...loops.map(({ key, loop }) =>
        when(gt(length(spec.bindings), 0), flatten(loop.collect(`${key}.env`, (round) => round))),
      ),
    ),
    connected: and(
      or(hasRef, gt(length(spec.bindings), 0)),
      or(not(hasRef), direct.ready),
      ...loops.map(({ loop }) => loop.ready),
    ),
    dependsOn: [direct, ...loops.map(({ loop }) => loop)],
    secretVersions: secretVersions(scope, destination, loops),
  };
}

/** A Service's name and a Secret mean nothing on another cluster. */
function onCluster(here: Input<string>): Readiness<LiveObject<unknown, Address>> {
  return Readiness.rule(
    ({ status }) => eq(status.target, here),
    ({ status }) => str`it is on the cluster ${status.target}, and this workload is on ${here}`,
  );
}

function variables({ observed: { status } }: Found, name: (part: Part) => Input<string>) {
  return [
    { name: name('host'), value: status.host },
    { name: name('port'), value: str`${status.port}` },
    { name: name('database'), value: status.database },
    { name: name('username'), value: status.username },
    { name: name('password'), valueFrom: { secretKeyRef: { name: status.secretName, key: 'password' } } },
  ];
}
