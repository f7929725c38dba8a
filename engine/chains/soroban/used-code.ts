import { callerLocation } from "../../core/location.js";
import type { SourceLocation } from "../../protocol/report.js";
import type { ContractSpec } from "./spec/contract-spec.js";

/** The code that set-up used, and where. The type check gives each client its own Wasm's types by this. */
export class UsedCode {
  readonly clients: { readonly location: SourceLocation; readonly name: string; readonly spec: ContractSpec }[] = [];
  /** Code that was uploaded other than by `deploy`: for a factory, or to replace another's. */
  readonly uploads = new Set<ContractSpec>();

  noteClient(name: string, spec: ContractSpec): void {
    const location = callerLocation();
    if (location) this.clients.push({ location, name, spec });
  }
}
