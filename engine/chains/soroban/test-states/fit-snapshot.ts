// From the snapshot that a test left to a state that Squall can run.
import { sha256 } from "../network.js";
import type { CodeMatcher, TestOrigin } from "./match-code.js";
import { entriesAsAsset } from "./mock-tokens.js";
import { type NamedContracts, nameContracts } from "./name-contracts.js";
import { onNetworkTerms } from "./network-terms.js";
import { peopleIn } from "./people.js";
import { blamingTheFile, type JsonCall, type JsonEntry, type SnapshotJson, UnfitSnapshot } from "./snapshot-json.js";
import { STATE_FORMAT, type StateFile, withCast } from "./state-file.js";
import { contractsIn, instanceIn, isLabel, isNonce, NO_CODE, type TestContract } from "./stored-contracts.js";
import { UNKNOWN_TTL } from "../unknown-ttl.js";

/** Of each function, the latest. */
const MOST_CALLS = 6;

export interface RustTest extends TestOrigin {
  readonly name: string;
}

/** For a contract that was compiled in, and has no hash of its own. */
const placeholderFor = (code: string): string => sha256(`the code of ${code}`).toString("hex");

function latestCalls(calls: readonly JsonCall[], { contracts }: NamedContracts): JsonCall[] {
  const text = (call: JsonCall): string =>
    JSON.stringify([call.contract, call.function, call.args], (_, it: unknown) =>
      typeof it === "bigint" ? `${it}` : it,
    );
  const distinct = [...new Map(calls.map((call) => [text(call), call])).values()];
  const isLatest = (call: JsonCall, at: number): boolean =>
    distinct.slice(at).filter((it) => it.contract === call.contract && it.function === call.function).length <=
    MOST_CALLS;
  return distinct.filter(
    (call, at) => contracts.some(({ address }) => address === call.contract) && isLatest(call, at),
  );
}

function withInstance(entry: JsonEntry, wasm: string, keepsStorage: boolean): JsonEntry {
  const data = entry.data.contract_data;
  const storage = keepsStorage && data ? (instanceIn(data)?.storage ?? null) : null;
  const val = { contract_instance: { executable: { wasm }, storage } };
  return { ...entry, data: { contract_data: data && { ...data, val } } };
}

function replacementNotes({ mocks }: NamedContracts, assets: readonly { name: string }[]): string[] {
  const replaced = [
    ...mocks.map(
      ({ name, feed }) => `${name} by ${feed ? "Squall's price feed, at the same prices" : "one of Squall's"}`,
    ),
    ...assets.map(({ name }) => `${name} by an asset of 7 decimals with the same balances`),
  ];
  return replaced.length > 0 ? [`The test's own mocks are replaced: ${replaced.join("; ")}.`] : [];
}

const isTests = ({ head, rest }: SnapshotJson): boolean => "generators" in rest || /^0+$/.test(head.network_id);

function fit(given: SnapshotJson, matcher: CodeMatcher, test: RustTest): StateFile {
  // Such a file lacks what is archived, and a run from it must watch for that.
  if (given.entries.some(({ liveUntil }) => liveUntil === UNKNOWN_TTL) || !isTests(given))
    throw new UnfitSnapshot(
      "is of a network, and not a test's own. Name a contract in it with --contract, or load it with no `wasm`",
    );
  const snapshot = onNetworkTerms(given);
  const all = contractsIn(snapshot);
  const matches = matcher.match(snapshot, all, test);
  if (matches.codes.size === 0) throw new UnfitSnapshot("has no contract that runs the code under test");
  const named = nameContracts(snapshot, all, matches);
  const at = (address: string): TestContract | undefined => all.find((it) => it.address === address);
  const assets = named.tokens.filter(({ address, code }) => code === undefined && at(address)?.isCompiledIn);
  const code = new Map([...matches.builds].map(([hash, { name }]) => [hash, name]));
  const isMock = (address: string): boolean => named.mocks.some((it) => it.address === address);

  function fitted(entry: JsonEntry): JsonEntry | JsonEntry[] {
    const { contract_code: stored, contract_data: data } = entry.data;
    if (stored) return code.has(stored.hash) || isLabel(stored) ? [] : entry;
    if (!data) return entry;
    const contract = at(data.contract);
    const isInstance = instanceIn(data) !== undefined;
    if (isNonce(data) || (isInstance && !contract)) return [];
    if (isMock(data.contract)) return isInstance ? withInstance(entry, NO_CODE, false) : [];
    const asset = assets.find(({ address }) => address === data.contract);
    if (asset && contract) {
      const made = isInstance ? entriesAsAsset(contract, asset.name.replace(/[^a-z\d]/gi, "").slice(0, 4)) : [];
      return made.map((it) => ({ data: { contract_data: it }, liveUntil: entry.liveUntil }));
    }
    const name = isInstance && contract?.isCompiledIn ? matches.codes.get(data.contract)?.name : undefined;
    if (name === undefined) return entry;
    const hash = contract?.hash === undefined || contract.hash === NO_CODE ? placeholderFor(name) : contract.hash;
    code.set(hash, name);
    return withInstance(entry, hash, true);
  }

  const entries = snapshot.entries.flatMap(fitted);
  const wasReplaced = (hash: string): boolean => {
    const running = all.filter((it) => it.hash === hash);
    return running.length > 0 && running.every(({ address }) => isMock(address));
  };
  const tested = named.contracts.flatMap(({ address }) => at(address) ?? []);
  const { admins, users } = peopleIn(all, tested);
  return withCast(
    {
      head: snapshot.head,
      entries: entries.filter(({ data }) => !wasReplaced(data.contract_code?.hash ?? "")),
      calls: latestCalls(snapshot.calls, named),
      rest: { generators: snapshot.rest.generators, events: [] },
    },
    {
      format: STATE_FORMAT,
      test: test.name,
      notes: [...matches.doubts, ...replacementNotes(named, assets)],
      code: Object.fromEntries(code),
      ...named,
      admins: [...admins],
      users: [...users],
    },
  );
}

/** @param snapshot It must have been read exactly. @throws UnfitSnapshot */
export const fitSnapshot = (snapshot: SnapshotJson, matcher: CodeMatcher, test: RustTest): StateFile =>
  blamingTheFile(() => fit(snapshot, matcher, test));
