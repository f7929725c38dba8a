// Picks out of a workspace's snapshots, by reading alone, the few that are worth running.
import { gzipSync } from "node:zlib";
import type { SiftedTests, SkippedTest, TestSource } from "../../../contract/test-states.js";
import type { CodeFile } from "../../../contract/usual-names.js";
import { displayPath } from "../../../core/location.js";
import { readUpTo } from "../../../io/read-up-to.js";
import { parseSnapshot } from "../origins/snapshot.js";
import { linesThatStopCapture, type SnapshotFile, snapshotsOf, testNameOf } from "./find-snapshots.js";
import { fitSnapshot } from "./fit-snapshot.js";
import { integerIn, listIn, tagOf } from "./json-values.js";
import { KnownCode } from "./known-code.js";
import { CodeMatcher } from "./match-code.js";
import { blamingTheFile, type JsonEntry, readSnapshotJson, whyUnfit, writeSnapshotJson } from "./snapshot-json.js";
import { asStateFile, type StateFile } from "./state-file.js";
import { contractsIn, isLabel } from "./stored-contracts.js";
import { sha256 } from "../network.js";

/** A hundred times that of a whole lending protocol. */
export const LARGEST_SNAPSHOT = 64 << 20;
const MOST_TRIED = 12;

/** What a state has to offer: each contract in it, each kind of entry that they store, and each function that was called. */
const WORTH = { contract: 4, entry: 1, call: 3 };
/** What an earlier pick has too still counts for a little, so that the fullest of the rest comes next. */
const WORTH_AGAIN = 0.1;
/** Each mock leaves a part of the state to guesswork, and tests that have them often write storage by hand. */
const WORTH_WITH_MOCKS = 0.7;

interface Surveyed extends SnapshotFile {
  readonly features: ReadonlyMap<string, number>;
  readonly hasMocks: boolean;
  /** How many entries and calls it has. */
  readonly bulk: number;
}

const bytesOf = (path: string): Buffer => readUpTo(LARGEST_SNAPSHOT, path, "it");

/** Undefined for a test of other contracts. */
function survey(file: SnapshotFile, matcher: CodeMatcher): Surveyed | undefined {
  const snapshot = readSnapshotJson(bytesOf(file.path), false);
  return blamingTheFile(() => {
    const contracts = contractsIn(snapshot);
    const { codes } = matcher.match(snapshot, contracts, file.test);
    const features = new Map<string, number>();
    for (const { address, items, calls } of contracts) {
      const code = codes.get(address)?.name;
      if (code === undefined) continue;
      features.set(code, WORTH.contract);
      for (const { key } of items) {
        const kind = tagOf(key) ?? (listIn(key) ? "" : integerIn(key));
        features.set(`${code} stores ${kind}`, WORTH.entry);
      }
      for (const call of calls) features.set(`${code} ran ${call.function}`, WORTH.call);
    }
    const hasMocks = contracts.some(({ address, isCompiledIn }) => isCompiledIn && !codes.has(address));
    const bulk = snapshot.entries.length + snapshot.calls.length;
    return codes.size > 0 ? { ...file, features, hasMocks, bulk } : undefined;
  });
}

/** Groups those that offer the same, the one in which most happened first. Each group adds most to those before it. */
function* byPromise(all: readonly Surveyed[]): Generator<readonly Surveyed[]> {
  const offers = new Map<string, Surveyed[]>();
  for (const it of all) {
    const offer = [...it.features.keys()].sort().join();
    offers.set(offer, [...(offers.get(offer) ?? []), it]);
  }
  const seen = new Set<string>();
  const worthOf = ({ features, hasMocks }: Surveyed): number =>
    [...features].reduce((sum, [feature, worth]) => sum + worth * (seen.has(feature) ? WORTH_AGAIN : 1), 0) *
    (hasMocks ? WORTH_WITH_MOCKS : 1);
  const left = new Set([...offers.values()].map((alike) => alike.sort((one, other) => other.bulk - one.bulk)));
  while (left.size > 0) {
    const ranked = [...left].map((alike) => ({ alike, worth: worthOf(alike[0] as Surveyed) }));
    const { alike } = ranked.reduce((first, other) => (other.worth > first.worth ? other : first));
    left.delete(alike);
    for (const feature of alike[0]?.features.keys() ?? []) seen.add(feature);
    yield alike;
  }
}

/** A snapshot as a test left it, or a state that Squall has written. @throws UnfitSnapshot */
export function readState({ path, test }: SnapshotFile, matcher: CodeMatcher): { state: StateFile; isAsLeft: boolean } {
  const bytes = bytesOf(path);
  const snapshot = readSnapshotJson(bytes, true);
  // The sandbox names the line of a fault, but a test may have put a label under any hash.
  const isRelabelled = ({ data: { contract_code: stored } }: JsonEntry): boolean =>
    stored !== undefined && isLabel(stored) && sha256(Buffer.from(stored.code, "hex")).toString("hex") !== stored.hash;
  if (!blamingTheFile(() => snapshot.entries.some(isRelabelled))) parseSnapshot(bytes, "it");
  const kept = asStateFile(snapshot);
  return { state: kept ?? fitSnapshot(snapshot, matcher, test), isAsLeft: !kept };
}

export function siftTests(source: TestSource, codeFiles: readonly CodeFile[]): SiftedTests {
  const codes = codeFiles.map((file) => new KnownCode(file));
  const matcher = new CodeMatcher(codes);
  const skipped: SkippedTest[] = [];
  function unlessUnfit<T>({ path }: SnapshotFile, read: () => T | undefined): T[] {
    try {
      return [read() ?? []].flat() as T[];
    } catch (thrown) {
      skipped.push({ file: displayPath(path), reason: whyUnfit(thrown) });
      return [];
    }
  }

  const isOneFile = "snapshot" in source;
  const files = isOneFile
    ? [
        {
          path: source.snapshot,
          test: { name: testNameOf(source.snapshot), own: codes.length === 1 ? codes[0]?.name : undefined },
        },
      ]
    : snapshotsOf(source.workspace, codeFiles);
  const surveyed = isOneFile ? [] : files.flatMap((file) => unlessUnfit(file, () => survey(file, matcher)));
  const states: SiftedTests["states"][number][] = [];
  for (const alike of isOneFile ? [files] : byPromise(surveyed)) {
    for (const file of alike) {
      const [read] = unlessUnfit(file, () => readState(file, matcher));
      if (!read) continue;
      const snapshot = gzipSync(writeSnapshotJson(read.state));
      states.push({ file: displayPath(file.path), state: { test: read.state.cast.test, snapshot } });
      break;
    }
    if (states.length === MOST_TRIED) break;
  }
  const captureOff = isOneFile ? [] : linesThatStopCapture(source.workspace);
  const functions = new Map(codes.map(({ name, spec }) => [name, [...spec.functions.keys()]]));
  return { found: files.length, relevant: surveyed.length, states, skipped, captureOff, functions };
}
