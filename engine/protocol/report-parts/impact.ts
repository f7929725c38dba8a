// Who gains and who loses by an exploit, and whether it pays.
import * as z from "zod";
import { count, integer, spelled, strkey } from "./scalars.js";

export const flow = z
  .object({ token: strkey, holder: strkey, change: integer })
  .meta({ id: "flow", description: "One holder's net change in one token, in its smallest units." });

const enlargement = z
  .object({
    amounts: z
      .array(z.object({ step: count, name: z.string(), value: spelled }))
      .meta({ description: "The arguments that were given other values than the finding's steps have." }),
    rounds: count.meta({ description: "How often the exploit was played in a row." }),
    could_go_on: z.boolean().meta({ description: "Whether it still gained in the last round that is tried." }),
  })
  .meta({ id: "enlargement" });

export const impact = z
  .object({
    flows: z.array(flow).meta({ description: "Over the exploit, less what the attackers paid in earlier steps." }),
    attackers: z.array(strkey).meta({ description: "Those whom it pays, and those who sign the calls that pay them." }),
    gain: z
      .array(z.object({ token: strkey, change: integer }))
      .meta({ description: "The attackers' flows together. What they give up is negative." }),
    size: z.number().meta({ description: "The greatest gain or loss in whole tokens, by which findings are ordered." }),
    fee: count.optional().meta({ description: "On Soroban, the resource fees of the attack's calls, in stroops." }),
    pays: z
      .enum(["yes", "no", "above_price", "unknown"])
      .meta({ description: "Whether the gain exceeds the fee. Only a gain in XLM can be said to without a price." }),
    break_even: z
      .object({ token: strkey, decimals: count, xlm: z.number() })
      .optional()
      .meta({ description: "The price of one whole token above which it pays." }),
    enlarged: enlargement.optional().meta({ description: "How these figures were reached, if not by its own steps." }),
  })
  .meta({ id: "impact" });

export type FlowReport = z.infer<typeof flow>;
export type Impact = z.infer<typeof impact>;
