// Sends a call as a wallet would: it simulates the call, signs what that asks for, and sends the entries with it.
import { addressOf } from "../../../core/chain/participant.js";
import type { Address } from "../client.js";
import type { Directory } from "../directory.js";
import type { Credentials, Network } from "../network.js";
import type { HostFunction, Terms } from "../sandbox/request.js";
import { type Draft, type FrameHead, readDraft, readUnmetAuth, TO_SIGN, UNMET_AUTH } from "../sandbox/response.js";
import type { SandboxExchange, Tape } from "../sandbox/tape.js";
import { XdrReader } from "../sandbox/xdr.js";
import { argumentsOf } from "../spec/events.js";
import { type AuthEntry, entryToXdr, payloadOf } from "./entry.js";
import { type XdrInvocation, graft, type Invocation, invocationOf } from "./invocation.js";
import { Keyring } from "./keyring.js";

/** Accounts that delegate to each other would otherwise ask for signatures for ever. */
const DEEPEST_DELEGATION = 8;

/** What an entry says besides who signs for what. */
export interface EntryTerms {
  readonly credentials: Credentials;
  readonly expiration: number;
  /** Given the call's position in its ledger. An entry's index among the call's entries is added to it. */
  readonly nonceAt: (position: number) => bigint;
}

export interface Order {
  readonly terms: Terms;
  readonly hostFunction: HostFunction;
  /** Of two with the same address, the later signs. */
  readonly signers: readonly Address[];
  readonly entryTerms: EntryTerms;
}

interface SigningContext {
  readonly directory: Directory;
  readonly network: Network;
  /** Runs a signer, whose own calls are reads. */
  readonly reading: <T>(code: () => T) => T;
}

export class EntrySigner {
  readonly keyring = new Keyring();

  constructor(
    private readonly tape: Tape,
    private readonly around: SigningContext,
  ) {}

  send(order: Order): SandboxExchange {
    const drafted = this.exchange(order, "draft");
    const draft = responseOf(drafted, TO_SIGN, readDraft);
    if (!draft) return drafted;
    if (!draft.asked) return this.sendFailing(order, draft);
    return this.exchange(order, { entries: this.sign(order, draft).map(entryToXdr), provisional: false });
  }

  /** The entries that the call needs. It is not sent. */
  entriesFor(order: Order): AuthEntry[] {
    const draft = responseOf(this.exchange(order, "draft"), TO_SIGN, readDraft);
    return draft ? this.sign(order, draft) : [];
  }

  private exchange({ terms, hostFunction }: Order, auth: Terms["auth"]): SandboxExchange {
    return this.tape.exchange({ ...terms, auth }, hostFunction);
  }

  /**
   * A simulation that fails forgets who had to sign, and a policy might have refused before that failure. So the call
   * is sent again and again, each time with the entry that it last lacked.
   */
  private sendFailing(order: Order, { position }: Draft): SandboxExchange {
    const trees = new Map<string, XdrInvocation[]>();
    for (;;) {
      const asked = [...trees].flatMap(([address, roots]) => roots.map((root) => ({ address, ...invocationOf(root) })));
      const entries = this.sign(order, { position, asked }).map(entryToXdr);
      const sent = this.exchange(order, { entries, provisional: true });
      const unmet = responseOf(sent, UNMET_AUTH, readUnmetAuth);
      if (!unmet) return sent;
      const roots = trees.get(unmet.address) ?? [];
      trees.set(unmet.address, roots);
      const path = unmet.path.map((frame) => this.nodeOf(frame));
      // `require_auth_for_args` does not say what it wanted. The simulation's failure stands, as it would in a wallet.
      if (!graft(roots, path)) return this.exchange(order, "recorded");
    }
  }

  private nodeOf(frame: FrameHead): XdrInvocation {
    const entry = this.around.directory.codeAt(frame.contract)?.spec.functions.get(frame.function);
    return { ...frame, args: argumentsOf(frame.args, entry), calls: [] };
  }

  private sign({ signers, entryTerms }: Order, { position, asked = [] }: Draft): AuthEntry[] {
    const { credentials, expiration, nonceAt } = entryTerms;
    const entries: AuthEntry[] = [];
    let count = 0;
    const add = (signer: Address, { xdr, tree }: Invocation, depth: number): void => {
      const address = addressOf(signer);
      const index = count++;
      const nonce = BigInt.asIntN(64, nonceAt(position) + BigInt(index));
      const unsigned = { credentials, address, nonce, expiration, invocation: Buffer.from(xdr) };
      const delegate = (other: Address, args: readonly Uint8Array[]): void => {
        if (depth === DEEPEST_DELEGATION) return;
        add(other, invocationOf({ contract: address, function: "__check_auth", args, calls: [] }), depth + 1);
      };
      const signature = this.keyring.signerOf(signer)({
        payload: payloadOf(this.around.network, unsigned),
        invocation: tree,
        delegate,
      });
      entries[index] = { ...unsigned, signature };
    };
    this.around.reading(() => {
      for (const it of asked) add(signers.findLast((signer) => addressOf(signer) === it.address) ?? it.address, it, 0);
    });
    return entries;
  }
}

function responseOf<T>(exchange: SandboxExchange, status: number, read: (input: XdrReader) => T): T | undefined {
  const input = new XdrReader(exchange.buffer, exchange.responseStart);
  return input.u32() === status ? read(input) : undefined;
}
