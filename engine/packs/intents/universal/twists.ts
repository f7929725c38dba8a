// The ways in which a call is tampered with.
import type { Form } from "../../../core/index.js";
import type { Bridge } from "./adapter.js";
import { tookEffect } from "./behaviour.js";
import { CLOCKS, write } from "./clocks.js";
import type { Slot } from "./layout.js";
import { isOpener, type Move, type Scene, slotsOf, type Twist } from "./model.js";
import { honestCue, lastOf, leadUpTo } from "./rehearsal.js";
import { secretOf } from "./sources.js";
import { EXPOSED_CLASSES, GUARDED_CLASSES, isAmong, isChain, type Role } from "./taxonomy.js";
import { fit, isSame, isWhole, numbered } from "./values.js";

type Edit = (slot: Slot, honest: ReadonlyMap<string, unknown>, scene: Scene) => unknown;

export const OTHER_DESTINATION = "another destination";
const ELSEWHERE = 424_242;

/** A value of the form that is none of these. */
function another(form: Form, taken: readonly unknown[], bridge: Bridge): unknown {
  const people = [bridge.parties.rival, ...bridge.tokens, bridge.self];
  const values = [0, 1, 2].map((at) => numbered(ELSEWHERE + at, form, at === 0 ? "elsewhere" : undefined));
  return [...values, ...people].find(
    (it) => fit(it, form, bridge) !== undefined && !taken.some((other) => isSame(it, other)),
  );
}

/** The side that must be this chain. */
export const guardedSide = ({ stage }: Move): Role => (stage === "deposit" ? "origin chain" : "destination chain");

/** The fields that are both in a payload and outside it, each with its copies. */
function copiesOf(slots: readonly Slot[]): [string, Slot[]][] {
  const inner = slots.filter(({ isEncoded }) => isEncoded);
  const outer = slots.filter(({ isEncoded }) => !isEncoded);
  const isOnly = (slot: Slot, among: readonly Slot[]): boolean =>
    among.filter(({ role }) => role === slot.role).length === 1;
  return outer.flatMap((slot): [string, Slot[]][] => {
    const isClassed = isAmong([...GUARDED_CLASSES, ...EXPOSED_CLASSES], slot.role) && isOnly(slot, outer);
    const twin = inner.find(
      (it) => it.role === slot.role && (it.name === slot.name || (isClassed && isOnly(it, inner))),
    );
    return twin ? [[slot.role === "other" ? slot.name : slot.role, [slot, twin]]] : [];
  });
}

/** With what the contract makes of it. Only a call that is otherwise the honest one can show that. */
function rehearsed(move: Move, twist: Twist, bridge: Bridge): Twist {
  const deed = twist.copy && lastOf(bridge, [...leadUpTo(move), { ...honestCue(move), twist }]);
  if (!twist.copy || !deed) return twist;
  const keepsKeys = deed.effect.written.every((id) => move.honest.effect.written.includes(id));
  return {
    ...twist,
    copy: { ...twist.copy, isChecked: !tookEffect(deed), isHint: keepsKeys && !twist.copy.slot.isEncoded },
  };
}

export function twistsOf(move: Move, bridge: Bridge): Twist[] {
  if (move.stage === "step" || move.lane.isLocal) return [];
  const slots = slotsOf(move);
  const clock = CLOCKS[move.lane.clock.chosen];
  const of = (...roles: readonly Role[]): Slot[] => slots.filter(({ role }) => roles.includes(role));
  const twist = (
    name: string,
    changed: readonly Slot[],
    edit: Edit,
    more: Pick<Twist, "breaks" | "copy"> = {},
  ): Twist[] => {
    const scene = { order: 1, now: move.honest.now } as Scene;
    const changes = (slot: Slot): boolean => {
      const value = fit(edit(slot, move.honest.values, scene), slot.form, bridge);
      return value !== undefined && !isSame(value, move.honest.values.get(slot.path));
    };
    const edits = new Map(
      changed.map((slot) => [slot.path, (honest: ReadonlyMap<string, unknown>, it: Scene) => edit(slot, honest, it)]),
    );
    return changed.length > 0 && changed.every(changes) ? [rehearsed(move, { name, edits, ...more }, bridge)] : [];
  };
  const chains = slots.filter(({ role }) => isChain(role));
  const thirdChain: Edit = ({ form }, honest) =>
    another(
      form,
      chains.map(({ path }) => honest.get(path)),
      bridge,
    );
  const otherSide: Edit = ({ role }, honest) =>
    honest.get(of("origin chain", "destination chain").find((it) => it.role !== role)?.path ?? "");
  const altered: Edit = (slot, honest, scene) => {
    const value = honest.get(slot.path);
    if (slot.role === "deadline" && !clock.isRelative) return write(clock, -1, scene.now);
    if (isChain(slot.role)) return thirdChain(slot, honest, scene);
    return isWhole(value) ? BigInt(value) + 1n : another(slot.form, [value], bridge);
  };
  const side = isAmong(["deposit", "fill"], move.stage) ? guardedSide(move) : undefined;
  const guarded = side ? of(side) : [];
  const word = side === "origin chain" ? "origin" : "destination";
  const breaksOf = ({ role }: Slot): Twist["breaks"] =>
    role === side ? "chain" : role === "deadline" && isOpener(move) && !clock.isRelative ? "deadline" : undefined;
  return [
    ...twist(`another ${word}`, guarded, thirdChain, { breaks: "chain" }),
    // A list of known chains would refuse one that is made up.
    ...twist(`the far chain as ${word}`, guarded, otherSide, { breaks: "chain" }),
    // A hashed timelock is locked on both of its chains.
    ...twist(
      "swapped chains",
      of("hashlock").length > 0 || guarded.length === 0 ? [] : of("origin chain", "destination chain"),
      otherSide,
      { breaks: "chain" },
    ),
    ...copiesOf(slots).flatMap(([field, copies]) =>
      copies.flatMap((slot) =>
        twist(`${slot.path} alone`, [slot], altered, { breaks: breaksOf(slot), copy: { field, slot } }),
      ),
    ),
    ...twist("another secret", of("secret"), ({ form }, _, { order }) => secretOf(order, form, "decoy"), {
      breaks: "preimage",
    }),
    ...twist(OTHER_DESTINATION, move.stage === "deposit" ? of("destination chain") : [], thirdChain),
    ...twist("another origin", move.stage === "fill" ? of("origin chain") : [], thirdChain),
    ...twist("no amount", of("amount"), () => 0n),
    ...twist(
      "a negative amount",
      of("amount").filter(({ form }) => form.kind === "integer" && form.min < 0n),
      () => -1n,
    ),
    ...twist("an unknown order", isOpener(move) ? [] : of("uniqueness"), ({ form, path }, honest) =>
      another(form, [honest.get(path)], bridge),
    ),
  ];
}
