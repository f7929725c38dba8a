// Where in a contract's source a call failed.
import * as z from "zod";
import { count, location } from "./scalars.js";

export const trap = z
  .object({
    location: location.meta({ description: "The innermost line of the contract's own source." }),
    message: z.string().optional().meta({ description: "What it panicked with." }),
    callers: z.array(location).optional().meta({ description: "The lines that led there, innermost first." }),
  })
  .meta({ id: "trap", description: "Where a contract stopped: at a panic, an error or a missing signature." });

export const trapCount = z.object({
  site: z.string().meta({ description: "Stands for one place in the contract's code, and changes with that code." }),
  count,
  places: z.array(trap).optional().meta({
    description: "Where it is in the source. There are several if the compiler made one check of several.",
  }),
});

export const contractFunction = z.object({ contract: z.string(), name: z.string(), location });

export type Trap = z.infer<typeof trap>;
export type TrapCount = z.infer<typeof trapCount>;
export type ContractFunction = z.infer<typeof contractFunction>;
