// Every word by which Squall guesses what a name means. A word belongs here only if many contracts use it that way.
//
// A pattern matches whole words of a name in snake case. `*` is any more letters of the same word, `^` is the name's
// start, and `$` is its end.

const CHAIN = "(chain|chainid|(chain_)?domain|network|net|eid|cid|nid|zone|realm)(_(id|name|code|tag|selector))?";
const FROM = "src|source|origin|orig|from|home|input|in|give|sending";
const TO = "dst|dest|destination|target|to|output|out|away|take|receiving";
const ORDER =
  "order|intent|swap|trade|escrow|deposit|transfer|request|req|message|msg|contract|htlc|lock|commit|job|tx|ticket|" +
  "transaction|txn|exchange|payment|deal|packet|fill|offer";

/** Who or what an address is. */
const PARTIES = {
  admin: "(admin|controller|governance|governor|manager|authority|deployer|issuer)s?",
  /** Of a contract, it is its admin. Of an order or a record, it is the user whose it is. */
  owner: "(owner|creator)s?",
  holder: "*owner*|*holder*",
  token: "(token[ab]?|tok|asset|currency|ccy|coin|denom)s?",
  "token by its part": "(underlying|collateral|stablecoin|usdc|xlm|native|base|quote|path)s?",
  contract: "(oracle|pool|factory|router|registry|feed|contract|strategy|vault|pair|verifier|gateway|adapter|hook)s?",
  pool: "(pool|pair|market)s?",
  path: "(path|route|hop)s?",
  caller: "caller|invoker|who|account|by",
  "likely caller": "^(from|caller|sender|spender|user|owner|operator|admin|depositor|account|voter|payer|signer)$",
  "never the caller": "^(to|new_.+|recipient|receiver|beneficiary|id)$",
  "any address": "^(.|addr|address|addresses|id|key)$",
  callee: "receiver|borrower|callback|callee|target|executor|strategy|module",
  counterparty: "^(to|spender)$",
  spender: "^spender$",
  depositor: "sender|user|maker|initiator|^from$|depositor|payer|swapper|funder|trader|buyer|client|offerer|sponsor",
  recipient: `recipients?|receiver|recv|beneficiary|counterparty|payee|claimants?|^to$|(${TO}|claim)_(addr|address|account|wallet)`,
  proposer: "proposer|creator|author|submitter|member",
  seller: "seller|worker|provider",
  solver: "(solver|relayer|resolver|filler|fulfiller|taker|executor|keeper)s?|repayment|lp|mm",
  "solver's role": "^(solver|relayer|resolver|filler|executor|keeper|operator)s?(_role)?$",
  "trusted party": "operator|arbiter|oracle",
  "party that is paid": "treasury|collector|recipient|receiver|beneficiary|wallet|multisig",
  "the contract itself": "settler|portal|(settlement|verifying)_contract",
  "person or contract": "manager|controller|executor|resolver",
  peer: "peers?|emitters?|routers?",
  messenger: "messenger|mailbox|endpoint|gateway|gate|transmitter|prover",
  "wrapped coin": "w(eth|native|matic|bnb)*|wrap(ped)?",
  "signature transfer": "permit_?2",
  /** One whose part is to decide, and not to be paid. */
  decider:
    "admin|manager|governor|governance|controller|authority|signer|approver|arbiter|arbitrator|resolver|judge|" +
    "guardian|moderator|operator|minter|pauser",
  "acting party": "^(caller|invoker|sender|owner|creator|by)$",
  "the caller": "^(caller|invoker|sender)$",
  "the source": "^from$",
  "the destination": "^to$",
  role: "roles?",
  /** What a parameter's name and a contract's may share without being about the same thing. */
  replacement: "^(new|next)$",
  filler: "^(id|addr|address|contract|wasm|hash|mock|soroban|\\d+)$",
} as const;

/** What a number measures. */
const QUANTITIES = {
  amount: "(amount|value|quantity|qty)s?",
  holding: "(share|asset|balance|liquidity|deposit|payment|reward|supply|total|token|unit)s?",
  "order's amount": "val|sum|size|price|payout|reward|bond|stake",
  "side of a trade": "min|max|give|want|pay|get|input|output|in|out",
  "input side": "src|source|origin|input|in|sell|from|offer|give|burn",
  money: "*amount*|*shares",
  decimals: "(decimal|precision)s?",
  rate: "(bp|percent|percentage|pct|rate|factor|ratio|apr|apy|ltv|util)s?",
  fee: "fees?",
  reward: "(reward|emission|dividend|incentive)s?|harvest*",
  "side of a vote": "support|choice|option|vote|ballot|decision",
  tip: "tip|gas|safety|bounty|premium",
  floor: "(min|minimum|least)s?",
  ceiling: "(max|maximum|cap|limit)s?",
  counter: "(id|index|idx|nonce|number|round|epoch|slot|type|kind|status|level|tier|version|count)s?",
  "selects an action": "(type|kind|action|status|state|mode|op|operation|command|side)s?$",
  "share of a whole": "(factor|ratio|ltv|util|utili[sz]ation|threshold)s?",
  selector: "(type|kind|action|op|opcode|operation|command|cmd|instruction|mode|status|side|direction|variant)s?$",
  slippage: "slippage|spread|tolerance",
  "lower end": "min|minimum|low|lower|start|begin",
  "upper end": "max|maximum|high|upper|end",
  "first of a series": "one|first",
  "second of a series": "two|second",
  "third of a series": "three|third",
  weight: "weights?",
  "part of a whole": "(share|percent|percentage|pct|bp|portion|allocation|split|ratio)s?",
  price: "prices?",
  prices: "*prices",
  "price or rate": "*price*|*twap*|*rate*|*quote*",
  shares: "shares?",
  supply: "*supply*|circulat*|outstanding|total_?(shares|issued|tokens|balance)",
  "bound on supply": "max*|min|minimum|mintable|cap*|limit*|initial*",
  "signed change": "adjust*|modify*|delta*|*change*|update*|report*|rebalanc*|pnl|profit*|offset*|position*|*size*",
  setting: "decimals?|bps|version|threshold|treasury|fee_(recipient|to)",
} as const;

const TIMES = {
  duration:
    "(duration|period|delay|interval|window|cooldown|timeout|ttl|resolution|second|sec|day|ledgers|cliff|term)s?",
  "relative time": "duration|seconds|secs|ledgers|blocks|ttl|window|period|delay|lifetime|in|offset",
  "room in time": "buffer|tolerance|window|duration|period|ttl|lifetime",
  wait: "delay|cooldown|grace|finality|confirmations",
  "start of an order": "start*|created|issued|valid_(after|from)|not_before",
  ledger: "(ledger|live_until|block|sequence)s?",
  time: "(deadline|expiry|expiration|expire|timestamp|time|at|start|end|until|maturity|date|ts|unlock)s?",
  clock: "*time*",
  deadline:
    "deadlines?|dl|expir*|exp|timeout|time_?locks?|lock_?time|until|till?|ttl|due|cut_?off|valid_(to|before|thru)|" +
    "not_after|good_(thru|through)|by|cancel*|refund*|reclaim*|last_(ledger|block)",
  "perhaps a deadline": "ends?|before|duration|window|lifetime|maturity|unlocks?|validity",
  "opening time": "exclusiv*|created|issued|deployed|quote|finality|valid_(after|from)|not_before",
  "perhaps a moment": "timestamp|ts|time|at|start|withdraw*",
  "greatest age": "age|stale*|fresh*|heartbeat",
  "view of the past": "past|prior|histor*|checkpoints?|snapshots?|at|as_of",
  "numbered period": "epoch|round|period|snapshot|checkpoint",
  start: "start*|begin*|open*",
  "start of a window": "start|after",
  expiry: "expir*",
  exclusivity: "exclusiv*",
  finality: "finality",
  "may count ledgers": "*ledger*|blocks?|seq*|expir*|*until|deadline*",
  "in ledgers": "ledgers?|blocks?|seq|sequence|height",
  "in seconds": "seconds|secs|timestamp",
  "in milliseconds": "ms|millis*",
  "in minutes": "minutes?|mins",
  "in hours": "hours?|hrs",
  "in days": "days?",
} as const;

/** What bytes, text and flags hold. */
const CONTENTS = {
  hash: "*hash*|digest*|commit*|*root*|*lock*",
  code: "*wasm*|*code*",
  "hash of code": "*wasm*|*code*|*hash*",
  "hash of data": "(call_?data|data|payload|memo)_hash$",
  "signing key":
    "*key*|*pk$|*signer*|attest*|validator*|guardian*|notary|witness*|oracle*|relayer*|operator*|authority|verifier*",
  "public key": "pub_?key|public_key|pk|signer",
  signature: "sig|signature|attestation",
  signatures: "(sig|signature|attestation|seal|proof)s?",
  "signed digest": "^signed_(.+_)?(hash|digest)$",
  "part of a signature": "^(sig(nature)?_)?[vrs]$",
  "lock against re-entry": "^(status|locked|(not_)?entered)$|reentran*",
  "flag of a past use": "used|filled|processed|delivered|consumed|spent|executed|claimed|cancell?ed",
  "id of a message": "message|msg|packet|guid|submission|sequence",
  index: "index|idx|position|(signer|guardian|validator|key)_id",
  "recovery id": "rec(overy)?_?ids?|recovery|parity|^vs?$",
  passkey: "pass_?keys?|webauthn|p256|secp256r1|r1",
  "Merkle root": "*root*|merkle*",
  "Merkle proof": "proofs?|path|siblings|branch",
  "next of its kind": "new|next",
  hashlock: "hash_?lock|(secret|preimage|lock|payment)_(hash|digest)|hashed_secret",
  "bare hash": "^(hash|digest|image|commitment|lock)$",
  secret: "secret|pre_?image|reveal",
  "id on the origin": "^(src|source|origin)_(.+_)?(id|hash)$",
  "bare secret": "^(secret|pre_?image)$",
  salt: "salt",
  nonce: "nonce|salt|nullifier",
  identifier: "id|hash|nonce",
  key: "key",
  "item's id": "id$",
  "order's id": `nonce|salt|guid|uuid|uid|nullifier|serial|(${ORDER})_(id|hash|key|ref|no|num|number)|^(id|seq|sequence|ref|reference|ticket|key|hash|digest)$`,
  "order's status": "status|state|filled|claimed|refunded",
  payload: "payload|data|message|msg|body|order|intent|encoded|blob|bytes|packet|content|terms|xdr",
  symbol: "*symbol*|ticker*",
  "flag that blocks": "*paus*|*froz*|*freeze*|*lock*|disable*|black*|deny*|denied|ban|banned|sanction*",
  "flag for a special path": "pause*|unwrap|native|contract|partial",
  "type that is no data": "event|key|config",
  public: "public",
} as const;

const CHAINS = {
  chain: `${CHAIN}$`,
  "about a chain": "chains?|chainid|domains?|networks?|eids?|cid|nid|zone|home|routes?|peers?",
  "chain of a repayment": `(repayment|refund|reward|payout)_${CHAIN}$`,
  "another chain": `remote|peer|other|counterpart*|foreign|hub|supported|allowed|${TO}`,
  "origin chain": `((${FROM})_${CHAIN}|${CHAIN}_(${FROM}))$`,
  "destination chain": `((${TO})_${CHAIN}|${CHAIN}_(${TO}))$`,
  origin: "^(src|source|origin|orig)(_id)?$",
  destination: "^(dst|dest|destination|target)(_id)?$",
  local: "local|own|this",
} as const;

/** What a function does. */
const ACTIONS = {
  /** Of the whole contract, and not of one of its pools or markets. */
  initializer: "^(init|initiali[sz]e|set_?up|construct(or)?|instantiate)(_contract)?$",
  "initializer of a part": "^(init|initiali[sz]e)_.+|_(init|initiali[sz]e)$",
  "perhaps an initializer": "^(init|set|config)*",
  setter: "^((queue|schedule|cancel)_)?(set|update|change|edit|configure|add|remove|grant|revoke|enable|disable|mint)",
  mints: "^mint*",
  burns: "^burn*",
  sets: "^set*",
  adds: "^add*",
  administration:
    "^(set|add|remove|update|register|(un)?enroll?|unregister|deregister|invalidate|allow|whitelist|enable|disable|grant|revoke|support|" +
    "configure|authori[sz]e|appoint|pause|unpause|upgrade|migrate|renounce|rescue|recover|sweep|emergency|get|quote|" +
    "preview|compute|extend|bump)|admin$|ownership|fees$",
  "gives power":
    "grant*|*role*|*admin*|ownership|minter*|pauser*|manager*|operators?|(white|allow|black|block)list*|*freeze*|^mint$",
  "stops the contract": "^((un)?pause|shut_?down|kill|emergency_(stop|halt|pause|shut_?down)|renounce_.+)$",
  disruptive: "*admin*|*owner*|controller*|manager*|renounce*|*pause*|*freeze*|upgrade*|kill*",
  migrates: "^migrate$",
  accepts: "^accept*",
  "rare for an admin": "^(renounce|pause|upgrade)*",
  "occasional for an admin": "^(set|update|transfer|freeze|propose)*",
  "opens a way":
    "^(set|add|register|enroll?|allow|whitelist|enable|grant|support|configure|authori[sz]e|appoint|unpause)|" +
    "^update_(chain|token|asset|route|peer)s?",
  "closes a way": "admin|owner|ownership|pause|paused|fees?|min|max|limit|block*|deny*|blacklist*|wasm",
  "token's own function": "^(mint|transfer|transfer_from|approve|burn|burn_from)$",
  sends: "*transfer*|send*",
  exit:
    "*withdraw*|redeem*|unstake*|unbond*|unlock*|unwrap*|*claim*|exit*|leave*|remove*|refund*|cancel*|sell*|harvest*|" +
    "collect*|release*|close*|*swap*|cash*|payout*|pay_out|burn$",
  "notice of an exit": "queue|request|cool_?down|notice|undelegate",
  "collects earnings": "*claim*|harvest*|collect*|rewards?",
  forfeit: "emergency|early|force|forfeit*|rage_?quit",
  loan: "borrow*|draw|take_loan",
  repayment: "repay*|pay_?(back|off|debt|loan)",
  claims: "claim*|harvest*|collect*|release*|distribute*|pay_?out*",
  "pays once": "*claim*|refund*|*withdraw*|redeem*|release*",
  "pays anyone": "skim*|*swap*|flash*|faucet*|drip*",
  approves: "*vote*|approve*|confirm*|sign|second|endorse*",
  opposes: "veto*|reject*|against|deny|unvote|retract*",
  trades: "*swap*|exchange*|trade*|convert*|buy*|sell*",
  "claims rewards": "claim*|harvest*|collect*|^(get|withdraw|take|redeem)_(reward|yield|interest|dividend|emission)s?",
  "shares out rewards": "distribute|notify|accrue|(reward|emission|dividend|incentive)s?",
  "gives consent": "^(vote|cast|approve|confirm|co_?sign|sign(?!_up)|endorse|attest|veto|(up|down)vote)",
  "calls off": "^(cancel|revoke|abort|delist)",
  question: "^(is|has|can)_.+|*valid*|*verif*|*allowed|check*",
  deposit: "deposit|open|create|submit|lock|initiate|commit|place|post|send|bridge|dispatch|escrow$|new|fund|deploy",
  opening: "open|init*|deposit|submi*|permit",
  fill: "fill",
  delivery: "fill|fulfill?|deliver",
  completion:
    "fill|filled|fulfill?|fulfilled|execute|deliver|redeem|claim|receive|complete|relay|withdraw|unlock|release|" +
    "settle|finali[sz]e",
  "receiving a message":
    "^(on_.+|handle|[a-z]+_receive|(handle|receive|recv|process|execute|deliver)_(.+_)?(message|msg|packet|payload)s?)$",
  withdrawal: "withdraw*",
  cancellation: "cancel*",
  refund: "refund*",
  "taking back": "cancel*|refund*|reclaim*",
  undoing: "refund|cancel|reclaim|expire|revert|abort|unwind|timeout|take_back",
} as const;

/** The functions that token standards share. */
const TOKEN_FUNCTIONS = {
  "token's balance": "^balance(_of)?$",
  "token's allowance": "^allowance$",
  "token's supply": "^(get_)?(total_?)?supply$",
  "token's transfer": "^transfer$",
  "token's transfer for another": "^transfer_from$",
  "token's approval": "^approve$",
  "token's burn": "^burn$",
  "token's burn for another": "^burn_from$",
  "token's mint": "^mint$",
  "item's owner": "^owner_of$",
  "item's approval": "^get_approved$",
  "token's clawback": "^claw_?back$",
  "approval for all items": "^is_approved_for_all$",
  "approves for all items": "^approve_for_all$",
} as const;

/** What an error's name complains of. */
const ERRORS = {
  "wrong chain": "chain|domain|network",
  "too late": "expir*|deadline|timeout|timelock|late",
  allowance: "*allowance*",
  "blames a chain": "*chain*|domain*|network*|route*|peer*|origin*|destination*|source*|*support*",
  "blames the time": "*expir*|deadline*|*time*|late|early|soon|*due|window*|*lock*|*matur*",
  "blames an amount": "amount*|balance*|insufficient|*low|small*|large*|*fund*|fee*|deposit*",
  "blames arithmetic": "*overflow*|*underflow*|arithmetic*|math|div(ide|ision)?_by_zero",
  "blames the payment": "value|native|eth|ether|payment",
  "blames a signature": "sig*|ecdsa",
  "blames a token": "token*|asset*|trustline*",
  "blames a secret": "secret*|preimage*|*hash*",
  "blames an id": "nonce*|found|unknown|*exist*|missing|id|invalid|mismatch*",
  "blames a missing entry": "storage_missing",
  "blames the caller": "*auth*|*allow*|permi*|role*|solver*|relayer*|resolver*|caller*|sender*|*regist*|signer*",
  "blames the status": "state|status|accept*|open*|pending|ready|*funded",
} as const;

/** What a crate or its folder is for. */
const CRATES = {
  "for tests": "(test|testutil|testdata|mock|stub|fake|fixture)s?|testing|dummy",
} as const;

export const WORDS = {
  ...PARTIES,
  ...QUANTITIES,
  ...TIMES,
  ...CONTENTS,
  ...CHAINS,
  ...ACTIONS,
  ...TOKEN_FUNCTIONS,
  ...ERRORS,
  ...CRATES,
} as const;

export type Topic = keyof typeof WORDS;
