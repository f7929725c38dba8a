// One suite's code with its types, and the slips that are found in it.
import ts from "typescript";
import type { SourceLocation } from "../../../protocol/report.js";
import type { CheckRequest, NameUse, Slip } from "../messages.js";
import type { NameKind } from "../../../protocol/suite-types.js";
import { type Dialect, dialectOf } from "./dialects.js";
import { reachableNodes } from "./reachable.js";
import { isNamedSuite, isSuiteCall, lineOf, nodesIn } from "./syntax.js";
import type { UserFiles } from "./user-files.js";
import { ValueTypes } from "./value-types.js";

/** As for the compiler, the comment is about the next line that is neither blank nor another comment. */
function isExcused(file: ts.SourceFile, line: number): boolean {
  const starts = file.getLineStarts();
  for (let above = line - 2; above >= 0; above--) {
    const text = file.text.slice(starts[above], starts[above + 1]).trim();
    if (/(\/\/|\/\*)[/*\s]*@ts-(expect-error|ignore)\b/.test(text)) return true;
    if (text !== "" && !text.startsWith("//")) return false;
  }
  return false;
}

export class SuiteSource {
  readonly slips: Slip[] = [];
  readonly nameUses: NameUse[] = [];
  /** Of every file, without other suites and the functions that only they use. */
  readonly nodes: readonly ts.Node[];
  readonly values: ValueTypes;
  private readonly ownCalls: readonly ts.Node[];

  /** @param mayVary Whether another suite may run the same lines with other Wasm. */
  constructor(
    readonly program: ts.Program,
    private readonly files: UserFiles,
    private readonly request: CheckRequest,
    readonly mayVary: boolean,
  ) {
    const all = files.all.flatMap(({ source }) => nodesIn(source));
    const { declaredAt } = request;
    const home = declaredAt && files.at(declaredAt.file);
    const calls = all.filter(isSuiteCall);
    this.ownCalls = calls.filter((it) => files.holding(it) === home && lineOf(it) === declaredAt?.line);
    // A call that is elsewhere and names its suite outright is another's. Any other may be a wrapper of this one's.
    const others = calls.filter((it) => this.ownCalls.length > 0 && !this.ownCalls.includes(it) && isNamedSuite(it));
    const foreign = new Set(others.flatMap(nodesIn));
    this.nodes = reachableNodes(
      files.all.map(({ source }) => source),
      foreign,
    );
    this.values = new ValueTypes(program.getTypeChecker(), this.nodes);
  }

  get dialect(): Dialect {
    return dialectOf(this.request.chain);
  }

  report(node: ts.Node, message: string, misspelt?: Slip["misspelt"]): void {
    const location = this.locationOf(node);
    if (location) this.slips.push({ location, message, misspelt });
  }

  /** @param comparison Where the name is compared, which is not always where it is written. */
  noteName(comparison: ts.Node, kind: NameKind, name: string): void {
    const location = this.locationOf(comparison);
    if (location) this.nameUses.push({ location, kind, name, isShared: this.isShared(comparison) });
  }

  private isShared(node: ts.Node): boolean {
    if (this.files.holding(node) !== this.files.all[0]) return true;
    const call = ts.findAncestor(node, (it) => this.ownCalls.includes(it));
    return this.request.hasSiblings && !(call && isNamedSuite(call));
  }

  /** Undefined on a line that its author has vouched for. */
  private locationOf(node: ts.Node): SourceLocation | undefined {
    const line = lineOf(node);
    const file = this.files.holding(node);
    return file && !isExcused(file.source, line) ? { file: file.path, line } : undefined;
  }
}
