// Whether code can run as it would on the network that a snapshot or a fork is of.
import { SuiteError } from "../../../core/errors.js";
import type { SorobanChain } from "../chain.js";
import { listEntries } from "../ledger-entries.js";
import { sha256 } from "../network.js";
import type { RawEntry } from "../sandbox/addon.js";
import { codeKey } from "../sandbox/ledger-key.js";
import type { SetUp } from "../set-up.js";
import { UNKNOWN_TTL } from "../unknown-ttl.js";

/** The host's `get_ledger_timestamp`, as a Wasm imports it. */
const CLOCK = { module: "x", name: "4" };
/** In the contractenvmetav0 section, after the kind of its entry. */
const PROTOCOL_OFFSET = 4;

/** What a snapshot or a fork says of its network that bears on code. */
export interface OriginNetwork {
  readonly file: string;
  /** Undefined if the file does not say, or is a test's and so of no network. */
  readonly protocol: number | undefined;
  /** Whether it is a file of `stellar snapshot create`, which has only part of the state. */
  readonly hasGaps: boolean;
}

/** The hashes of the Wasm that a ledger's contracts run, in hex, whether or not it has that code. */
export function hashesInUse(chain: SorobanChain): Set<string> {
  const owners = new Set(listEntries(chain, { loaded: 1 }).flatMap(({ owner }) => owner ?? []));
  const hashes = [...owners].map((owner) => chain.fetcher.executable(owner));
  return new Set(hashes.flatMap((hash) => (hash?.length ? hash.toString("hex") : [])));
}

const moduleOf = (code: Buffer): WebAssembly.Module => new WebAssembly.Module(Uint8Array.from(code));

function protocolOf(code: Buffer): number {
  const [meta] = WebAssembly.Module.customSections(moduleOf(code), "contractenvmetav0");
  return Buffer.from(meta as ArrayBuffer).readUInt32BE(PROTOCOL_OFFSET);
}

function readsClock(code: Buffer): boolean {
  // Damaged code in a snapshot is reported when something calls it.
  if (!WebAssembly.validate(Uint8Array.from(code))) return false;
  const imports = WebAssembly.Module.imports(moduleOf(code));
  return imports.some(({ module, name }) => module === CLOCK.module && name === CLOCK.name);
}

/** stellar-cli writes the time 0 when it cannot fetch the ledger's header. Every deadline would then be far off. */
export function requireTimeFor({ originNetworks, start }: SetUp, label: string, code: Buffer): void {
  const origin = originNetworks.find(({ hasGaps }) => hasGaps);
  if (!origin || start.timestamp > 0n || !readsClock(code)) return;
  const advice = `Set its "timestamp" to when ledger ${start.ledger} closed, in seconds since 1970.`;
  throw new SuiteError(`${origin.file} has the time 0, and ${label} reads the time. ${advice}`);
}

/** Squall's host is newer than a network may be, and so takes code that the network would refuse. */
function requireProtocolFor({ originNetworks }: SetUp, label: string, code: Buffer): void {
  const { file, protocol } =
    originNetworks.toSorted((left, right) => (right.protocol ?? 0) - (left.protocol ?? 0))[0] ?? {};
  const needed = protocolOf(code);
  if (file === undefined || protocol === undefined || needed <= protocol) return;
  const advice = `Build it with soroban-sdk ${protocol} or older, or raise the protocol in that file.`;
  throw new SuiteError(
    `${label} is built for protocol ${needed}, and the network of ${file} is at protocol ${protocol} and would refuse it. ${advice}`,
  );
}

/** For code that the host has just taken in, and that the ledger did not have. */
export function fitUploadedCode(setUp: SetUp, label: string, code: Buffer): void {
  const { chain, originNetworks } = setUp;
  if (originNetworks.length === 0) return;
  requireTimeFor(setUp, label, code);
  const hash = sha256(code);
  if (!hashesInUse(chain).has(hash.toString("hex"))) return requireProtocolFor(setUp, label, code);
  // The network has this code already, with a TTL that is not that of a new upload.
  if (originNetworks.some(({ hasGaps }) => hasGaps))
    chain.sandbox.write({ ...(chain.sandbox.read(codeKey(hash)) as RawEntry), liveUntil: UNKNOWN_TTL });
}
