// The Rust that a workspace is built with, and the target that suits it.
import { SuiteError } from "../../../../core/errors.js";
import { displayPath } from "../../../../core/location.js";
import { statsOf } from "../../../../io/optional-reads.js";
import { runTool } from "./run-tool.js";

export const WASM_TRIPLES = { present: "wasm32v1-none", old: "wasm32-unknown-unknown" } as const;

const FIRST_WITH_PRESENT_TRIPLE = 84;
/** 1.82 and 1.83 can only make Wasm that the host refuses. stellar-cli refuses them and 1.91.0. */
const UNFIT = /^1\.(82\.|83\.|91\.0$)/;

export const tripleFor = (version: string): string =>
  Number(version.split(".")[1]) < FIRST_WITH_PRESENT_TRIPLE ? WASM_TRIPLES.old : WASM_TRIPLES.present;

export class Toolchain {
  private knownVersion: string | undefined;

  constructor(
    private readonly root: string,
    private readonly signal: AbortSignal | undefined,
  ) {}

  async version(): Promise<string> {
    return (this.knownVersion ??= (await this.ask("--version")).split(" ")[1] ?? "");
  }

  /** @throws SuiteError if it cannot build a contract for this target. */
  async requireFit(triple: string): Promise<void> {
    const version = await this.version();
    if (UNFIT.test(version)) {
      const advice = "Use 1.81, or 1.84 or later but for 1.91.0: rustup update, or edit rust-toolchain.toml.";
      throw new SuiteError(`Rust ${version} cannot build Soroban contracts. ${advice}`, null);
    }
    if (statsOf(await this.ask("--print=target-libdir", `--target=${triple}`))) return;
    const place = displayPath(this.root) === "" ? "" : `, in ${displayPath(this.root)},`;
    throw new SuiteError(
      `Rust ${version} lacks the target ${triple}. Add it${place} with: rustup target add ${triple}`,
      null,
    );
  }

  private async ask(...args: string[]): Promise<string> {
    const rustc = process.env.RUSTC ?? "rustc";
    const { isSuccess, stdout, stderr } = await runTool(rustc, args, { cwd: this.root, signal: this.signal });
    if (!isSuccess) throw new SuiteError([`${rustc} ${args.join(" ")} failed:`, ...stderr].join("\n"), null);
    return stdout[0] ?? "";
  }
}
