// Whether anyone can fill an order, or only an authority that the contract has stored.
import { addressOf, nameOf } from "../../../core/index.js";
import type { Bridge } from "./adapter.js";
import { tookEffect } from "./behaviour.js";
import { type Move, openerOf, slotsOf } from "./model.js";
import { honestPath, lastOf, rehearse } from "./rehearsal.js";
import { fit, isSame } from "./values.js";

export interface Gate {
  readonly kind: "address" | "signature" | "role";
  readonly text: string;
}

function bySignature(move: Move, bridge: Bridge): Gate | undefined {
  if (!slotsOf(move).some(({ role }) => role === "signature")) return undefined;
  const cues = honestPath(move);
  let keys: Uint8Array[] = [];
  // A failed check of the signature leaves the state as the call met it, and shows the key all the same.
  const edits = new Map(
    slotsOf(move)
      .filter(({ role }) => role === "signature")
      .map(({ path }) => [path, () => Buffer.alloc(64)]),
  );
  rehearse(
    bridge,
    cues.with(-1, { ...cues.at(-1), move, order: 1, twist: { name: "no signature", edits } }),
    ({ args, effect }) => {
      if (effect.error) keys = bridge.operands(move.name, args).signatures.map(({ key }) => key);
    },
  );
  const asKey = (who: unknown): unknown => fit(who, { kind: "bytes", length: 32 }, bridge);
  // A key that a party to the order holds is the order's own.
  const isParties = (key: Uint8Array): boolean => Object.values(bridge.parties).some((who) => isSame(asKey(who), key));
  const stored = keys.find((key) => !isParties(key));
  const holder = bridge.admins.find((who) => isSame(asKey(who), stored));
  return (
    stored && {
      kind: "signature",
      text: `it needs a signature by a stored key${holder ? `, that of ${nameOf(holder)}` : ""}`,
    }
  );
}

function byRole(move: Move, bridge: Bridge): Gate | undefined {
  const cues = honestPath(move);
  const isFilled = (byRivalFrom: number): boolean => {
    const deed = lastOf(
      bridge,
      cues.map((cue, at) => ({ ...cue, byRival: at >= byRivalFrom })),
    );
    return deed !== undefined && tookEffect(deed);
  };
  // An order may name its own solver, which is no gate.
  if (isFilled(0) || (openerOf(move.lane) !== move && isFilled(1))) return undefined;
  const refusal = rehearse(
    bridge,
    cues.map((cue) => ({ ...cue, byRival: true })),
  ).at(-1)?.deed.effect.error;
  const solver = nameOf(bridge.parties.solver);
  const rival = nameOf(bridge.parties.rival);
  return {
    kind: "role",
    text: `${solver} can make it only with a role that set-up gave, and ${rival} cannot: ${refusal?.message ?? "the call had no effect"}`,
  };
}

export function gateOf(move: Move, bridge: Bridge): Gate | undefined {
  const parties = Object.values(bridge.parties).map(addressOf);
  const authorities = move.honest.effect.signers.filter((signer) => !parties.includes(signer));
  if (authorities.length > 0)
    return { kind: "address", text: `it needs the auth of a stored address, ${authorities.map(nameOf).join(" and ")}` };
  return bySignature(move, bridge) ?? byRole(move, bridge);
}
