// The rules by which a name and a type suggest what something is. `squall intents --rules` prints them.
import type { Form } from "../../../core/index.js";
import type { Role, Stage } from "./taxonomy.js";

export interface FieldRule {
  readonly role: Role;
  /** Whole words of a name in snake case. */
  readonly words: string;
  readonly kinds: readonly Form["kind"][];
  /** It classes a field, and is too common to count towards an order. */
  readonly isWeak?: boolean;
  /** It holds only where some function takes a secret. */
  readonly needsSecret?: boolean;
}

const CHAIN = "(chain|chainid|domain|network|net|eid|cid|zone|realm)(_(id|name|code|tag|selector))?";
const FROM = "src|source|origin|orig|from|home|input|in";
const TO = "dst|dest|destination|target|to|output|out|away";
const ORDERS =
  "order|intent|swap|trade|escrow|deposit|transfer|request|req|message|msg|contract|htlc|lock|commit|job|tx|ticket|" +
  "exchange|payment|deal|packet|fill|offer|shipment|parcel";
const NUMBER = ["integer"] as const;
const BYTES = ["bytes"] as const;
const WHO = ["address", "bytes", "text"] as const;
const LABEL = ["integer", "text", "enum", "bytes"] as const;

/** The first that fits wins. */
export const FIELD_RULES: readonly FieldRule[] = [
  { role: "hashlock", words: "hash_?lock|(secret|preimage|lock|payment)_(hash|digest)|hashed_secret", kinds: BYTES },
  { role: "secret", words: "secret|pre_?image|reveal", kinds: ["bytes", "text"] },
  { role: "hashlock", words: "^(hash|digest|image|commitment|lock)$", kinds: BYTES, needsSecret: true },
  { role: "signature", words: "sig|signature|attestation", kinds: BYTES },
  { role: "public key", words: "pub_?key|public_key|pk|signer", kinds: BYTES },
  { role: "origin chain", words: `((${FROM})_${CHAIN}|${CHAIN}_(${FROM}))$`, kinds: LABEL },
  { role: "destination chain", words: `((${TO})_${CHAIN}|${CHAIN}_(${TO}))$`, kinds: LABEL },
  { role: "origin chain", words: "^(src|source|origin|orig)(_id)?$", kinds: ["integer", "text", "enum"] },
  { role: "destination chain", words: "^(dst|dest|destination|target)(_id)?$", kinds: ["integer", "text", "enum"] },
  { role: "chain", words: `${CHAIN}$`, kinds: LABEL },
  {
    role: "other",
    words: "decimals?|bps|version|threshold|treasury|fee_(recipient|to)|ad_id",
    kinds: [...WHO, "integer"],
  },
  { role: "fee", words: "fees?|tip|gas|safety|bounty|premium", kinds: NUMBER },
  {
    role: "amount",
    words: "amounts?|amt|value|val|qty|quantity|sum|size|price|payout|reward|bond|stake",
    kinds: NUMBER,
  },
  {
    role: "moment",
    words: "exclusiv\\w*|created|issued|deployed|quote|finality|valid_(after|from)|not_before",
    kinds: NUMBER,
  },
  {
    role: "deadline",
    words:
      "deadlines?|dl|expir\\w*|exp|timeout|time_?locks?|lock_?time|until|till?|ttl|due|cut_?off|valid_(to|before|thru)|" +
      "not_after|good_(thru|through)|by|cancel\\w*|refund\\w*|reclaim\\w*|last_(ledger|block)",
    kinds: NUMBER,
  },
  { role: "deadline", words: "ends?|before|duration|window|lifetime|maturity|unlocks?", kinds: NUMBER, isWeak: true },
  { role: "moment", words: "timestamp|ts|time|at|start|withdraw\\w*", kinds: NUMBER },
  {
    role: "uniqueness",
    words: `nonce|salt|guid|uuid|uid|nullifier|serial|(${ORDERS})_(id|hash|key|ref|no|num|number)|^(id|seq|sequence|ref|reference|ticket|key|hash|digest)$`,
    kinds: ["integer", "bytes", "text"],
  },
  { role: "token", words: "tokens?|tok|tkn|assets?|currency|coin|denom|ccy", kinds: WHO },
  { role: "depositor", words: "refund\\w*", kinds: WHO },
  {
    role: "recipient",
    words: `recipients?|rcpt|rcv|recv|receiver|beneficiary|counterparty|payee|claimants?|addressee|^to$|(${TO})_(addr|address|account|wallet)`,
    kinds: WHO,
  },
  {
    role: "solver",
    words: "solver|relayer|resolver|filler|fulfiller|taker|executor|keeper|courier|repayment|lp|mm",
    kinds: WHO,
  },
  {
    role: "depositor",
    words:
      "sender|user|maker|initiator|bridger|^from$|depositor|payer|swapper|funder|creator|trader|buyer|client|owner",
    kinds: WHO,
  },
  { role: "recipient", words: "seller|worker|provider|freelancer", kinds: WHO },
  { role: "authority", words: "admin|authority|operator|manager|governor|arbiter|oracle", kinds: ["address"] },
  { role: "caller", words: "caller|invoker|who|account|by", kinds: ["address"] },
  { role: "amount", words: "min|max|give|want|pay|get|input|output|in|out", kinds: NUMBER, isWeak: true },
  {
    role: "payload",
    words: "payload|data|message|msg|body|order|intent|encoded|blob|bytes|packet|content|terms|xdr",
    kinds: BYTES,
  },
];

/** What a function does counts for more than its name. The first that fits wins. */
export const FUNCTION_RULES: readonly { readonly stage: Stage | "setting"; readonly words: string }[] = [
  {
    stage: "setting",
    words:
      "^(set|add|remove|update|register|unregister|deregister|allow|whitelist|enable|disable|grant|revoke|support|" +
      "configure|authori[sz]e|appoint|pause|unpause|upgrade|migrate|renounce|rescue|sweep|emergency|get|quote|" +
      "preview|compute|extend|bump)|admin$|ownership|fees$",
  },
  { stage: "refund", words: "refund|cancel|reclaim|recall|expire|revert|abort|unwind|timeout|take_back" },
  {
    stage: "deposit",
    words: "deposit|open|create|submit|lock|initiate|commit|place|post|send|bridge|dispatch|escrow$|new|fund|deploy",
  },
  {
    stage: "fill",
    words:
      "fill|filled|fulfill?|fulfilled|execute|deliver|redeem|claim|receive|complete|relay|withdraw|unlock|release|settle|finali[sz]e",
  },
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

export const snakeCase = (name: string): string => name.replace(/(?<=[a-z\d])[A-Z]/g, "_$&").toLowerCase();

const patterns = new Map<string, RegExp>();

/** The words of the name that the pattern matches. */
export function wordsIn(name: string, words: string): string | undefined {
  const pattern = patterns.get(words) ?? new RegExp(`(?<![a-z])(?:${words})(?![a-z])`);
  patterns.set(words, pattern);
  return pattern.exec(snakeCase(name))?.[0];
}

export const says = (name: string, words: string): boolean => wordsIn(name, words) !== undefined;

/** The word that comes first decides, as in `complete_escrow` and `claim_deposit`, unless it is a refund's. */
export function stageByName(name: string): Stage | "setting" | undefined {
  const matches = FUNCTION_RULES.flatMap(({ stage, words }) => {
    const found = wordsIn(name, words);
    const place = stage === "deposit" || stage === "fill" ? snakeCase(name).indexOf(found ?? "") : -1;
    return found === undefined ? [] : [{ stage, place }];
  });
  return matches.sort((left, right) => left.place - right.place)[0]?.stage;
}
