// What a step's `args` and `outcome.value` may be, going by the suite's own handlers.
import ts from "typescript";
import { isSqualls } from "./library.js";
import { calleeName } from "./syntax.js";

export interface StepTypes {
  readonly args: readonly ts.Type[];
  readonly values: readonly ts.Type[];
}

/** The options that a call gives to the `handler` of a suite's context, under whatever name. Null if they are unknown. */
function handlerOptions(call: ts.CallExpression, checker: ts.TypeChecker): ts.Type | null | undefined {
  const [, options] = call.arguments;
  if (!options || call.arguments.length > 2) return undefined;
  const declaration = checker.getTypeAtLocation(call.expression).getCallSignatures()[0]?.declaration?.parent;
  const isSquallsOwn = declaration && isSqualls(declaration) && ts.isPropertySignature(declaration);
  if (isSquallsOwn && declaration.name.getText() === "handler") return checker.getTypeAtLocation(options);
  return calleeName(call) === "handler" ? null : undefined;
}

/** Undefined if some handler is declared where the check cannot see it, as in a pack. */
export function stepTypesOf(nodes: readonly ts.Node[], checker: ts.TypeChecker): StepTypes | undefined {
  const importsPack = nodes.filter(ts.isImportDeclaration).some(({ moduleSpecifier }) => {
    const { text } = moduleSpecifier as ts.StringLiteral;
    return !/^(\.|node:|fast-check$|squall-fuzz(\/core|\/evm)?$)/.test(text);
  });
  const all = nodes.filter(ts.isCallExpression).map((call) => handlerOptions(call, checker));
  if (importsPack || all.includes(null)) return undefined;
  const unknown = checker.getAnyType();
  const resultOf = (owner: ts.Type, name: string): ts.Type | undefined => {
    const member = owner.getProperty(name);
    if (!member) return owner.flags & ts.TypeFlags.Object ? undefined : unknown;
    const [signature, other] = checker.getNonNullableType(checker.getTypeOfSymbol(member)).getCallSignatures();
    return signature && !other ? signature.getReturnType() : unknown;
  };
  const drawnBy = (arbitrary: ts.Type): ts.Type => {
    const [drawn] =
      arbitrary.getSymbol()?.name === "Arbitrary" ? checker.getTypeArguments(arbitrary as ts.TypeReference) : [];
    return drawn ?? unknown;
  };
  const handlers = all.flatMap((options) => options ?? []);
  // A sequence or a start may give a handler arguments that it does not draw.
  const hasSequences = nodes.some(
    (node) => ts.isCallExpression(node) && ["sequence", "start"].includes(calleeName(node) ?? ""),
  );
  return {
    args: hasSequences ? [unknown] : handlers.flatMap((options) => resultOf(options, "args") ?? []).map(drawnBy),
    values: handlers.map((options) => resultOf(options, "call") ?? unknown),
  };
}
