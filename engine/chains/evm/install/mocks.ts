// The contracts of mocks/evm, compiled. They have no constructors, so their code is put in place and not deployed.
import { readFileSync } from "node:fs";
import { packagePath } from "../../../package/info.js";
import type { CompiledContract } from "../artifacts/artifact.js";

export type MockName = "Token" | "Proxy" | "SignatureTransfer" | "StandIn";

type Mocks = Readonly<Record<MockName, CompiledContract>>;

let mocks: Mocks | undefined;

export function mockOf(name: MockName): CompiledContract {
  mocks ??= JSON.parse(readFileSync(packagePath("dist/native/evm-mocks.json"), "utf8")) as Mocks;
  return mocks[name];
}
