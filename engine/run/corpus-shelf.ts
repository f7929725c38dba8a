// A suite's corpus on disk. Each run adds a file and changes no other, so that its repeat command can name the one it read.
import { createHash } from "node:crypto";
import { readdirSync, rmSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import * as z from "zod";
import { SuiteError } from "../core/errors.js";
import { LONGEST_SCRIPT } from "../core/guide/feedback-collector.js";
import { BIASES, type Script } from "../core/guide/script.js";
import { displayPath } from "../core/location.js";
import { validate } from "../core/validate.js";
import { slug } from "../wording/text.js";
import { prepareToWrite, writeWhole } from "../io/files.js";
import { parseStored, readJson } from "../io/stored-json.js";

const FORMAT = "squall-corpus-v1";
const MOST_SEQUENCES = 256;
const MOST_BYTES = 1 << 20;
const FILES_KEPT = 8;

const bigint = z
  .string()
  .regex(/^-?\d+$/)
  .transform(BigInt);
const choices = z.array(z.union([z.int(), bigint], "expected a whole number"));
const given = z.object({ start: z.string(), step: z.uint32(), redrawn: z.uint32().optional() });
const step = z.object({
  handler: z.string(),
  actor: z.string(),
  bias: z.literal(BIASES),
  gap: choices,
  args: choices,
  given: given.optional(),
});
const script = z.array(step).min(1).max(LONGEST_SCRIPT);
const schema = z.object({ suite: z.string(), sequences: z.array(script).max(MOST_SEQUENCES) });

export interface StoredCorpus {
  readonly file: string;
  /** Of its sequences. */
  readonly hash: string;
  readonly scripts: readonly Script[];
}

const sha256 = (text: string): string => createHash("sha256").update(text).digest("hex");

const spell = (script: Script): string =>
  JSON.stringify(script, (_, value: unknown) => (typeof value === "bigint" ? String(value) : value));

const hashOf = (lines: readonly string[]): string => sha256(lines.join("\n"));

/** Keeps as many as fit, from the first. */
function linesOf(scripts: readonly Script[]): string[] {
  let room = MOST_BYTES;
  return [...new Set(scripts.map(spell))]
    .filter((line) => {
      const bytes = Buffer.byteLength(line) + 2;
      return bytes <= room && (room -= bytes) >= 0;
    })
    .slice(0, MOST_SEQUENCES);
}

/** As a shard's report holds them. */
export const sequencesFrom = (scripts: readonly Script[]): unknown[] =>
  linesOf(scripts).map((line): unknown => JSON.parse(line));

export const scriptsFrom = (sequences: readonly unknown[], suite: string): Script[] =>
  validate(z.array(script), sequences, `a shard's corpus of suite "${suite}"`);

export class CorpusShelf {
  private readonly isOneFile: boolean;
  /** Two files may each have a suite of one name. */
  private readonly stem: string;
  /** What this run has written so far, which its next file replaces. */
  private written: string | undefined;

  /** @param place A folder, or one file that is only to be read. */
  constructor(
    private readonly place: string,
    private readonly owner: { readonly file: string; readonly suite: string },
  ) {
    const { file, suite } = owner;
    this.stem = `${slug(suite)}.${sha256(`${basename(file)}\n${suite}`).slice(0, 8)}`;
    this.isOneFile = place.endsWith(".json") && !statSync(place, { throwIfNoEntry: false })?.isDirectory();
    if (!this.isOneFile) prepareToWrite(join(place, `${this.stem}.json`));
  }

  read(): StoredCorpus | undefined {
    const path = this.isOneFile ? this.place : this.generations()[0]?.path;
    if (path === undefined) return undefined;
    const file = displayPath(resolve(path)).replace(/^-/, "./-");
    try {
      const { sequences } = parseStored(readJson(file), file, { format: FORMAT, noun: "corpus", schema });
      return { file, hash: hashOf(sequences.map(spell)), scripts: sequences };
    } catch (error) {
      if (this.isOneFile || !(error instanceof SuiteError)) throw error;
      throw new SuiteError(`${error.message.replace(/\.$/, "")}. To do without it, delete it.`, null);
    }
  }

  write(scripts: readonly Script[]): void {
    if (this.isOneFile) return;
    const lines = linesOf(scripts);
    const earlier = this.generations().filter(({ path }) => path !== this.written);
    // The hash keeps apart two runs that end together.
    const name = `${this.stem}.${(earlier[0]?.number ?? 0) + 1}.${hashOf(lines).slice(0, 8)}.json`;
    const head = `"format": "${FORMAT}", "suite": ${JSON.stringify(this.owner.suite)}`;
    writeWhole(join(this.place, name), `{${head}, "sequences": [\n${lines.join(",\n")}\n]}\n`);
    if (this.written !== undefined && this.written !== join(this.place, name)) rmSync(this.written, { force: true });
    this.written = join(this.place, name);
    for (const { path } of earlier.slice(FILES_KEPT - 1)) rmSync(path, { force: true });
  }

  /** The newest first. */
  private generations(): { readonly path: string; readonly number: number }[] {
    const own = readdirSync(this.place)
      .sort()
      .flatMap((name) => {
        const [, stem, number] = /^(.+)\.(\d{1,15})\.[0-9a-f]{8}\.json$/.exec(name) ?? [];
        return stem === this.stem ? { path: join(this.place, name), number: Number(number) } : [];
      });
    return own.sort((left, right) => right.number - left.number);
  }
}
