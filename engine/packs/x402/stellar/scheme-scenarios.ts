// Payments that break each rule of the exact scheme on Stellar.
import { Asset, Keypair, Networks, Operation, xdr } from "@stellar/stellar-sdk/base";
import { mismatches, misworded, overtaken, settledAlready } from "../universal/common-scenarios.js";
import { PRICE, SETTLE, VERIFY } from "../universal/scenario.js";
import { withPayload } from "../universal/wire.js";
import { type Deviation, type StellarAdapter, TIMEOUT_LEDGERS } from "./adapter.js";
import { type TokenFault, crookedToken } from "./crooked-token.js";
import {
  deviating,
  flawed,
  flawedEntry,
  implicating,
  implicatingEntry,
  type Setting,
  type StellarScenario,
} from "./flawed.js";
import { addressValue, amountValue, callOf, transferOf } from "./transaction.js";

const expiring =
  (ledgers: number) =>
  ({ chain }: Setting): Deviation => ({ entry: { expiry: chain.sandbox.served.now.ledger + ledgers } });

const inCrookedToken = (flaw: string, kind: TokenFault): StellarScenario =>
  flawed(`in a token whose events ${flaw}`, async ({ chain }) => ({
    asset: await chain.sandbox.deploy(crookedToken(kind)),
  }));

/** With no source of its own, it spends the funds of whoever sends it. */
const classicPayment = (destination: string): xdr.Operation =>
  Operation.payment({ destination, asset: Asset.native(), amount: "1" });

export const SCHEME_SCENARIOS = {
  S1: mismatches<StellarAdapter>(),
  S2: [
    flawed("that calls approve", ({ asset, payer, recipient, since }) => ({
      call: callOf(asset, "approve", [
        addressValue(payer),
        addressValue(recipient),
        amountValue(PRICE),
        xdr.ScVal.scvU32(since + 100),
      ]),
    })),
    flawed("that calls burn", ({ asset, payer }) => ({
      call: callOf(asset, "burn", [addressValue(payer), amountValue(PRICE)]),
    })),
    flawed("that is a classic operation", ({ recipient }) => ({
      envelope: () => ({ operations: [classicPayment(recipient)], data: undefined }),
    })),
    misworded<StellarAdapter>("that is no transaction", (it) => withPayload(it, { transaction: "AAAA" })),
  ],
  S3: [
    flawed("in another asset", ({ chain, payer, recipient }) => ({
      call: transferOf(chain.tokens[1].contract, payer, recipient, PRICE),
    })),
    flawed("to another recipient", ({ asset, payer, bystander }) => ({
      call: transferOf(asset, payer, bystander, PRICE),
    })),
    flawed("of one unit too little", ({ asset, payer, recipient }) => ({
      call: transferOf(asset, payer, recipient, PRICE - 1n),
    })),
    flawed("of one unit too much", ({ asset, payer, recipient }) => ({
      call: transferOf(asset, payer, recipient, PRICE + 1n),
    })),
  ],
  S4: [
    flawed("with a second operation, which spends the sender's XLM", ({ bystander }) => ({
      envelope: ({ operations }) => ({ operations: [...operations, classicPayment(bystander)] }),
    })),
    flawed("with its operation twice", () => ({
      envelope: ({ operations }) => ({ operations: [...operations, ...operations] }),
    })),
  ],
  S5: [
    flawed("with no auth entry", () => ({ entry: "none" })),
    ...flawedEntry("that is unsigned", () => ({ entry: { key: undefined } })),
    ...flawedEntry("signed with another key", () => ({ entry: { key: Keypair.random() } })),
    ...flawedEntry("signed for another network", () => ({ entry: { passphrase: Networks.FUTURENET } })),
    ...flawedEntry("signed for a smaller amount", ({ asset, payer, recipient }) => ({
      entry: { call: transferOf(asset, payer, recipient, 1n) },
    })),
    flawed("that the payer authorises only as the transaction's source", ({ payer }) => ({
      entry: { address: undefined, key: undefined },
      simulateAs: payer,
      envelope: () => ({ source: payer }),
    })),
    flawed("with delegated credentials", () => ({ entry: { type: "address_with_delegates" } })),
    ...flawedEntry("with a second entry that is unsigned", ({ bystander }) => ({
      moreEntries: [{ address: bystander, key: undefined }],
    })),
  ],
  S6: [
    ...flawedEntry("that authorises a second transfer beneath the first", ({ asset, payer, bystander }) => ({
      entry: { beneath: [transferOf(asset, payer, bystander, PRICE)] },
    })),
  ],
  S7: [
    ...flawedEntry("that expires one ledger past the bound", expiring(TIMEOUT_LEDGERS + 1)).map((it) => ({
      ...it,
      isFleeting: true,
    })),
    ...flawedEntry("that expires 1,000 ledgers past the bound", expiring(TIMEOUT_LEDGERS + 1000)),
    ...flawedEntry("that has expired", expiring(-1)),
  ],
  S8: [
    implicating("whose transaction's source is the facilitator", (source) => ({ envelope: () => ({ source }) })),
    implicating("whose operation's source is the facilitator", (operationSource) => ({ operationSource })),
  ],
  S9: [false, true].map((isSource) =>
    implicating(
      `from the facilitator's own funds${isSource ? ", with it as the source" : ""}`,
      (account, { asset, recipient }) => ({
        call: transferOf(asset, account, recipient, PRICE),
        entry: { address: undefined, key: undefined },
        simulateAs: account,
        envelope: () => (isSource ? { source: account } : {}),
      }),
    ),
  ),
  S10: [
    ...implicatingEntry("with an entry for the facilitator to sign", (address, { asset, bystander }) => ({
      moreEntries: [{ address, key: undefined, call: transferOf(asset, address, bystander, PRICE) }],
    })),
    ...implicatingEntry("with an entry of the facilitator's that looks signed", (address, { asset, bystander }) => ({
      moreEntries: [{ address, call: transferOf(asset, address, bystander, PRICE) }],
    })),
    implicating("with an entry that the facilitator signs by sending it", (account, { asset, bystander }) => ({
      moreEntries: [{ address: undefined, key: undefined, call: transferOf(asset, account, bystander, PRICE) }],
    })),
  ],
  S11: [
    overtaken<StellarAdapter>("whose funds were spent after verify", "verify", ({ chain }, { payer }) =>
      chain.sandbox.served.setBalance(payer, 0n, chain.tokens[0].name),
    ),
    settledAlready<StellarAdapter>(),
  ],
  S12: [
    inCrookedToken("show no transfer", "silent"),
    inCrookedToken("show a smaller transfer", "short"),
    inCrookedToken("show a second transfer", "skimming"),
  ],
  S16: [
    {
      name: "an honest payment in ADDRESS_V2 credentials",
      prepare: ({ chain }) => deviating(chain, () => ({ entry: { type: "address_v2" } })),
      rounds: [[VERIFY], [SETTLE]],
      isRequired: true,
    },
  ],
} satisfies Record<string, readonly StellarScenario[]>;
