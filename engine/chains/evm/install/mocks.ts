// The contracts of mocks/evm, compiled. Only the proxy is deployed. The code of the others is put in place.
import { readFileSync } from "node:fs";
import { packagePath } from "../../../package/info.js";
import type { Artifact, CompiledContract } from "../artifacts/artifact.js";

export type MockName = "Token" | "Proxy" | "SignatureTransfer" | "StandIn";

type Mock = CompiledContract & Pick<Artifact, "creationCode">;
type Mocks = Readonly<Record<MockName, Mock>>;

let mocks: Mocks | undefined;

export function mockOf(name: MockName): Mock {
  mocks ??= JSON.parse(readFileSync(packagePath("dist/native/evm-mocks.json"), "utf8")) as Mocks;
  return mocks[name];
}
