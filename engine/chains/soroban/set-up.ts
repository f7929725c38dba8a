import type { ChainCall } from "./call-types.js";
import type { Scope } from "../../core/chain/chain.js";
import { describeCall } from "../../core/verdict/evidence.js";
import type { Gap } from "../../core/time/gap.js";
import { tookEffect } from "../../core/suite/log.js";
import { integerToJson } from "../../core/values/to-json.js";
import type { Origin, Report, SetupAction } from "../../protocol/report.js";
import type { SorobanChain } from "./chain.js";
import { createdBy } from "./created.js";
import { GENESIS } from "./network.js";
import type { OriginNetwork } from "./origins/code-fit.js";
import { accountKey } from "./sandbox/ledger-key.js";
import { requireSetUpScope } from "../../contract/set-up-only.js";

const XLM = 10_000_000n;
const ACTOR_BALANCE = 10_000n * XLM;
/** Half of what an account can hold. It pays for all that `fund` gives out in XLM. */
const SET_UP_BALANCE = 2n ** 62n;

/** What set-up does to the ledger, done and written down in order, so that an exporter can do it again. */
export class SetUp {
  readonly wasm: Report["wasm"] = [];
  /** Code that came with a snapshot or a fork, and whose coverage is wanted. */
  readonly loadedWasm: Report["wasm"] = [];
  readonly origins: Origin[] = [];
  readonly originNetworks: OriginNetwork[] = [];
  start = GENESIS;
  /** Runs after the suite's body. */
  finishing: (() => void) | undefined;
  private readonly calls: ChainCall[] = [];
  readonly scope: Scope = { access: "set-up", signers: undefined, calls: this.calls };
  private readonly actions: { readonly afterCalls: number; readonly action: SetupAction }[] = [];

  constructor(readonly chain: SorobanChain) {
    this.createAccount(chain.setUpAccount, 0, SET_UP_BALANCE);
    chain.directory.names.set(chain.setUpAccount, "(set-up)");
  }

  get isRunning(): boolean {
    return this.chain.scope === this.scope;
  }

  /** Whether any entry with a TTL can have been made. */
  get hasCalled(): boolean {
    return this.calls.length > 0 || this.wasm.length > 0;
  }

  get hasActed(): boolean {
    return this.hasCalled || this.actions.some(({ action }) => action.kind === "advance");
  }

  /** The contracts that its calls have created, the earliest first. */
  get created(): string[] {
    return this.calls.flatMap(createdBy);
  }

  readonly require = (what: string, advice?: string): void => {
    requireSetUpScope(this.chain, this.scope, what, advice);
  };

  note(action: SetupAction): void {
    this.actions.push({ afterCalls: this.calls.length, action });
  }

  /** Notes that the suite is about a contract that may have come with a snapshot or a fork. */
  adopt(address: string, name: string, code: Buffer): void {
    const hash = code.toString("hex");
    this.chain.directory.loaded.add(address);
    // In a test's state, the code that is under test comes from files.
    if (this.origins.some(({ test }) => test !== undefined)) return;
    if (hash && !this.loadedWasm.some((it) => it.hash === hash)) this.loadedWasm.push({ file: `${name}'s code`, hash });
  }

  unrecorded(code: () => void): void {
    const lengths = [this.calls.length, this.actions.length] as const;
    code();
    [this.calls.length, this.actions.length] = lengths;
  }

  /** One that exists, as in a snapshot or a fork, stays as it is. */
  createAccount(strkey: string, flags = 0, balance = ACTOR_BALANCE): void {
    if (this.chain.fetcher.read(accountKey(strkey)).entry) return;
    this.chain.sandbox.createAccount(strkey, balance, flags);
    this.note({ kind: "account", strkey, balance: integerToJson(balance), flags });
  }

  advance(gap: Gap): void {
    this.chain.advance(gap);
    this.note({ kind: "advance", gap });
  }

  describe(): Pick<Report["setup"], "actions" | "reads"> {
    const made = this.calls.flatMap((call, index) => (tookEffect(call) ? { afterCalls: index + 0.5, call } : []));
    const isChange = ({ call }: (typeof made)[number]): boolean => call.changedState || call.storage.length > 0;
    const changes = made.filter(isChange).map(({ afterCalls, call }) => ({
      afterCalls,
      action: { kind: "call", call: describeCall(call, false) } as const,
    }));
    const actions = [...this.actions, ...changes].sort((left, right) => left.afterCalls - right.afterCalls);
    const reads = made
      .filter((it) => !isChange(it))
      .map(({ afterCalls, call }) => ({
        after_actions: actions.filter((action) => action.afterCalls < afterCalls).length,
        call: describeCall(call, false),
      }));
    return { actions: actions.map((it) => it.action), reads: reads.length > 0 ? reads : undefined };
  }
}
