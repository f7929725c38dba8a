// The rules by which a name and a type suggest what something is. `squall intents --rules` prints them.
import type { Form } from "../../../contract/index.js";
import { says, type Topic, wordsAbout } from "../../../infer/words/says.js";
import { wordsOf } from "../../../infer/words/split.js";
import { bareName } from "./function-names.js";
import type { FieldRole, OrderStage } from "../taxonomy.js";

export interface FieldRule {
  readonly role: FieldRole;
  /** A name must have words of one of these. */
  readonly topics: readonly Topic[];
  readonly kinds: readonly Form["kind"][];
  /** It classes a field, and is too common to count towards an order. */
  readonly isWeak?: boolean;
  /** It holds only where some function takes a secret. */
  readonly needsSecret?: boolean;
}

const NUMBER = ["integer"] as const;
const BYTES = ["bytes"] as const;
const WHO = ["address", "bytes", "text"] as const;
const LABEL = ["integer", "text", "enum", "bytes"] as const;

/** The first that fits wins. */
export const FIELD_RULES: readonly FieldRule[] = [
  { role: "hashlock", topics: ["hashlock"], kinds: BYTES },
  { role: "secret", topics: ["secret"], kinds: ["bytes", "text"] },
  { role: "secret", topics: ["bare secret"], kinds: NUMBER },
  { role: "hashlock", topics: ["bare hash"], kinds: BYTES, needsSecret: true },
  { role: "signature", topics: ["signature", "signed digest"], kinds: BYTES },
  { role: "signature", topics: ["part of a signature"], kinds: ["bytes", "integer"] },
  { role: "public key", topics: ["public key"], kinds: BYTES },
  { role: "other", topics: ["chain of a repayment"], kinds: LABEL },
  { role: "origin chain", topics: ["origin chain"], kinds: LABEL },
  { role: "destination chain", topics: ["destination chain"], kinds: LABEL },
  { role: "origin chain", topics: ["origin"], kinds: ["integer", "text", "enum"] },
  { role: "destination chain", topics: ["destination"], kinds: ["integer", "text", "enum"] },
  { role: "chain", topics: ["chain"], kinds: LABEL },
  { role: "other", topics: ["setting"], kinds: [...WHO, "integer"] },
  { role: "fee", topics: ["fee", "tip"], kinds: NUMBER },
  { role: "amount", topics: ["amount", "order's amount"], kinds: NUMBER },
  { role: "moment", topics: ["opening time"], kinds: NUMBER },
  { role: "deadline", topics: ["deadline"], kinds: NUMBER },
  { role: "deadline", topics: ["perhaps a deadline"], kinds: NUMBER, isWeak: true },
  { role: "moment", topics: ["perhaps a moment"], kinds: NUMBER },
  { role: "uniqueness", topics: ["order's id"], kinds: ["integer", "bytes", "text"] },
  { role: "token", topics: ["token"], kinds: WHO },
  { role: "depositor", topics: ["refund"], kinds: WHO },
  { role: "recipient", topics: ["recipient"], kinds: WHO },
  { role: "solver", topics: ["solver"], kinds: WHO },
  { role: "depositor", topics: ["depositor", "owner"], kinds: WHO },
  { role: "recipient", topics: ["seller"], kinds: WHO },
  { role: "authority", topics: ["admin", "trusted party"], kinds: ["address", "bytes"] },
  { role: "caller", topics: ["caller"], kinds: ["address"] },
  { role: "amount", topics: ["side of a trade"], kinds: NUMBER, isWeak: true },
  { role: "payload", topics: ["payload"], kinds: BYTES },
];

/** What a function does counts for more than its name. The first that fits wins. */
export const FUNCTION_RULES: readonly { readonly stage: OrderStage | "setting"; readonly topic: Topic }[] = [
  { stage: "setting", topic: "administration" },
  { stage: "message handler", topic: "receiving a message" },
  { stage: "refund", topic: "undoing" },
  { stage: "deposit", topic: "deposit" },
  { stage: "fill", topic: "completion" },
];

/** What counts towards an order, and how much it needs. */
export const WEIGHTS = {
  "a chain": 4,
  "a hashlock": 4,
  "a deadline and a way to refund": 3,
  deadline: 1,
  uniqueness: 1,
  recipient: 1,
  token: 1,
  amount: 1,
} as const;
export const ORDER_SCORE = 6;

/** Whether its name is that of taking out what a contract holds, which means nothing unless tokens move. */
export const collects = (name: string): boolean => says(bareName(name), "withdrawal", "reward");

/** The word that comes first decides, as in `complete_escrow` and `claim_deposit`, unless it is a refund's. */
export function stageByName(fullName: string): OrderStage | "setting" | undefined {
  const name = bareName(fullName);
  const matches = FUNCTION_RULES.flatMap(({ stage, topic }) => {
    const found = wordsAbout(name, topic);
    const place =
      stage === "deposit" || stage === "fill"
        ? wordsOf(name)
            .join("_")
            .indexOf(found ?? "")
        : -1;
    return found === undefined ? [] : [{ stage, place }];
  });
  return matches.sort((left, right) => left.place - right.place)[0]?.stage;
}
