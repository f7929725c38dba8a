import * as z from "zod";
import { type Address, isParticipant, isStrkey } from "../../chains/soroban/index.js";

export const address = z.custom<Address>(
  (value) => isParticipant(value) || isStrkey(value),
  "expected an actor, a contract or a strkey",
);
