// What a Soroban transaction must declare before it can be sent.
import type { xdr } from "@stellar/stellar-sdk/base";
import type { SorobanChain } from "../chain.js";
import type { Envelope, SorobanBody } from "./envelope.js";
import { hasTtl, isPersistent } from "./store.js";

/** Mainnet's. */
const TRANSACTION_BYTES = 132_096;

const isUsable = (key: xdr.LedgerKey): boolean => hasTtl(key) || key.type === "account" || key.type === "trustline";

/** Why the declared resources or their fee are not valid. */
export function resourceFault(
  envelope: Envelope,
  data: xdr.SorobanTransactionData,
  chain: SorobanChain,
): string | undefined {
  const { resources, resourceFee, ext } = data;
  const { limits } = chain;
  const { readOnly, readWrite } = resources.footprint;
  const keys = [...readOnly, ...readWrite];
  const restored = ext.type === "resourceExt" ? ext.resourceExt.archivedSorobanEntries : [];
  const isRestore = envelope.tx.operations[0]?.body.type === "restoreFootprint";
  const fromDisk = isRestore ? readWrite.length : keys.filter((key) => !hasTtl(key)).length + restored.length;
  const measures: [string, number, number][] = [
    ["instructions", resources.instructions, limits.instructions],
    ["bytes to read from disk", resources.diskReadBytes, limits.diskReadBytes],
    ["bytes to write", resources.writeBytes, limits.writeBytes],
    ["entries to read from disk", fromDisk, limits.diskReadEntries],
    ["entries to write", readWrite.length, limits.writeEntries],
    ["entries in its footprint", keys.length, limits.footprintEntries],
    ["bytes in one key", Math.max(0, ...keys.map((key) => key.toXdr().length)), limits.keyBytes],
    ["bytes", envelope.bytes, TRANSACTION_BYTES],
  ];
  const excess = measures.find(([, declared, most]) => declared > most);
  if (excess) return `it has ${excess[1]} ${excess[0]}, and the limit is ${excess[2]}`;
  if (!keys.every(isUsable)) return "its footprint has a kind of key that no contract can read";
  if (new Set(keys.map((key) => key.toXdr("base64"))).size < keys.length) return "its footprint has a key twice";
  const isRestorable = (index: number, at: number): boolean =>
    index > (restored[at - 1] ?? -1) && index < readWrite.length && isPersistent(readWrite[index] as xdr.LedgerKey);
  if (!restored.every(isRestorable)) return "its archived entries are not persistent entries to write, in order";
  if (resourceFee > envelope.fee) return `its resource fee, ${resourceFee}, is more than its whole fee`;
  const [least] = chain.sandbox.resourceFee(data.toXdr(), envelope.bytes, 0);
  return resourceFee < least ? `its resource fee is ${resourceFee}, and its resources cost ${least}` : undefined;
}

/** Why an operation does not fit its footprint. */
export function operationFault(
  body: SorobanBody,
  data: xdr.SorobanTransactionData,
  chain: SorobanChain,
): string | undefined {
  const { readOnly, readWrite } = data.resources.footprint;
  if (body.type === "restoreFootprint") {
    const isFit = readOnly.length === 0 && readWrite.every(isPersistent);
    return isFit ? undefined : "a restore takes only persistent entries, all of them to write";
  }
  if (body.type === "invokeHostFunction") return undefined;
  if (readWrite.length > 0 || !readOnly.every(hasTtl))
    return "an extension takes only entries with a TTL, all read-only";
  const most = chain.ttl.max - 1;
  return body.extendFootprintTtlOp.extendTo > most ? `an entry can be extended by at most ${most} ledgers` : undefined;
}
