// One call that is being signed.
import type { CallRequest, FunctionForm, NamedForm, WorldPort } from "../../contract/index.js";
import type { Fields } from "../../core/values/plain-data.js";
import { type Part, partsOf, withParts } from "./parts.js";
import { type Roles, rolesOf } from "./roles.js";
import type { Signers } from "./signers.js";
import { type CallTrace, traceCall } from "./trace.js";

/** Nobody's key, for signatures that are well formed and convince no contract. */
export const NOBODY = "(nobody)";

export class Signing {
  readonly roles: Roles;

  /** @param inputs The parameters that may be changed. */
  constructor(
    readonly port: WorldPort,
    readonly request: CallRequest,
    called: FunctionForm,
    readonly inputs: readonly NamedForm[],
    readonly signers: Signers,
  ) {
    this.roles = rolesOf(called);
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
