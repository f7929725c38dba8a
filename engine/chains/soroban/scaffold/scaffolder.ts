// Soroban's part in running contracts that have no suite.
import type { Scaffolder, TypesFile, WritingOptions, WrittenSuite } from "../../../contract/scaffolder.js";
import { namesIn } from "../../../contract/set-up-plan.js";
import type { PlannedTarget } from "../../../contract/target.js";
import { interfaceOfSpec } from "../interface.js";
import { sha256 } from "../network.js";
import { SorobanScratchLedger } from "../scratch/scratch-ledger.js";
import { SorobanSnapshotLedger } from "../scratch/snapshot-ledger.js";
import { readWasm } from "../wasm-file.js";
import { type DeclarationFile, DECLARATIONS_HEADER, writeDeclarations } from "./declarations.js";
import { writeIntentsSource } from "./intents-source.js";
import { functionHandlersOf } from "./planned-handlers.js";
import { shortNamesOf } from "./short-names.js";
import { type ImportedTypes, Spelling } from "./spelling.js";
import { isAsset, subjectOf } from "./suite-contracts.js";
import { writeSuiteSource } from "./suite-source.js";
import { stateFileOf } from "./state-source.js";
import { siftTests } from "../test-states/sift.js";
import { SorobanTestLedger } from "../scratch/test-ledger.js";

const typesFile = (code: string, { source }: DeclarationFile): TypesFile => ({ name: `${code}.contract.d.ts`, source });

function writeSuite(target: PlannedTarget, { isDrawable, keptPathOf }: WritingOptions): WrittenSuite {
  const subject = subjectOf(target, isDrawable);
  const types = new Map<string, ImportedTypes>();
  const typed = keptPathOf ? subject.contracts.filter(({ wasm }) => !isAsset(wasm)) : [];
  for (const { code, wasm } of typed)
    types.set(code, { ...writeDeclarations(code, wasm.spec), module: `./${code}.contract.js` });
  const codes = subject.files.map(({ name }) => name);
  const spelling = new Spelling(keptPathOf, types, shortNamesOf(codes, namesIn(subject.plan)));
  const isBridge = target.kind === "contracts" && target.pack === "intents";
  const source = isBridge
    ? writeIntentsSource(subject, spelling, target.hints ?? {})
    : writeSuiteSource(subject, spelling);
  const handlers = (isBridge ? [] : subject.contracts).flatMap((contract) => functionHandlersOf(contract, subject));
  return {
    name: subject.name,
    source,
    typesFiles: [...types].map(([code, declarations]) => typesFile(code, declarations)),
    stateFile: keptPathOf && stateFileOf(subject),
    functionCount: handlers.length,
    shut: handlers.flatMap(({ name, shut, demand }) =>
      shut !== undefined && demand === "change" ? { handler: name, reason: shut } : [],
    ),
  };
}

export const sorobanScaffolder: Scaffolder = {
  typesHeader: DECLARATIONS_HEADER,
  readInterface: (path) => interfaceOfSpec(readWasm(path).spec),
  hashOf: (path) => sha256(readWasm(path).code).toString("hex"),
  typesFileOf: ({ name, path }) => typesFile(name, writeDeclarations(name, readWasm(path).spec)),
  openLedger: (files) => new SorobanScratchLedger(files),
  openSnapshot: (target) => new SorobanSnapshotLedger(target),
  siftTests,
  openTestState: (files, state) => new SorobanTestLedger(files, state),
  writeSuite,
};
