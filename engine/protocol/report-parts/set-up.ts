// What a suite did and learned before its first step.
import * as z from "zod";
import { count, gap, strkey, value } from "./scalars.js";
import { call } from "./step.js";

export const setupAction = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("account"),
    strkey,
    balance: z.union([z.int(), z.string().regex(/^-?\d+$/)]),
    flags: count,
  }),
  z.object({ kind: z.literal("trustline"), strkey, asset: z.string(), flags: count }),
  z.object({ kind: z.literal("signers"), strkey, signers: z.array(z.tuple([strkey, count])), threshold: count }),
  z.object({
    kind: z.literal("upload"),
    hash: z.string(),
    stand_in: z
      .base64()
      .optional()
      .meta({ description: "The code, where it is a stand-in's or a mock's and has no file." }),
    mock: z.string().optional().meta({ description: "The name of a mock whose functions are the suite's TypeScript." }),
  }),
  z.object({ kind: z.literal("call"), call }),
  z.object({ kind: z.literal("advance"), gap }),
  z.object({ kind: z.literal("upgrade"), contract: strkey, hash: z.string() }),
  z.object({ kind: z.literal("twin") }),
]);

export const setupRead = z
  .object({ after_actions: count, call })
  .meta({ description: "A call of set-up's that changed nothing. The suite may have kept its result." });

export const setupWrite = z
  .object({
    after_actions: count,
    chain_id: count,
    address: z.string(),
    balance: z.string().optional(),
    mock: z.string().optional().meta({ description: "The name of Squall's own code that was put there." }),
    slot: z.string().optional(),
    value: z.string().optional(),
  })
  .meta({ description: "On the EVM, a balance, code or slot that set-up wrote with no transaction." });

export const plan = z.array(z.string()).meta({
  description: "With no suite, the set-up that was learned: the `setup` lines of a repro, each without that word.",
});

export const origin = z
  .object({
    kind: z.enum(["snapshot", "fork"]),
    file: z.string().meta({ description: "The snapshot, or the fork's cache." }),
    hash: z.string().meta({ description: "The SHA-256 of that file. A cache's is as the run left it." }),
    ledger: count,
    entries: count,
    last_fetched_at: count.optional().meta({ description: "The latest ledger from which a fork has an entry." }),
    test: z.string().optional().meta({ description: "The Rust test that left the state." }),
    state: z.base64().optional().meta({ description: "A test's state as it was loaded: a snapshot's JSON, gzipped." }),
    notes: z.array(z.string()).meta({ description: "Warnings of how it may differ from the network." }),
  })
  .meta({ id: "origin" });

export const note = z
  .object({
    title: z.string(),
    columns: z.array(z.string()),
    rows: z.array(z.array(z.string())),
    data: value.optional(),
  })
  .meta({ id: "note", description: "What set-up found out, as a line of text and any table under it." });

export type Note = z.infer<typeof note>;
export type Origin = z.infer<typeof origin>;
export type SetupWrite = z.infer<typeof setupWrite>;
export type SetupAction = z.infer<typeof setupAction>;
