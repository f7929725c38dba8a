// Which calls in a suite's source reach a contract. One that never ran cannot be asked, so this goes by set-up's values and the specs.
import type * as t from "@babel/types";
import { isParticipant } from "../../core/chain/participant.js";
import { bindingOf, functionNamed, initialOf } from "./scope.js";
import type { SetUpVariables } from "./set-up-variables.js";
import {
  bare,
  type CallSyntax,
  isCall,
  isFunction,
  isMember,
  lastNameOf,
  nodesIn,
  parentOf,
  type SourceFile,
} from "./source-file.js";

/** A function of some contract that the suite has. */
export interface Signature {
  readonly name: string;
  readonly inputs: readonly string[];
  readonly isView: boolean;
}

/** The most that some code can do to a contract. */
export type ContractAccess = "nothing" | "reads" | "writes";

const BUILT_IN = [Array, Map, Set, String, Promise, Uint8Array];
const isBuiltInMethod = (name: string): boolean => BUILT_IN.some(({ prototype }) => name in prototype);

const most = (reaches: readonly ContractAccess[]): ContractAccess =>
  (["writes", "reads"] as const).find((reach) => reaches.includes(reach)) ?? "nothing";

/** The name by which other code calls it. */
function nameOf(code: t.Function): string | undefined {
  const parent = parentOf(code);
  if (parent?.type === "VariableDeclarator") return lastNameOf(parent.id);
  if (parent?.type === "AssignmentExpression") return lastNameOf(parent.left);
  const named = "key" in code ? code.key : "id" in code && code.id ? code.id : parent && "key" in parent && parent.key;
  return named ? lastNameOf(named) : undefined;
}

function isImported(callee: t.Node): boolean {
  const binding = callee.type === "Identifier" ? bindingOf(callee) : undefined;
  const initial = binding && initialOf(binding);
  return (
    binding?.kind === "import" || (initial !== undefined && isCall(initial) && lastNameOf(initial.callee) === "require")
  );
}

/** Methods take one record, of the function's parameters. */
function fits({ arguments: [first, ...rest] }: CallSyntax, { name, inputs }: Signature): boolean {
  if (!first || rest.length > 0) return !first && inputs.length === 0 && !isBuiltInMethod(name);
  const record = bare(first);
  if (record.type !== "ObjectExpression") return inputs.length > 0 && !isBuiltInMethod(name);
  return record.properties.every((it) => it.type === "SpreadElement" || inputs.includes(lastNameOf(it.key) ?? ""));
}

export class ContractCalls {
  private readonly helpers: readonly t.Function[];
  private readonly reaches = new Map<t.Node, ContractAccess>();

  constructor(
    files: readonly SourceFile[],
    private readonly variables: SetUpVariables,
    private readonly signatures: readonly Signature[],
  ) {
    this.helpers = files.flatMap(({ nodes }) => nodes.filter(isFunction));
  }

  /** Of all the calls in some code, and of the suite's own functions that those run. */
  reachIn(code: t.Node): ContractAccess {
    const known = this.reaches.get(code);
    if (known) return known;
    // A function that calls itself reaches no more by that.
    this.reaches.set(code, "nothing");
    const reach = most(nodesIn(code).flatMap((node) => (isCall(node) ? this.reachOf(node) : [])));
    this.reaches.set(code, reach);
    return reach;
  }

  /** Of one call, and not of those in its arguments. */
  reachOf(call: CallSyntax): ContractAccess {
    const direct = this.directReachOf(call);
    return direct === "nothing" ? most(this.helpersOf(call).map((helper) => this.reachIn(helper))) : direct;
  }

  /** The suite's own functions that a call runs, or is given by name. */
  helpersOf(call: CallSyntax): t.Function[] {
    const callee = bare(call.callee);
    const name = lastNameOf(callee);
    const isByName = name !== undefined && (isImported(callee) || (isMember(callee) && !isBuiltInMethod(name)));
    const named = [callee, ...call.arguments].flatMap((it) => (it.type === "Identifier" && functionNamed(it)) || []);
    return [...named, ...(isByName ? this.helpers.filter((helper) => nameOf(helper) === name) : [])];
  }

  private directReachOf(call: CallSyntax): ContractAccess {
    const callee = bare(call.callee);
    const namesakes = this.signatures.filter(({ name }) => name === lastNameOf(callee));
    const reachOf = (all: readonly Signature[]): ContractAccess =>
      most(all.map(({ isView }) => (isView ? "reads" : "writes")));
    const values = this.valuesOf(isMember(callee) ? callee.object : callee);
    if (isMember(callee) && values.length > 0) {
      if (!values.some((value) => isParticipant(value) && !("address" in value && typeof value.address === "string")))
        return "nothing";
      return namesakes.length > 0 ? reachOf(namesakes) : "writes";
    }
    const declaration = callee.type === "Identifier" ? bindingOf(callee)?.node : undefined;
    const isTakenApart = declaration?.type === "VariableDeclarator" && declaration.id.type === "ObjectPattern";
    return isMember(callee) || isTakenApart ? reachOf(namesakes.filter((it) => fits(call, it))) : "nothing";
  }

  /** None, unless it is a variable of set-up. */
  private valuesOf(expression: t.Node): unknown[] {
    const node = bare(expression);
    const binding = node.type === "Identifier" ? bindingOf(node) : undefined;
    return binding ? this.variables.valuesOf(binding.name) : [];
  }
}
