// What the earlier steps of a case have made legitimate.
import type { Call } from "../../../chains/soroban/index.js";
import type { Move } from "./move.js";
import type { Subject } from "./subject.js";
import { addressesIn, withStrkeys } from "./values.js";
import { says } from "../../../infer/words/says.js";

/** To be given tokens is not to be given a part. */

export interface Past {
  /** The admins, and whoever they have named in a call. Any of those may have been given a role. */
  readonly trusted: ReadonlySet<string>;
  /** For each signer, the others whom it has named in a call, and so may have let act for it. */
  readonly named: ReadonlyMap<string, ReadonlySet<string>>;
  /** Whether someone trusted has done anything but hand out tokens. A fault may then be that of a wild setting. */
  readonly wasHelped: boolean;
  /** Whether a call has named the contract itself, as when tokens or shares are sent straight to it. Those may be anyone's to take. */
  readonly wasDonatedTo: boolean;
  readonly moves: readonly Move[];
}

export const noPast = ({ admins }: Subject): Past => ({
  trusted: new Set(admins),
  named: new Map(),
  wasHelped: false,
  wasDonatedTo: false,
  moves: [],
});

/** An admin who moves their own tokens against their own record, as in a deposit, does only what anyone may. */
export const isAsUser = ({ signers, flows, edits }: Move, subject: Subject): boolean =>
  signers.every(
    (signer) =>
      flows.some(({ holder }) => holder === signer) &&
      edits.some((it) => it.change !== 0n && !subject.isPooled(it) && subject.holdersOf(it).includes(signer)),
  );

/** @param move The same call, if it is one that is judged. */
export function withCall(past: Past, call: Call, move: Move | undefined, subject: Subject): Past {
  const signers = call.auth.map(({ signer }) => signer);
  const addresses = addressesIn(withStrkeys(call.args));
  const isGrant =
    signers.some((it) => past.trusted.has(it)) &&
    !says(call.function, "token's own function") &&
    !(move && isAsUser(move, subject));
  const own = call.contract === subject.address ? signers : [];
  return {
    ...past,
    trusted: isGrant ? new Set([...past.trusted, ...addresses]) : past.trusted,
    named: new Map([
      ...past.named,
      ...own.map((it) => [it, new Set([...(past.named.get(it) ?? []), ...addresses])] as const),
    ]),
    wasHelped: past.wasHelped || isGrant,
    wasDonatedTo: past.wasDonatedTo || (call.function !== "approve" && addresses.includes(subject.address)),
  };
}

/** The holder, whoever they have named, and whoever those have named in turn. */
export function agentsOf(holder: string, { named }: Past): Set<string> {
  const agents = new Set([holder]);
  for (const agent of agents) for (const next of named.get(agent) ?? []) agents.add(next);
  return agents;
}
