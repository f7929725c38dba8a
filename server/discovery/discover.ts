// Squall's packages as the evaluator sees them: functions that only note what they were given.
import { dirname } from "node:path";
import ts from "typescript";
import { splitContractPath } from "../../engine/chains/evm/artifacts/contract-path.js";
import type { Site } from "../../engine/protocol/editor.js";
import { normalPath } from "../paths.js";
import { Evaluator } from "./evaluator.js";
import { Modules, type SourceReader } from "./modules.js";
import type { Declaration, FileOutline, Names, SuiteOutline } from "./outline.js";
import { memberOf, recordOf, UNKNOWN, type Value } from "./value.js";

const NOTHING: Value = { call: () => UNKNOWN };

function syntaxErrorOf(source: ts.SourceFile | undefined): FileOutline["syntaxError"] {
  // The public way to these needs a whole Program.
  const [first] = (source as { parseDiagnostics?: ts.DiagnosticWithLocation[] } | undefined)?.parseDiagnostics ?? [];
  if (!first || !source) return undefined;
  const start = source.getLineAndCharacterOfPosition(first.start);
  const message = ts.flattenDiagnosticMessageText(first.messageText, " ");
  return { message, site: { file: source.fileName, range: { start, end: start } } };
}

function actorsOf(value: Value): Names {
  const actors = (value.items ?? [value]).map(({ actor }) => actor);
  return { names: actors.filter((it) => it !== undefined), isComplete: !actors.includes(undefined) };
}

class SuiteFinder {
  readonly suites: SuiteOutline[] = [];
  readonly evaluator = new Evaluator();
  isComplete = true;
  /** The outermost record is the last to be made. */
  private lastRecord: readonly string[] = [];

  constructor(private readonly folder: string) {}

  packages(): Map<string, Value> {
    const fc = recordOf({
      record: {
        call: ([shape, constraints]) => {
          this.lastRecord = [...(shape?.fields?.keys() ?? [])];
          return shape?.fields && !shape.isPartial && !constraints ? { draws: this.lastRecord } : UNKNOWN;
        },
      },
    });
    const packageOf = (chain: SuiteOutline["chain"]): Value => {
      const suite: Value = {
        call: (args, site) => this.suite(chain, args, site),
        onEscape: () => (this.isComplete = false),
      };
      return { ...recordOf({ suite, fc }), isPartial: true };
    };
    return new Map([
      ["squall-fuzz", packageOf("soroban")],
      ["squall-fuzz/evm", packageOf("evm")],
      ["fast-check", { ...fc, isPartial: true }],
    ]);
  }

  private declaration(kind: Declaration["kind"], name: Value | undefined, site: Site): Declaration | undefined {
    const { isCertain } = this.evaluator;
    return name?.text?.value ? { kind, name: name.text.value, nameSite: name.text.site, site, isCertain } : undefined;
  }

  private suite(chain: SuiteOutline["chain"], [name, body]: readonly Value[], site: Site): Value {
    const declared = this.declaration("suite", name, site);
    if (!declared) {
      this.isComplete = false;
      return UNKNOWN;
    }
    const parts = { handlers: [], invariants: [], gauges: [], cast: [], contractFiles: [] };
    const suite: SuiteOutline = { ...declared, ...parts, chain, isComplete: body?.call !== undefined };
    this.suites.push(suite);
    body?.call?.([this.context(suite)], site);
    return UNKNOWN;
  }

  private context(suite: SuiteOutline): Value {
    const onEscape = (): void => void (suite.isComplete = false);
    const declarer = (kind: Declaration["kind"], note: (it: Declaration, options?: Value) => void): Value => ({
      onEscape,
      call: ([name, options], site) => {
        const declared = this.declaration(kind, name, site);
        if (declared) note(declared, options);
        else onEscape();
        return UNKNOWN;
      },
    });
    const gauge = (it: Declaration): void => void suite.gauges.push(it);
    const invariant = (it: Declaration): void => void suite.invariants.push(it);
    const context = recordOf({
      world: this.world(suite),
      handler: declarer("handler", (it, options = UNKNOWN) => {
        let args: Names | undefined;
        const actors = actorsOf(memberOf(options, "actors"));
        suite.handlers.push({ ...it, actors, args: () => (args ??= this.argumentsOf(options, it.site)) });
      }),
      invariant: declarer("invariant", invariant),
      check: declarer("check", invariant),
      watch: declarer("watch", gauge),
      measure: declarer("measure", gauge),
      maximize: declarer("maximize", gauge),
      sometimes: declarer("sometimes", gauge),
      configure: NOTHING,
    });
    return { ...context, isPartial: true };
  }

  private argumentsOf(options: Value, site: Site): Names {
    if (options.fields && !options.isPartial && !options.fields.has("args")) return { names: [], isComplete: true };
    this.lastRecord = [];
    try {
      const draws = memberOf(options, "args").call?.([UNKNOWN], site).draws;
      return { names: draws ?? this.lastRecord, isComplete: draws !== undefined };
    } catch (error) {
      // It is nested too deeply to read.
      if (!(error instanceof RangeError)) throw error;
      return { names: [], isComplete: false };
    }
  }

  private world({ chain, cast, contractFiles }: SuiteOutline): Value {
    const enlist = (kind: "actor" | "contract", { text }: Value = UNKNOWN): Value => {
      if (text) cast.push({ kind, name: text.value, site: text.site });
      return kind === "actor" ? { actor: text?.value } : UNKNOWN;
    };
    const load = ({ text }: Value = UNKNOWN, forCalls = false): Value => {
      if (!text) return UNKNOWN;
      const { path, contractName } = splitContractPath(text.value);
      const { isCertain } = this.evaluator;
      contractFiles.push({
        name: text.value,
        site: text.site,
        path: normalPath(this.folder, path),
        contractName,
        forCalls,
        isCertain,
      });
      return UNKNOWN;
    };
    const deploy: Value["call"] = ([name, path]) => {
      enlist("contract", name);
      return load(path);
    };
    const common: Record<string, Value> = {
      actors: { call: (names) => ({ items: names.map((name) => enlist("actor", name)) }) },
      actor: { call: ([, options]) => enlist("actor", memberOf(options ?? UNKNOWN, "name")) },
      deploy: { call: deploy },
    };
    const soroban: Record<string, Value> = {
      adopt: { call: deploy },
      upgrade: { call: ([, path]) => load(path) },
      multisig: { call: ([name]) => enlist("actor", name) },
      asset: { call: ([code]) => enlist("contract", code) },
      contract: { call: ([, options]) => enlist("contract", memberOf(options, "name")) },
      upload: { call: ([path]) => load(path) },
    };
    const evm: Record<string, Value> = {
      contract: {
        call: ([, path, options = UNKNOWN]) => {
          enlist("contract", memberOf(options, "name"));
          return load(path, true);
        },
      },
      artifact: { call: ([path]) => load(path, true) },
      addChain: { call: () => world },
    };
    const world: Value = { ...recordOf({ ...common, ...(chain === "evm" ? evm : soroban) }), isPartial: true };
    return world;
  }
}

export function discover(file: string, read: SourceReader): FileOutline {
  const discovery = new SuiteFinder(dirname(file));
  const { suites, evaluator } = discovery;
  const modules = new Modules(read, evaluator, discovery.packages(), () => (discovery.isComplete = false));
  let syntaxError: FileOutline["syntaxError"];
  try {
    const source = read(file);
    if (source) modules.load(source);
    syntaxError = [...modules.loaded.keys()].map((path) => syntaxErrorOf(read(path))).find(Boolean);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const start = { line: 0, character: 0 };
    syntaxError = { message: "The code is nested too deeply to read.", site: { file, range: { start, end: start } } };
  }
  if (syntaxError || evaluator.isExhausted) for (const it of [discovery, ...suites]) it.isComplete = false;
  const contracts = suites.flatMap((suite) => suite.contractFiles.map(({ path }) => path));
  return {
    file,
    suites,
    isComplete: discovery.isComplete,
    syntaxError,
    sources: [...modules.loaded.keys()],
    dependencies: new Set([file, ...modules.sought, ...contracts]),
  };
}
