// The sandbox's interface, against the host's own e2e_invoke. An input is a request.
import assert from "node:assert/strict";
import { addressOf, encode, type Participant } from "../../engine/index.js";
import { specOf } from "../../engine/chains/soroban/client.js";
import { invocationHead, type Terms, writeTerms } from "../../engine/chains/soroban/sandbox/request.js";
import { readDetails, readExecutables, readFailure, SUCCESS } from "../../engine/chains/soroban/sandbox/response.js";
import { XdrReader, XdrWriter } from "../../engine/chains/soroban/sandbox/xdr.js";
import { decodeBytes, sliceValue } from "../../engine/chains/soroban/spec/decode.js";
import { encodeArguments } from "../../engine/chains/soroban/spec/encode.js";
import { build, laboratory } from "../../test/support/in-process.js";
import { addonRefusal, type MakeTarget, nestedVec, XDR_DELIMITERS } from "../target.js";

interface Simulated {
  readonly result: { readonly value?: string };
  readonly events: readonly string[];
}

type Wanted = readonly [contract: Participant, name: string, args: object];

function head(terms: Terms): Buffer {
  const out = new XdrWriter();
  writeTerms(out, terms);
  return out.finish();
}

export const target: MakeTarget = (isPlanted) => {
  let calls = [] as Wanted[];
  let source = "";
  const { chain, suite } = build(
    ({ world, configure }) => {
      const { lab, alice, bob } = laboratory(world);
      const usdc = world.asset("USDC").fund([alice, bob], 100n);
      const relay = world.deploy("relay", "relay.wasm");
      lab.keep?.({ slot: 1, value: 2 });
      // A mutated count must not make a case slow.
      configure({ limits: { instructions: 10_000_000 } });
      source = alice.address;
      calls = [
        [lab, "add_capped", { amount: 5n, cap: 9n }],
        [lab, "divide", { dividend: 7, divisor: 1 }],
        [lab, "kept", { slot: 1 }],
        [lab, "extend", { slot: 1, ledgers: 300 }],
        [lab, "note", { bytes: 3 }],
        [lab, "pay", { asset: usdc, from: alice, amount: 3n }],
        [usdc, "approve", { from: alice, spender: bob, amount: 4n, expiration_ledger: 1500 }],
        [relay, "survive", { target: lab, function: "add", args: [encode(lab, "i128", 1n)] }],
      ];
    },
    { guide: false },
  );
  const plain: Terms = { commit: true, trace: false, source, signers: undefined, auth: "recorded" };
  const others: Terms[] = [
    { ...plain, trace: true, signers: [source] },
    { ...plain, commit: false },
    { ...plain, auth: { entries: [], provisional: true } },
  ];
  const request = (terms: Terms, [contract, name, args]: Wanted): Buffer => {
    const spec = specOf(contract, name);
    const out = new XdrWriter().raw(head(terms)).raw(invocationHead(addressOf(contract), name));
    encodeArguments(out, args, spec.functions.get(name)?.inputs ?? [], spec, name);
    return out.finish();
  };
  const { sandbox } = chain;
  return {
    seeds: calls.flatMap((call, at) => [request(plain, call), request(others[at % others.length] as Terms, call)]),
    delimiters: XDR_DELIMITERS,
    nested: (depth) =>
      new XdrWriter()
        .raw(head(plain))
        .raw(invocationHead(addressOf(calls[0]?.[0] ?? ""), "total"))
        .u32(1)
        .raw(nestedVec(depth))
        .finish(),
    evaluate(input) {
      chain.restore(suite.start.chain);
      chain.forgetCalls();
      let response: Buffer;
      try {
        // With no room after the request, the response comes back whole.
        response = sandbox.invoke(input, 0, input.length) as Buffer;
      } catch (thrown) {
        return addonRefusal(thrown);
      }
      const reader = new XdrReader(response);
      const status = reader.u32();
      const failure = status === SUCCESS ? undefined : readFailure(status, reader);
      const value = failure ? undefined : (reader.u32(), Buffer.from(sliceValue(reader)));
      if (isPlanted && value && value.length > 4) value.fill(7, -1);
      // Simulation takes no list of signers, and a read reports no events.
      if (!input.subarray(0, head(plain).length).equals(head(plain)))
        return { digest: [status, value && decodeBytes(value)] };
      readExecutables(reader);
      const { events } = readDetails(reader);
      chain.restore(suite.start.chain);
      if (failure?.kind !== "over_limit") {
        const expected = JSON.parse(sandbox.simulate(input)) as Simulated;
        assert.deepEqual(
          [value?.toString("base64"), events.length],
          [expected.result.value, expected.events.length],
          "e2e_invoke gave another result",
        );
      }
      return { digest: [status, value, failure] };
    },
  };
};
