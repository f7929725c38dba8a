// The Wasm of the mocks that the package ships, whose source is in mocks/.
import { packagePath } from "../../../../package/info.js";
import { readWasm } from "../../wasm-file.js";
import type { MockCode } from "../deploy-mock.js";

type ShippedKind = "oracle" | "borrower" | "token";

const loaded = new Map<ShippedKind, MockCode>();

export function shippedCode(kind: ShippedKind): MockCode {
  const mock = loaded.get(kind) ?? { kind, ...readWasm(packagePath(`dist/native/mock_${kind}.wasm`)) };
  loaded.set(kind, mock);
  return mock;
}
