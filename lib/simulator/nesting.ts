import { controllerOf, describe, groupKind, type KubeObject, referenceTo } from '../kubernetes/manifest';
import { equal } from '../kubernetes/values';
import { InputError } from '../manifests/input-error';

const maxDepth = 12;
/** How many XRs under one root may be of the kind of an XR above them. */
const maxOfOwnKind = 250;
/** How many XRs above one may have its very spec. Only their names could then end the nesting. */
const maxCopies = 2;

/** XRs that compose XRs without end, or past a limit. */
export class NestingError extends InputError {}

/** Keeps track of which XR composed which, and refuses nesting that does not end. */
export class Nesting {
  /** Each XR as it was created, after the XRs above it, by uid. */
  private readonly lines = new Map<string | undefined, readonly KubeObject[]>();
  private readonly ofOwnKind = new Map<KubeObject | undefined, number>();

  /** To be called once for each XR, before its first pass. */
  admit(xr: KubeObject): void {
    const above = this.lines.get(controllerOf(xr)?.uid) ?? [];
    const alike = above.filter((one) => groupKind(one) === groupKind(xr));
    const count = (this.ofOwnKind.get(above[0]) ?? 0) + Number(alike.length > 0);
    const refuse = (limit: string): never => {
      throw new NestingError(`${describe(referenceTo(xr))} ${limit}. Does a composition compose its own kind?`);
    };
    if (above.length >= maxDepth) refuse(`is nested more than ${maxDepth} XRs deep`);
    if (alike.filter(({ spec }) => equal(spec, xr.spec)).length > maxCopies) {
      refuse(`is nested in ${maxCopies + 1} XRs of its own kind and spec`);
    }
    if (count > maxOfOwnKind) refuse(`is one of more than ${maxOfOwnKind} XRs that are nested in their own kind`);
    if (above[0]) this.ofOwnKind.set(above[0], count);
    this.lines.set(xr.metadata.uid, [...above, xr]);
  }
}
