// Decides which file of Wasm each of a test's contracts is. One that was compiled into the test has no code to go by,
// but it stores what its Wasm would, and has the same functions.
import { messageOf } from "../../../core/errors.js";
import { shortNameOf } from "../address.js";
import { isToken } from "../sep41.js";
import { CONSTRUCTOR, type ContractSpec } from "../spec/contract-spec.js";
import { inspectWasm } from "../wasm-file.js";
import { type KnownCode, signatureOf } from "./known-code.js";
import { type SnapshotJson, UnfitSnapshot } from "./snapshot-json.js";
import { isLabel, storedWordsOf, type TestContract } from "./stored-contracts.js";
import { tagOf } from "./json-values.js";

/** Of a contract's words, or of two Wasm's functions. With less in common they are different contracts. */
const LEAST_SHARE = 0.7;
/** Any contract may store an `Admin`, so fewer words than this single out no code. */
const FEW_WORDS = 3;

/** What is known of where a test is. */
export interface TestOrigin {
  /** The code of the test's own crate. */
  readonly own?: string;
  /** The code of the crates that it can have compiled in. By default, any. */
  readonly linked?: ReadonlySet<string>;
  /** Whether one of those crates is a contract that only tests use, which may store much what the real one does. */
  readonly hasDoubles?: boolean;
}

export interface Matches {
  /** By a contract's address. */
  readonly codes: ReadonlyMap<string, KnownCode>;
  /** By the hash that the snapshot has for it, whether or not a contract runs it. */
  readonly builds: ReadonlyMap<string, KnownCode>;
  /** The spec of each other code that the snapshot has, by its hash. */
  readonly foreign: ReadonlyMap<string, ContractSpec>;
  readonly doubts: readonly string[];
}

interface Candidate {
  readonly code: KnownCode;
  /** How many of the contract's names it has. */
  readonly known: number;
}

const olderVersion = ({ name }: KnownCode, sign: string): UnfitSnapshot =>
  new UnfitSnapshot(`is from another version of ${name}: ${sign}`);

/** All the names that its code must have: those in its storage, and those of the functions that were called. */
function namesOf(contract: TestContract): { readonly stored: string[]; readonly called: string[] } {
  const { variants, symbols, structs } = storedWordsOf(contract);
  return {
    stored: [...new Set([...variants, ...symbols, ...[...structs.values()].flat()])],
    called: [...new Set(contract.calls.map((call) => call.function))],
  };
}

const keysOf = ({ items }: TestContract): Set<string | undefined> => new Set(items.map(({ key }) => tagOf(key)));

/** Two contracts of one code keep their settings under the same keys. */
function storeAlike(one: TestContract, other: TestContract): boolean {
  const theirs = keysOf(other);
  return one.items.length === 0 || [...keysOf(one)].some((key) => theirs.has(key));
}

/** Why the code could not read what the contract stores, or take the calls that it took. */
function signOfChange({ spec, knows }: KnownCode, contract: TestContract): string | undefined {
  const { calls } = contract;
  const words = storedWordsOf(contract);
  const gone = calls.find((call) => !spec.functions.has(call.function) && !call.function.startsWith("__"));
  if (gone) return `it calls ${gone.function}, which is gone`;
  const variant = [...words.variants].find((it) => !knows(it));
  if (variant !== undefined) return `it stores the key ${variant}, which the code does not have`;
  const declared = [...spec.types].flatMap(([name, shape]) =>
    shape.kind === "struct" ? { name, fields: shape.fields.map((it) => it.name) } : [],
  );
  for (const fields of words.structs.values()) {
    const unknown = fields.filter((it) => !knows(it));
    // A map whose keys are all unknown is data.
    if (unknown.length > 0 && unknown.length <= fields.length / 2)
      return `it stores the field ${unknown[0]}, which the code does not have`;
    const wider = declared.filter((it) => fields.every((field) => it.fields.includes(field)));
    const grown = wider.find((it) => it.fields.length === fields.length + 1);
    if (grown && fields.length >= FEW_WORDS && !wider.some((it) => it.fields.length === fields.length))
      return `it stores a ${grown.name} with no ${grown.fields.find((it) => !fields.includes(it))}`;
  }
  return undefined;
}

function sharedFunctions(left: ContractSpec, right: ContractSpec): number {
  const all = new Set([...left.functions.keys(), ...right.functions.keys()]);
  return [...all].filter((it) => left.functions.has(it) && right.functions.has(it)).length / all.size;
}

/** Undefined for a test's own mock. */
function compiledIn(
  contract: TestContract,
  codes: readonly KnownCode[],
  { own, hasDoubles }: TestOrigin,
  doubts: string[],
): KnownCode | undefined {
  const { stored, called } = namesOf(contract);
  const total = stored.length + called.length;
  const isOwn = ({ code }: Candidate): number => Number(code.name === own);
  // Smaller code has fewer names by chance.
  const [best, next] = codes
    .map((code) => ({
      code,
      known: stored.filter(code.knows).length + called.filter((it) => code.spec.functions.has(it)).length,
    }))
    .sort((left, right) => right.known - left.known || isOwn(right) - isOwn(left) || left.code.size - right.code.size);
  if (!best || total === 0 || best.known < total * LEAST_SHARE) return undefined;
  const { code, known } = best;
  const sign = signOfChange(code, contract);
  if (sign !== undefined && hasDoubles && !isOwn(best)) return undefined;
  if (sign !== undefined) throw olderVersion(code, sign);
  const taken = `The contract ${shortNameOf(contract.address)} is taken for ${code.name}`;
  if (next?.known === known && !isOwn(best))
    doubts.push(`${taken}, but what it stores fits ${next.code.name} as well.`);
  else if (known < total) doubts.push(`${taken}, which has only ${known} of the ${total} names that it uses.`);
  else if (total < FEW_WORDS && !isOwn(best)) doubts.push(`${taken}, though it stores too little to be sure.`);
  return code;
}

/**
 * A test mostly has its own crate's contract. If none was matched, it stores nothing or has changed beyond matching.
 * @throws UnfitSnapshot
 */
function ownAmong(unmatched: readonly TestContract[], own: KnownCode): TestContract | undefined {
  const blank = unmatched.find(({ items, calls }) => items.length + calls.length === 0);
  if (blank && !own.spec.functions.has(CONSTRUCTOR)) return blank;
  for (const contract of unmatched) {
    const { stored, called } = namesOf(contract);
    const isKin = stored.some(own.knows) || called.some((it) => own.spec.functions.has(it));
    const sign = isKin ? signOfChange(own, contract) : undefined;
    if (sign !== undefined) throw olderVersion(own, sign);
  }
  // The instance stays in a test whose constructor panicked.
  if (blank) throw new UnfitSnapshot(`has no ${own.name} whose constructor has run`);
  return undefined;
}

export class CodeMatcher {
  /** By hash, since most tests have the same few. */
  private readonly inspected = new Map<string, { spec: ContractSpec; signature: string; size: number }>();

  constructor(private readonly all: readonly KnownCode[]) {}

  /** @throws UnfitSnapshot if a contract is an earlier version of one of the files. */
  match({ entries }: SnapshotJson, contracts: readonly TestContract[], origin: TestOrigin): Matches {
    const codes = new Map<string, KnownCode>();
    const builds = new Map<string, KnownCode>();
    const foreign = new Map<string, ContractSpec>();
    const doubts: string[] = [];
    for (const { hash, code } of entries.flatMap(({ data }) => data.contract_code ?? [])) {
      if (isLabel({ code })) continue;
      const running = contracts.filter((it) => it.hash === hash);
      const build = this.all.find((it) => it.hash === hash) ?? this.otherBuild(hash, code, running);
      if (build) builds.set(hash, build);
      else foreign.set(hash, this.inspect(hash, code).spec);
    }
    // Those that say most of themselves come first, and so rule their code out for those that are unlike them.
    const evidence = new Map(
      contracts.map((it) => [it, it.isCompiledIn ? Object.values(namesOf(it)).flat().length : Infinity]),
    );
    for (const contract of contracts.toSorted(
      (left, right) => (evidence.get(right) ?? 0) - (evidence.get(left) ?? 0) || 0,
    )) {
      const { address, hash, isCompiledIn } = contract;
      const couldBe = (code: KnownCode): boolean => {
        const running = contracts.filter((it) => codes.get(it.address) === code);
        return (
          (origin.linked?.has(code.name) ?? true) &&
          (running.length === 0 || running.some((it) => storeAlike(contract, it)))
        );
      };
      const code = isCompiledIn
        ? compiledIn(contract, this.all.filter(couldBe), origin, doubts)
        : builds.get(hash ?? "");
      if (code) codes.set(address, code);
      else if (hash !== undefined && !isCompiledIn && !foreign.has(hash))
        throw new UnfitSnapshot(`lacks the code ${hash}, which ${shortNameOf(address)} runs`);
    }
    const own = this.all.find(({ name }) => name === origin.own);
    const rest = contracts.filter(({ address, isCompiledIn }) => isCompiledIn && !codes.has(address));
    const blank = own && ![...codes.values()].includes(own) ? ownAmong(rest, own) : undefined;
    if (own && blank) {
      codes.set(blank.address, own);
      doubts.push(
        `The contract ${shortNameOf(blank.address)} stores nothing, and is taken for ${own.name}, whose test it is.`,
      );
    }
    return { codes, builds, foreign, doubts };
  }

  private inspect(hash: string, hex: string): { spec: ContractSpec; signature: string; size: number } {
    const known = this.inspected.get(hash);
    if (known) return known;
    try {
      const { spec, code } = inspectWasm(Buffer.from(hex, "hex"));
      const facts = { spec, signature: signatureOf(spec), size: code.length };
      this.inspected.set(hash, facts);
      return facts;
    } catch (error) {
      throw new UnfitSnapshot(`is damaged: its code ${hash} ${messageOf(error)}`);
    }
  }

  /** The file of which this Wasm is an optimised build, or one from before an edit to a function's body. */
  private otherBuild(hash: string, hex: string, running: readonly TestContract[]): KnownCode | undefined {
    const { spec, signature, size } = this.inspect(hash, hex);
    const changeIn = (code: KnownCode): string | undefined =>
      running.map((it) => signOfChange(code, it)).find((sign) => sign !== undefined);
    const alike = this.all
      .filter((it) => it.signature === signature)
      .sort((left, right) => Math.abs(left.size - size) - Math.abs(right.size - size));
    const same = alike.find((it) => changeIn(it) === undefined);
    // All tokens have the same functions, so another token is no earlier version.
    if (same || isToken(spec)) return same;
    if (alike[0]) throw olderVersion(alike[0], changeIn(alike[0]) ?? "");
    const [nearest] = this.all.toSorted((a, b) => sharedFunctions(b.spec, spec) - sharedFunctions(a.spec, spec));
    if (nearest && sharedFunctions(nearest.spec, spec) >= LEAST_SHARE)
      throw olderVersion(nearest, "its Wasm has other functions or types");
    return undefined;
  }
}
