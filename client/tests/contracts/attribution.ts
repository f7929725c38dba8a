// Which crate, and which of its functions, each part of a report is about.
import type { ContractEntry, FunctionAddress } from "../../../engine/protocol/editor.js";
import { contractNameOf } from "../../../engine/protocol/file-names.js";
import type { Finding, Report } from "../../../engine/protocol/report.js";

export class Attribution {
  /** The manifest of each of the report's contracts, by its name there. */
  private readonly manifests: ReadonlyMap<string, string>;
  private readonly main: string;

  /** @param contracts Those of the Cargo workspace. */
  constructor(
    readonly report: Report,
    contracts: readonly ContractEntry[],
  ) {
    const tested = report.contracts ?? [];
    const manifestsOf = (wasm: string): string[] =>
      contracts.filter(({ library }) => library === contractNameOf(wasm)).map(({ file }) => file);
    this.manifests = new Map(tested.flatMap(({ name, file }) => manifestsOf(file).map((it) => [name, it] as const)));
    this.main = tested.find(({ main }) => main)?.name ?? "";
  }

  covers(manifest: string): boolean {
    return [...this.manifests.values()].includes(manifest);
  }

  /** @param name A handler's, or a finding's subject. Undefined for a token's or a mock's, which have no crate. */
  functionOf(name: string): FunctionAddress | undefined {
    const dot = name.lastIndexOf(".");
    const file = this.manifests.get(dot < 0 ? this.main : name.slice(0, dot));
    return file === undefined || name === "" ? undefined : { file, function: name.slice(dot + 1) };
  }

  /** One that names no function of a crate's is put on the main contract as a whole. */
  placeOf({ violation, log }: Finding): FunctionAddress | undefined {
    const named = this.functionOf(violation.subject ?? log.steps.at(-1)?.handler ?? "");
    const main = this.manifests.get(this.main);
    return named ?? (main === undefined ? undefined : { file: main, function: undefined });
  }
}
