import type { MockKind } from "../../../contract/port.js";
import { addressOf, type Participant } from "../../../core/chain/participant.js";
import type { SorobanChain } from "../chain.js";
import { type Contract, createClient } from "../client.js";
import { addressFor, create } from "../create.js";
import type { SetUp } from "../set-up.js";
import type { ContractSpec } from "../spec/contract-spec.js";
import { toXdr } from "../spec/untyped.js";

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
  setUp.note({
    kind: "upload",
    hash: hash.toString("hex"),
    stand_in: code.toString("base64"),
    ...(kind === "custom" && { mock: name }),
  });
  create(chain, name, hash, spec, args);
  const address = addressFor(chain, name);
  chain.directory.mocks.set(address, kind);
  return createClient(chain, { name, address }, spec, extras);
}

/** Under real auth it signs with nothing, which its `__check_auth` accepts. */
export function consentWhenAsked(chain: SorobanChain, mock: Participant): void {
  chain.keyring.add(addressOf(mock), () => toXdr(undefined));
}
