import type { MutatedCode, Mutator } from "../../../contract/mutator.js";
import type { Chart } from "../../../core/chain/tracer.js";
import type { Contact, ContactReader } from "../../../core/mutation/survey.js";
import { messageOf, SuiteError } from "../../../core/errors.js";
import type { MutantSite } from "../../../protocol/mutation.js";
import type { SourceLocation } from "../../../protocol/report.js";
import type { SorobanChain } from "../chain.js";
import type { RawEntry } from "../sandbox/addon.js";
import { Program } from "./code/program.js";
import { guardLinesOf } from "./guard-lines.js";
import { listingOf } from "./listing.js";
import { type MutatedWasm, mutantSitesOf } from "./mutant-sites.js";
import { keyOf, mutationsOf } from "./mutations.js";
import { Patch } from "./patch.js";
import { watchedCopyOf } from "./watched-copy.js";

const HASH_DIGITS_IN_AN_ID = 6;

const isSameEntry = (left: RawEntry | undefined, right: RawEntry): boolean =>
  left?.liveUntil === right.liveUntil && left?.entry?.toString("hex") === right.entry?.toString("hex");

/** Mutates the Wasm on a Soroban ledger. A mutant runs in the sandbox under its original's hash. */
export class SorobanMutator implements Mutator {
  private readonly analysed = new Map<string, MutatedWasm>();

  constructor(
    private readonly chain: SorobanChain,
    private readonly charts: () => readonly Chart[],
  ) {}

  mutantsOf(hash: string, withLines?: Uint8Array): MutantSite[] {
    const { file = hash, untraceable } = this.charts().find((it) => it.hash === hash) ?? {};
    if (untraceable) throw new SuiteError(`${file} cannot be mutated: it ${untraceable}`, null);
    try {
      return mutantSitesOf(this.analyse(hash), withLines);
    } catch (error) {
      throw new SuiteError(`${file} cannot be mutated: ${messageOf(error)}`, null);
    }
  }

  guardLines(hash: string, offsets: readonly number[], withLines: Uint8Array): (SourceLocation | undefined)[] {
    const wasm = this.chain.sandbox.code(Buffer.from(hash, "hex"));
    return wasm ? guardLinesOf(wasm, offsets, withLines) : [];
  }

  watch(hashes: readonly string[]): ContactReader {
    const { sandbox } = this.chain;
    sandbox.clearSubstitutes();
    const charts = this.charts();
    const entries = new Map(
      hashes.flatMap((hash) => {
        const { program, mutations } = this.analyse(hash);
        const { wasm, marks } = watchedCopyOf(program.listing, mutations);
        sandbox.addSubstitute(Buffer.from(hash, "hex"), wasm);
        return (charts.find((it) => it.hash === hash)?.entries ?? []).map(
          ({ id, name }) => [id, { name, marks }] as const,
        );
      }),
    );
    this.use(true);
    return ({ blocks }) => {
      const contacts: Contact[] = [];
      for (let at = 0; at < blocks.length; at += 2) {
        const entry = entries.get(blocks[at] as number);
        for (const mark of entry?.marks.get(blocks[at + 1] as number) ?? [])
          contacts.push({ ...mark, function: entry?.name ?? "" });
      }
      return contacts;
    };
  }

  codeOf({ id, hash }: Pick<MutantSite, "id" | "hash">): MutatedCode {
    const { program, mutations } = this.analyse(hash);
    const patch = new Patch(program.listing);
    mutations.get(id)?.apply(patch);
    return { hash, code: patch.assemble() };
  }

  install({ hash, code }: MutatedCode): void {
    const { sandbox } = this.chain;
    sandbox.clearSubstitutes();
    sandbox.addSubstitute(Buffer.from(hash, "hex"), code);
    this.use(true);
  }

  use(isUsed: boolean): void {
    this.chain.sandbox.useSubstitutes(isUsed);
  }

  changeTo(other: this): (() => void) | undefined {
    const entriesOf = ({ chain }: this): Map<string, RawEntry> =>
      new Map(chain.sandbox.entries(false).map((entry) => [entry.key.toString("hex"), entry]));
    const own = entriesOf(this);
    const others = entriesOf(other);
    const changes = [
      ...[...others].filter(([key, entry]) => !isSameEntry(own.get(key), entry)).map(([, entry]) => entry),
      ...[...own].filter(([key]) => !others.has(key)).map(([, { key }]) => ({ key })),
    ];
    return changes.length > 0 ? () => changes.forEach((entry) => this.chain.sandbox.write(entry)) : undefined;
  }

  private analyse(hash: string): MutatedWasm {
    const known = this.analysed.get(hash);
    if (known) return known;
    const bytes = Buffer.from(hash, "hex");
    const wasm = this.chain.sandbox.code(bytes);
    const spec = this.chain.directory.codeOf(bytes)?.spec;
    if (!wasm || !spec) throw new Error("the ledger does not have its code");
    const program = new Program(listingOf(wasm, { findsGuards: true }));
    const prefix = hash.slice(0, HASH_DIGITS_IN_AN_ID);
    const mutations = new Map(mutationsOf(program).map((it) => [`${prefix}-${keyOf(it)}`, it]));
    const analysed = { hash, spec, program, mutations };
    this.analysed.set(hash, analysed);
    return analysed;
  }
}
