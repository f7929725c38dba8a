import type { MockKind } from "../../../contract/port.js";
import { type Contract, createClient } from "../client.js";
import { addressFor, create } from "../create.js";
import type { SetUp } from "../set-up.js";
import type { ContractSpec } from "../spec/contract-spec.js";

export interface MockCode {
  readonly kind: MockKind;
  readonly code: Buffer;
  readonly spec: ContractSpec;
}

/** Gives its client, with any `extras` beside the methods. A report has the code, since no file of the user's does. */
export function deployMock(setUp: SetUp, name: string, mock: MockCode, args: object, extras?: object): Contract {
  const { chain } = setUp;
  const { kind, code, spec } = mock;
  const hash = chain.upload(`mock ${kind}`, code, spec);
  setUp.note({ kind: "upload", hash: hash.toString("hex"), stand_in: code.toString("base64") });
  create(chain, name, hash, spec, args);
  const address = addressFor(chain, name);
  chain.directory.mocks.set(address, kind);
  return createClient(chain, { name, address }, spec, extras);
}
