import type { MockKind } from "../../../contract/port.js";
import { addressOf, type Participant } from "../../../core/chain/participant.js";
import type { SorobanChain } from "../chain.js";
import { type Address, type Contract, createClient } from "../client.js";
import type { SetUp } from "../set-up.js";
import type { ContractSpec } from "../spec/contract-spec.js";
import { toXdr } from "../spec/untyped.js";
import { placeOwnCode } from "./place-code.js";

export interface MockCode {
  readonly kind: MockKind;
  readonly code: Buffer;
  readonly spec: ContractSpec;
}

export interface MockPlacing {
  /** Members for its client, beside the methods. */
  readonly extras?: object;
  /** The contract whose place it is to take. */
  readonly at?: Address | undefined;
}

/** Gives its client. */
export function deployMock(
  setUp: SetUp,
  name: string,
  mock: MockCode,
  args: object,
  placing: MockPlacing = {},
): Contract {
  const { chain } = setUp;
  const { kind, code, spec } = mock;
  const { extras, at } = placing;
  const own = { code, spec, label: `mock ${kind}`, ...(kind === "custom" && { custom: name }) };
  const { address } = placeOwnCode(setUp, name, own, args, at && addressOf(at));
  chain.directory.mocks.set(address, kind);
  return createClient(chain, { name, address }, spec, extras);
}

/** Under real auth it signs with nothing, which its `__check_auth` accepts. */
export function consentWhenAsked(chain: SorobanChain, mock: Participant): void {
  chain.keyring.add(addressOf(mock), () => toXdr(undefined));
}
