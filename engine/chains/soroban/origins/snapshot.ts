import { readFileSync, statSync } from "node:fs";
import { fileFault, messageOf, SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import { clipped, counted } from "../../../wording/text.js";
import { networkWithId, sha256 } from "../network.js";
import { addon, type NativeSnapshot } from "../sandbox/addon.js";
import type { SetUp } from "../set-up.js";
import { beginFrom } from "./begin.js";
import { watchAssumptions } from "./call-assumptions.js";
import { hashesInUse, requireTimeFor } from "./code-fit.js";
import { SnapshotGaps } from "./snapshot-gaps.js";
import type { Origin } from "../../../protocol/report.js";

const LARGEST_FILE = 1 << 30;

/** A worker runs a suite's set-up several times. */
let last: { readonly hash: string; readonly snapshot: NativeSnapshot } | undefined;

/** A suite may load several files. */
const gapsOf = new WeakMap<SetUp, SnapshotGaps>();

export function parseSnapshot(json: Uint8Array, file: string): NativeSnapshot {
  const { NativeSnapshot } = addon();
  try {
    return new NativeSnapshot(json);
  } catch (error) {
    // It may quote the file at any length.
    throw new SuiteError(`${file} ${clipped(messageOf(error), 500)}`);
  }
}

function readSnapshot(path: string, file: string): Buffer {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error("it is not a file");
    if (stats.size > LARGEST_FILE)
      throw new Error(`it has ${stats.size} bytes, and Squall reads up to ${LARGEST_FILE}`);
    return readFileSync(path);
  } catch (error) {
    throw new SuiteError(`${file} cannot be read: ${fileFault(error)}`);
  }
}

function notesOn(unknownTtls: number): string[] {
  if (unknownTtls === 0) return [];
  return [
    `It does not know the TTL of ${counted(unknownTtls, "entry", "entries")}, which never expire here and show no extension.`,
    "It lacks any entry that is archived. A verdict that may rest on one, or on a temporary entry, is inconclusive.",
  ];
}

function requireTimeForLoadedCode(setUp: SetUp): void {
  if (setUp.start.timestamp > 0n) return;
  for (const hash of hashesInUse(setUp.chain)) {
    const code = setUp.chain.sandbox.code(Buffer.from(hash, "hex"));
    if (code) requireTimeFor(setUp, `its code ${hash}`, code);
  }
}

export function loadSnapshot(setUp: SetUp, path: string): void {
  const file = displayPath(path);
  loadSnapshotBytes(setUp, readSnapshot(path, file), file);
}

/** @param ofTest What a report is to say of a test's state. */
export function loadSnapshotBytes(
  setUp: SetUp,
  json: Buffer,
  file: string,
  ofTest?: Pick<Origin, "hash" | "test" | "state" | "notes">,
): void {
  const { chain } = setUp;
  if (chain.fetcher.isFork) throw new SuiteError("a suite cannot both fork a network and load a snapshot");
  const hash = sha256(json).toString("hex");
  const { snapshot } = last?.hash === hash ? last : (last = { hash, snapshot: parseSnapshot(json, file) });
  const { ledger, timestamp, networkId, protocol, ttl, entries, unknownTtls } = snapshot.head();
  // Only `stellar snapshot create` leaves TTLs unknown.
  const hasGaps = unknownTtls > 0;
  chain.sandbox.load(snapshot);
  beginFrom(
    setUp,
    { kind: "snapshot", file, hash, entries, notes: notesOn(unknownTtls), ...ofTest },
    {
      network: networkWithId(networkId),
      now: { ledger, timestamp },
      protocol,
      ttl: ofTest || Object.values(ttl).includes(0) ? undefined : ttl,
      hasGaps,
    },
  );
  const gaps = gapsOf.get(setUp) ?? new SnapshotGaps(chain);
  gapsOf.set(setUp, gaps);
  gaps.add(snapshot);
  if (!hasGaps) return;
  if (!chain.assumptionWatch) watchAssumptions(chain, gaps);
  requireTimeForLoadedCode(setUp);
}
