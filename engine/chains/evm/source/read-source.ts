// What a contract's source shows, in the port's terms.
import type { FunctionDefinition } from "solidity-ast";
import type { DecodedArgument, FixedAddress, FunctionFacts, SourceFacts } from "../../../contract/source-facts.js";
import { messageOf, SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import { parseFields } from "../abi/abi-type.js";
import type { ContractAbi } from "../abi/contract-abi.js";
import type { Artifact } from "../artifacts/artifact.js";
import { methodsOf } from "../client.js";
import { namedFormsOf } from "../port/evm-interface.js";
import { type Declaration, Declarations } from "./declarations.js";
import { FunctionWalk } from "./function-walk.js";
import { type SyntaxTrees, syntaxTreesOf } from "./syntax-trees.js";

export interface ReadSource extends Pick<SyntaxTrees, "declared"> {
  readonly facts: SourceFacts;
}

function decodedBy({ decodes }: FunctionWalk): DecodedArgument[] {
  const distinct = new Map(
    decodes.map((it) => [JSON.stringify([it.path, it.types.map((type) => ({ ...type, name: "" }))]), it]),
  );
  return [...distinct.values()].map(({ path, types }) => {
    const fields = namedFormsOf(parseFields(types));
    const form = fields.length === 1 ? fields[0]?.form : undefined;
    if (form?.kind === "record") return { path, record: form, isFlat: false };
    const name = `(${fields.map((field) => field.name).join(", ")})`;
    return { path, record: { kind: "record", name, fields }, isFlat: true };
  });
}

function fixedAddressIn(member: Declaration): FixedAddress | [] {
  if (member.nodeType !== "VariableDeclaration") return [];
  let { value } = member;
  while (value?.nodeType === "FunctionCall" && value.kind === "typeConversion") value = value.arguments[0];
  const address = value?.nodeType === "Literal" ? (value.value ?? "").toLowerCase() : "";
  const typeName = /^contract (\w+)/.exec(member.typeDescriptions.typeString ?? "")?.[1] ?? "";
  return /^0x[\da-f]{40}$/.test(address) ? { name: member.name, typeName, address } : [];
}

export function factsOf({ units }: Pick<SyntaxTrees, "units">, abi: ContractAbi): SourceFacts {
  const declarations = new Declarations(units, abi.compiled.name);
  const definitions = declarations.members.filter(
    (it): it is FunctionDefinition => it.nodeType === "FunctionDefinition" && it.implemented,
  );
  const walks = [...methodsOf(abi)].flatMap(([method, { selector, inputs, isView }]) => {
    const entry = isView ? undefined : definitions.find(({ functionSelector }) => functionSelector === selector);
    const names = inputs.fields.map(({ name }) => name);
    return entry ? [[method, new FunctionWalk(declarations, entry, names)] as const] : [];
  });
  // A role that anyone can take is no gate.
  const open = new Set(walks.flatMap(([, { gates, sendersWrites }]) => (gates.length > 0 ? [] : [...sendersWrites])));
  const factsFrom = (walk: FunctionWalk): FunctionFacts => {
    const gate = walk.gates.find(({ variable }) => variable === undefined || !open.has(variable));
    return {
      decodes: decodedBy(walk),
      moves: [...walk.moves],
      callsOthers: walk.callsOthers,
      writes: [...walk.writes],
      emits: [...walk.emits],
      gate: gate && { kind: gate.kind, text: gate.text },
    };
  };
  return {
    functions: new Map(walks.map(([method, walk]) => [method, factsFrom(walk)])),
    addresses: declarations.members.flatMap(fixedAddressIn),
  };
}

export function readSource(artifact: Artifact, abi: ContractAbi): ReadSource | undefined {
  const trees = syntaxTreesOf(artifact);
  try {
    return trees && { facts: factsOf(trees, abi), declared: trees.declared };
  } catch (error) {
    // Only the compiler knows all of a tree's shapes, so a damaged one shows as a part that is missing.
    if (!(error instanceof TypeError)) throw error;
    const file = displayPath(artifact.files[0] ?? "");
    throw new SuiteError(
      `the syntax tree in the build-info of ${file} is damaged, so build it again: ${messageOf(error)}`,
      null,
    );
  }
}
