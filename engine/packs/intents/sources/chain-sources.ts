// The values by which a contract may know this chain, and another.
import type { Form } from "../../../contract/index.js";
import { isWhole, type NamedValue, storedValues } from "../../../infer/state/index.js";
import { fit, isSame } from "../../../infer/values/index.js";
import { says } from "../../../infer/words/says.js";
import { wordsOf } from "../../../infer/words/split.js";
import type { ArgumentField } from "../interface/layout.js";
import { MADE_UP_CHAINS, MOST_GUESSES, numbered } from "./made-up.js";
import { viewAnswersOf } from "./view-answers.js";
import { type BridgeFacts, type CallPurpose, type ChainSide, fixed, type ValueSource } from "./value-source.js";

/** Those of the networks that a deployed bridge is likeliest to have a route to. */
const FOREIGN_IDS = [1, 10, 42_161, 137, 56];
const FOREIGN_NAMES = ["ethereum", "base", "eth", "arbitrum", "polygon", "optimism", "solana", "evm"];
/** A longer literal is a message that mentions a chain, and not its name. */
const LONGEST_CHAIN_NAME = 19;
const GREATEST_CHAIN_ID = 2n ** 20n;
const ENTRIES_READ = 64;

/** A contract stores its own chain as one value, and the chains that it has routes to in a list or in keys. */
const sideOfStored = ({ path }: NamedValue): ChainSide => (/\.\d+$| key/.test(path) ? "foreign" : "own");

export function chainsOn(side: ChainSide, form: Form, { bridge, chains }: BridgeFacts): unknown[] {
  const { port, contract, shape } = bridge;
  const { texts, integers } = shape.constants;
  const asWord = (value: unknown): unknown =>
    form.kind === "bytes" && isWhole(value) && value < 2 ** 32 ? numbered(Number(value), form) : value;
  const fitted = (values: readonly unknown[]): unknown[] =>
    values.map((value) => fit(asWord(value), form, port.addresses)).filter((value) => value !== undefined);
  const { chainId } = port;
  const inCode = chainId === undefined ? [] : viewAnswersOf(port, contract);
  const stored = [...inCode, ...storedValues(port.entriesOf(contract, ENTRIES_READ), port.addresses.isAddress)];
  const byNetwork = (wanted: ChainSide): unknown[] => (wanted === "own" && chainId !== undefined ? [chainId] : []);
  const knownOn = (wanted: ChainSide): unknown[] => {
    const named = stored.filter((it) => says(it.path, "about a chain") && sideOfStored(it) === wanted);
    const values = named.map(({ value }) => value).filter((value) => chainId === undefined || !isSame(value, 0));
    return fitted([...chains[wanted], ...byNetwork(wanted), ...values]);
  };

  const names = side === "own" ? port.chainNames : FOREIGN_NAMES.filter((it) => !port.chainNames.includes(it));
  const literals = [...texts, ...(form.kind === "enum" ? form.cases : [])];
  const spelled = names.flatMap((name) =>
    literals.filter((text) => text.length <= LONGEST_CHAIN_NAME && wordsOf(text).includes(name)),
  );
  const usual = side === "foreign" && chainId !== undefined ? fitted(FOREIGN_IDS) : [];
  const likely = [...knownOn(side), ...spelled, numbered(MADE_UP_CHAINS[side], form, names[0]), ...usual];
  const ids = integers.filter((it) => it > 2n && it < GREATEST_CHAIN_ID);
  const guesses = fitted([...stored.map(({ value }) => value), 1, 2, ...ids]).slice(0, MOST_GUESSES);
  if (side === "own") return [...likely, ...guesses];
  const own = knownOn("own");
  return [...likely.filter((value) => !own.some((it) => isSame(it, value))), ...own, ...guesses];
}

function sideOfField({ role, name }: ArgumentField, { origin, destination }: CallPurpose): ChainSide {
  if (role === "origin chain") return origin;
  return role === "chain" && says(name, "local") ? "own" : destination;
}

/** Those of the side that the call's purpose suggests, and then those of the other. */
export function chainSources(field: ArgumentField, purpose: CallPurpose, facts: BridgeFacts): ValueSource[] {
  const side = sideOfField(field, purpose);
  const otherSide = side === "own" ? "foreign" : "own";
  return [...chainsOn(side, field.form, facts), ...chainsOn(otherSide, field.form, facts)].map(fixed);
}
