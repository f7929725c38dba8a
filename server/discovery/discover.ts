// Squall's packages as the evaluator sees them: functions that only note what they were given.
import { dirname } from "node:path";
import ts from "typescript";
import type { Site } from "../../engine/protocol/editor.js";
import { Evaluator } from "./evaluator.js";
import { Modules, type SourceReader } from "./modules.js";
import { type Declaration, emptySuite, type FileOutline, type Names, type SuiteOutline } from "./outline.js";
import { packsOf, type ParameterReader } from "./packs.js";
import { memberOf, recordOf, UNKNOWN, type Value } from "./value.js";
import { worldOf } from "./world.js";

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

  packages(readParameters: ParameterReader): Map<string, Value> {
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
      return { ...recordOf({ suite, fc, liveArguments: NOTHING }), isPartial: true };
    };
    return new Map([
      ["squall-fuzz", packageOf("soroban")],
      ["squall-fuzz/evm", packageOf("evm")],
      ["squall-fuzz/packs", packsOf(() => this.suites.at(-1), readParameters)],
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
    const suite = emptySuite(declared, chain, body?.call !== undefined);
    this.suites.push(suite);
    body?.call?.([this.context(suite)], site);
    return UNKNOWN;
  }

  private context(suite: SuiteOutline): Value {
    const loseTrack = (kind: Declaration["kind"]): void => {
      suite.isComplete = false;
      if (kind === "handler") suite.hasAllHandlers = false;
    };
    const declarer = (kind: Declaration["kind"], note: (it: Declaration, options?: Value) => void): Value => ({
      onEscape: () => loseTrack(kind),
      call: ([name, options], site) => {
        const declared = this.declaration(kind, name, site);
        if (declared) note(declared, options);
        else loseTrack(kind);
        return UNKNOWN;
      },
    });
    const gauge = (it: Declaration): void => void suite.gauges.push(it);
    const invariant = (it: Declaration): void => void suite.invariants.push(it);
    const context = recordOf({
      world: worldOf(suite, this.folder, () => this.evaluator.isCertain),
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
      unsolved: { call: ([, setUp], site) => setUp?.call?.([], site) ?? UNKNOWN },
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
}

export function discover(
  file: string,
  read: SourceReader,
  readParameters: ParameterReader = () => undefined,
): FileOutline {
  const discovery = new SuiteFinder(dirname(file));
  const { suites, evaluator } = discovery;
  const modules = new Modules(
    read,
    evaluator,
    discovery.packages(readParameters),
    () => (discovery.isComplete = false),
  );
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
  if (syntaxError || evaluator.isExhausted) {
    discovery.isComplete = false;
    for (const suite of suites) Object.assign(suite, { isComplete: false, hasAllHandlers: false, hasWholeCast: false });
  }
  const contracts = suites.flatMap((suite) => [...suite.contractFiles.map(({ path }) => path), ...suite.loadedWasm]);
  return {
    file,
    suites,
    isComplete: discovery.isComplete,
    syntaxError,
    sources: [...modules.loaded.keys()],
    dependencies: new Set([file, ...modules.sought, ...contracts]),
  };
}
