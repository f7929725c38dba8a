// One call that is being signed.
import type { CallRequest, NamedForm, WorldPort } from "../../contract/index.js";
import type { Fields } from "../../core/values/plain-data.js";
import { functionOf, type Part, partsOf, withParts } from "./parts.js";
import { type Roles, rolesOf } from "./roles.js";
import { Signers } from "./signers.js";
import { type CallTrace, traceCall } from "./trace.js";

/** Nobody's key, for signatures that are well formed and convince no contract. */
export const NOBODY = "(nobody)";

export interface SigningOptions {
  /** The names whose keys may sign. By default, all the actors. */
  readonly holders?: readonly string[];
  /** The parameters that must stay as they are. */
  readonly fixed?: readonly string[];
  /** Whether only signatures may change, and not keys, options and the lengths of lists. */
  readonly isInPlace?: boolean;
}

export class Signing {
  /** @param inputs The parameters that may be changed. */
  private constructor(
    readonly port: WorldPort,
    readonly request: CallRequest,
    readonly roles: Roles,
    readonly inputs: readonly NamedForm[],
    readonly signers: Signers,
  ) {}

  /** Undefined on a chain that cannot sign arguments. */
  static of(port: WorldPort, request: CallRequest, { holders, fixed = [] }: SigningOptions): Signing | undefined {
    const { keys } = port.cryptography;
    const called = functionOf(port, request);
    if (!keys || !called) return undefined;
    const inputs = called.inputs.filter(({ name }) => !fixed.includes(name));
    return new Signing(port, request, rolesOf(called), inputs, new Signers(port, keys, holders ?? keys.holders()));
  }

  trace(args: Fields): CallTrace {
    return traceCall(this.port, { ...this.request, args });
  }

  partsThat(hasRole: (part: Part) => boolean, args: Fields): Part[] {
    return partsOf(this.inputs, args).filter(hasRole);
  }

  /** @param values By path. */
  changed(args: Fields, values: Iterable<readonly [string, unknown]>): Fields {
    return withParts(this.inputs, args, new Map(values));
  }
}
