// Traces a call by running it again, under revm's inspector, in the state that it met.
import { basename, extname } from "node:path";
import type { Chart, Comparison, Fingerprint, Trace, Tracer } from "../../../core/chain/tracer.js";
import { featureOf } from "../../../core/guide/features.js";
import { displayPath } from "../../../core/location.js";
import type { ContractAbi } from "../abi/contract-abi.js";
import type { Artifact } from "../artifacts/artifact.js";
import { methodsOf } from "../client.js";
import type { EvmChain, JournalledCall } from "../evm-chain.js";
import { bytesOf } from "../hex.js";
import type { RawComparison, TracedEntry } from "../sandbox/replies.js";
import type { EvmSetUp } from "../set-up.js";
import { CodeBlocks } from "./code-blocks.js";
import { type CodeGuard, CodeGuards } from "./guards.js";

/** An entry's id is its code's number and its function's place, in one number. Place 0 is the fallback's. */
const ENTRIES_OF_A_CODE = 2 ** 16;
const NONE: readonly number[] = [];

const entryId = (code: number, functionIndex: number): number => code * ENTRIES_OF_A_CODE + functionIndex + 1;

/** As a suite would name it. */
function sourceOf({ files: [file = ""], name }: Artifact): string {
  return basename(file, extname(file)) === name ? displayPath(file) : `${displayPath(file)}:${name}`;
}

function fingerprintOf({ target, transaction, receipt }: JournalledCall): Fingerprint {
  // Two paths seldom cost the same gas. The address is left out, as those of what steps make have no end.
  const path = featureOf(target.function?.selector ?? "", Number(receipt.status === "success"), receipt.executionGas);
  return { path, canWrite: transaction.commit, shapes: NONE };
}

function comparisonOf({ place, test, left, right }: RawComparison, entry: number): Comparison {
  // An equality does not say whether its operands have a sign, and few amounts are within 2^128 of the greatest.
  const read = (word: bigint): bigint => {
    const signed = BigInt.asIntN(256, word);
    return test === "signed order" || (test === "equality" && signed > -(2n ** 128n)) ? signed : word;
  };
  const site = featureOf(entry, place);
  return { site, left: read(left), right: read(right), isEquality: test === "equality", isGuess: false };
}

interface MappedCode {
  readonly blocks: CodeBlocks;
  readonly guards: readonly CodeGuard[];
  /** Each guard's place in that list, by its branch. */
  readonly guardIds: ReadonlyMap<number, number>;
}

function mapCode({ compiled, errors }: ContractAbi): MappedCode {
  const blocks = new CodeBlocks(bytesOf(compiled.deployedCode.slice(2)));
  const guards = new CodeGuards(blocks.instructions, errors).all();
  return { blocks, guards, guardIds: new Map(guards.map(({ branch }, id) => [branch, id])) };
}

export class EvmTracer implements Tracer {
  private readonly maps = new Map<ContractAbi, MappedCode>();
  private calls: readonly JournalledCall[] = [];

  constructor(
    private readonly chain: EvmChain,
    private readonly setUp: EvmSetUp,
  ) {}

  open(): void {
    this.chain.openJournal();
  }

  close(): Fingerprint[] {
    this.calls = this.chain.closeJournal();
    return this.calls.map(fingerprintOf);
  }

  trace(call: number): Trace {
    const { entries, comparisons } = this.chain.trace(this.calls[call] as JournalledCall);
    const ids = entries.map((entry) => this.idOf(entry));
    const blocks: number[] = [];
    const guards: number[] = [];
    for (const [index, id] of ids.entries()) {
      if (id === undefined) continue;
      const entry = entries[index] as TracedEntry;
      for (const block of entry.blocks) blocks.push(id, block);
      const { guardIds } = this.mapOf(this.chain.codeBook.known(entry.code) as ContractAbi);
      for (const guard of entry.branches.flatMap((branch) => guardIds.get(branch) ?? [])) guards.push(id, guard);
    }
    return {
      blocks,
      guards,
      comparisons: () => comparisons().map((it) => comparisonOf(it, ids[it.entry] ?? -1)),
    };
  }

  charts(): Chart[] {
    const abis = new Map(this.setUp.artifacts.map(({ abi, artifact }) => [abi, artifact]));
    return [...abis]
      .filter(([, { creationCode }]) => creationCode !== "0x")
      .map(([abi, artifact]) => ({
        file: sourceOf(artifact),
        hash: artifact.hash,
        untraceable: artifact.deployedCode === "0x" ? "has no deployedBytecode" : undefined,
        entries: this.entriesOf(abi),
        guards: this.mapOf(abi).guards.map(({ place, error }) => ({ offset: place, error })),
        sources: [],
      }));
  }

  private entriesOf(abi: ContractAbi): Chart["entries"] {
    const code = this.chain.codeBook.all.indexOf(abi);
    const { blocks, guards } = this.mapOf(abi);
    return [...methodsOf(abi)].map(([name, called]) => {
      const endings = blocks.endingsOfFunction(called.selector);
      return {
        name,
        id: entryId(code, abi.functions.indexOf(called)),
        blocks: blocks.ofFunction(called.selector),
        guards: guards.flatMap(({ place }, id) => (endings.has(place) ? id : [])),
      };
    });
  }

  private mapOf(abi: ContractAbi): MappedCode {
    const mapped = this.maps.get(abi) ?? mapCode(abi);
    this.maps.set(abi, mapped);
    return mapped;
  }

  /** Undefined for code that no source explains. */
  private idOf({ code, selector }: TracedEntry): number | undefined {
    const abi = this.chain.codeBook.known(code);
    if (code === undefined || !abi) return undefined;
    return entryId(
      code,
      abi.functions.findIndex((it) => it.selector === selector),
    );
  }
}
