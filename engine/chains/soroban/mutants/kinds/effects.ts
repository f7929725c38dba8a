// Mutants that skip something that a contract asks of the host.
import type { MutantKind } from "../../../../protocol/mutation.js";
import { symbolInVal } from "../../sandbox/val.js";
import type { Code } from "../code/conditions.js";
import { type HostRole, STATEFUL, VOID } from "../code/host-functions.js";
import { isTag } from "../code/numbers.js";
import type { Program, Site, WasmFunction } from "../code/program.js";
import { closureOf, type Value } from "../code/value-graph.js";
import { constant, DROP, ELSE, END, get, ifThen } from "../instructions.js";
import { dataAt } from "../listing.js";
import type { Mutation } from "../mutation.js";
import { type CallChain, chainsTo, whileInside } from "./call-chains.js";

const SKIPPED: Partial<Record<HostRole, readonly [MutantKind, string]>> = {
  auth: ["auth", "an auth check is dropped"],
  write: ["write", "a storage write is skipped"],
  removal: ["write", "the removal of an entry is skipped"],
  ttl: ["ttl", "a TTL extension is skipped"],
  event: ["event", "an event is skipped"],
  call: ["call", "a call of another contract is skipped"],
};
/** SEP-41's functions that move tokens, and the asset contract's. */
const TRANSFERS = ["transfer", "transfer_from", "mint", "burn", "burn_from", "clawback"];
const LONGEST_SYMBOL = 32;

/** A call that gives a value cannot be skipped, as nothing could stand for that value. */
function givesNothing(call: Value): boolean {
  const tags = closureOf(call, ({ users }) => users.filter((it) => it.name === "I32WrapI64" || isTag(it))).filter(
    isTag,
  );
  const tests = tags.flatMap(({ users }) => users);
  return call.users.length === 1 && tests.length > 0 && tests.every(({ operands }) => operands[1]?.constant === VOID);
}

/** A long symbol is made from the address and the length of its text. */
function symbolMadeBy({ operands }: Value, program: Program): string | undefined {
  const [address, length] = operands.slice(-2).map((it) => (it.name === "I32Const" ? Number(it.constant) : undefined));
  if (address === undefined || length === undefined || length > LONGEST_SYMBOL) return undefined;
  const text = dataAt(program.listing, address, length)?.toString("latin1");
  return text !== undefined && /^\w+$/.test(text) ? text : undefined;
}

/** The function of the other contract's that a chain calls. */
function nameCalledBy({ site, inner }: CallChain, program: Program): string | undefined {
  let place = 1;
  for (const { value } of [site, ...inner].reverse()) {
    const name = value.operands[place] as Value;
    if (name.name !== "Parameter")
      return name.constant === undefined ? symbolMadeBy(name, program) : symbolInVal(name.constant);
    place = name.at;
  }
  return undefined;
}

function skipping(chain: CallChain, role: HostRole, program: Program): Mutation {
  const [usualKind, usualWords] = SKIPPED[role] as [MutantKind, string];
  const name = role === "call" ? nameCalledBy(chain, program) : undefined;
  return {
    kind: name !== undefined && TRANSFERS.includes(name) ? "transfer" : usualKind,
    variant: role,
    site: chain.site,
    inner: chain.inner,
    describe: () => (name === undefined ? usualWords : `a call of \`${name}\` is skipped`),
    apply(patch) {
      const leaf = chain.leaves[0] as Site;
      const operands = patch.operands(
        leaf,
        leaf.value.operands.map(() => "i64"),
      );
      const asItWas = [...operands.map(get), patch.original(leaf)];
      patch.replace(
        leaf,
        operands.map(() => DROP),
        whileInside(chain, patch),
        ifThen("i64"),
        constant("i64", VOID),
        ELSE,
        ...asItWas,
        END,
      );
    },
  };
}

export function effectMutations({ program }: Code): Mutation[] {
  return (Object.keys(SKIPPED) as HostRole[]).flatMap((role) => {
    const leaves = program.functions
      .filter(({ index }) => program.importBehind(index) === undefined)
      .flatMap((within) => within.calls.map((value) => ({ within, value })))
      .filter(({ value }) => program.roleOf(value) === role && (role !== "call" || givesNothing(value)));
    // Each read of an entry may extend it, and one mutant for each would say the same many times.
    const isThin = ({ index }: WasmFunction): boolean =>
      !program.reaches(index, ...STATEFUL.filter((it) => it !== role));
    const isHelper = (own: WasmFunction, chains: readonly CallChain[]): boolean =>
      chains.length === 1 && (role !== "ttl" || isThin(own));
    return chainsTo(leaves, program, isHelper).map((chain) => skipping(chain, role, program));
  });
}
