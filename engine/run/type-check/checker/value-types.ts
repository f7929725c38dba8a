// The types that an expression's value may have. The compiler's own answer would not do: it narrows a variable that a
// closure changes, and believes annotations that nothing has enforced. A list that holds `any` says nothing.
import ts from "typescript";
import { isFromSpec } from "./contract-modules.js";
import { isNothing, isPrimitive, type Kind, kindOf, subjectOf } from "./kinds.js";
import { isSqualls, isUsers } from "./library.js";
import { type StepTypes, stepTypesOf } from "./step-types.js";
import {
  ARITHMETIC,
  calleeName,
  fieldName,
  isAccess,
  isNamed,
  isOperation,
  LOGICAL,
  returnedBy,
  unwrapped,
} from "./syntax.js";
import { ValueUses, type Written } from "./usage.js";

/** None of them is a union. */
export type Types = readonly ts.Type[];

export class ValueTypes {
  readonly usage: ValueUses;
  /** The literals that have been found to be given to a parameter with no type, which may read more than they have. */
  readonly untypedArguments = new Set<ts.Node | undefined>();
  private readonly unknown: Types;
  private readonly known = new Map<ts.Node, Types>();
  private readonly kinds = new Map<ts.Type, Kind>();
  private readonly steps: StepTypes | undefined;

  constructor(
    readonly checker: ts.TypeChecker,
    nodes: readonly ts.Node[],
  ) {
    this.usage = new ValueUses(checker, nodes);
    this.unknown = [checker.getAnyType()];
    this.steps = stepTypesOf(nodes, checker);
  }

  readonly kindOf = (type: ts.Type): Kind => {
    if (!this.kinds.has(type)) this.kinds.set(type, kindOf(type, this.checker));
    return this.kinds.get(type) as Kind;
  };

  isKnown(types: Types): boolean {
    return types.length > 0 && types.every((type) => this.kindOf(type) !== "unknown");
  }

  /** Without null and undefined. */
  present(types: Types): Types {
    return types.filter((type) => !isNothing(this.kindOf(type)));
  }

  of(expression: ts.Expression): Types {
    const node = unwrapped(expression);
    if (!this.known.has(node)) {
      // What an expression that depends on itself is told.
      this.known.set(node, this.unknown);
      this.known.set(node, [...new Set(this.evaluate(node))]);
    }
    return this.known.get(node) as Types;
  }

  /** What a pattern such as `{ a, b }` takes apart. */
  ofPattern({ parent }: ts.ObjectBindingPattern): Types {
    return this.ofDeclaration(parent, this.at(parent.name));
  }

  /** What `has` or `includes` may find in a collection. */
  keysOf(collection: ts.Expression): Types {
    const keys = this.present(this.of(collection)).flatMap((type) => {
      const kind = this.kindOf(type);
      if (kind === "list") return this.members(type.getNumberIndexType());
      const [key] = kind === "map" || kind === "set" ? this.checker.getTypeArguments(type as ts.TypeReference) : [];
      return this.members(key);
    });
    return this.withWritten(keys, this.usage.addedTo(collection, "keys"));
  }

  private at(node: ts.Node): Types {
    return this.members(this.checker.getTypeAtLocation(node));
  }

  private members(type: ts.Type | undefined): Types {
    if (!type) return this.unknown;
    if (type.isUnion()) return type.types.flatMap((member) => this.members(member));
    // An empty array or a ghost of null is filled later with something that its type does not tell.
    if (type.flags & ts.TypeFlags.Never) return this.unknown;
    const stoodFor = this.stoodFor(type.getSymbol()?.name);
    return stoodFor ? stoodFor.flatMap((it) => (it === type ? this.unknown : this.members(it))) : [type];
  }

  /** The types behind a placeholder that the library has in place of `unknown`. */
  private stoodFor(name: string | undefined): Types | undefined {
    const usable = (types: Types | undefined): Types =>
      types?.length && !types.some((it) => /\$Step/.test(this.checker.typeToString(it))) ? types : this.unknown;
    if (name === "$StepArgs") return usable(this.steps?.args);
    if (name === "$StepValue") return usable(this.steps?.values);
    if (name !== "$AnyEventFields") return undefined;
    const fields = this.checker.resolveName("$eventFields", undefined, ts.SymbolFlags.Value, false);
    return fields ? [this.checker.getTypeOfSymbol(fields)] : this.unknown;
  }

  /** One literal stands for its whole kind, since the next call or assignment may bring another. */
  private widened(types: Types): Types {
    return types.length === 1 ? types.flatMap((it) => this.members(this.checker.getBaseTypeOfLiteralType(it))) : types;
  }

  private fits(type: ts.Type, declared: Types): boolean {
    const { checker } = this;
    // The compiler lets any string stand for a name, but a variable that is given one holds more than names.
    const isSameSubject = (it: ts.Type): boolean =>
      [undefined, subjectOf(type, checker)].includes(subjectOf(it, checker));
    const takes = (it: ts.Type): boolean => checker.isTypeAssignableTo(type, it) && isSameSubject(it);
    return this.kindOf(type) !== "unknown" && declared.some(takes);
  }

  /** An annotation or a cast holds unless the value is known, and is not what it says. */
  private reconciled(declared: Types, actual: Types): Types {
    const isWrong = this.isKnown(actual) && this.present(actual).some((type) => !this.fits(type, declared));
    return isWrong && this.isKnown(declared) ? this.widened(actual) : declared;
  }

  private withWritten(declared: Types, values: readonly Written[]): Types {
    const misfits = values.map((value) =>
      (value ? this.at(value) : this.unknown).filter((type) => !this.fits(type, declared)),
    );
    return [...declared, ...misfits.flatMap((types) => this.widened(types))];
  }

  private evaluate(node: ts.Expression): Types {
    if (ts.isIdentifier(node)) return this.orGuarded(node, this.ofVariable(node));
    if (isAccess(node)) {
      const name = fieldName(node);
      const declared = this.orGuarded(node, this.ofField(this.of(node.expression), name));
      // A write with a computed key may have reached any field of a record.
      const isRecord = this.of(node.expression).some((type) => this.kindOf(type) === "record");
      return isNamed(name) && !isRecord
        ? declared
        : this.withWritten(declared, this.usage.addedTo(node.expression, "items"));
    }
    if (ts.isCallExpression(node)) return this.ofCall(node);
    if (ts.isConditionalExpression(node)) return [...this.of(node.whenTrue), ...this.of(node.whenFalse)];
    if (ts.isAsExpression(node) || ts.isTypeAssertionExpression(node)) {
      const actual = this.of(node.expression);
      const isExact = (type: ts.Type): boolean =>
        isPrimitive(this.kindOf(type)) || type.getProperties().some((it) => isFromSpec(it.declarations?.[0]));
      return actual.every(isExact) ? this.reconciled(this.at(node), actual) : this.at(node);
    }
    return ts.isBinaryExpression(node) ? this.ofOperation(node) : this.at(node);
  }

  /** A test at run time, such as `instanceof`, may show more of a value, or that a branch is for other values. */
  private orGuarded(node: ts.Expression, declared: Types): Types {
    if (declared.some(({ flags }) => flags & ts.TypeFlags.Unknown)) return this.at(node);
    return this.usage.isTested(node) ? [...declared, ...this.at(node)] : declared;
  }

  private ofOperation(node: ts.BinaryExpression): Types {
    const isSum = isOperation(node, ["+"]);
    const isLogical = isOperation(node, LOGICAL);
    if (!isSum && !isLogical && !isOperation(node, ARITHMETIC)) return this.at(node);
    const left = this.of(node.left);
    const right = this.of(node.right);
    if (isLogical) return [...(isOperation(node, ["&&"]) ? left : this.presentOrUnknown(left)), ...right];
    const isAll = (kind: Kind): boolean[] =>
      [left, right].map((types) => this.presentOrUnknown(types).every((type) => this.kindOf(type) === kind));
    if (isSum && isAll("text").includes(true)) return [this.checker.getStringType()];
    // Mixing the two throws, so one operand tells, unless the other may be a string to add to.
    const gives = (kind: Kind): boolean => (isSum ? !isAll(kind).includes(false) : isAll(kind).includes(true));
    if (gives("bigint") === gives("number")) return this.unknown;
    return [gives("bigint") ? this.checker.getBigIntType() : this.checker.getNumberType()];
  }

  private presentOrUnknown(types: Types): Types {
    return this.present(types).length > 0 ? this.present(types) : this.unknown;
  }

  private ofVariable(node: ts.Identifier): Types {
    const symbol = this.usage.symbolOf(node);
    const declaration = symbol?.valueDeclaration;
    if (!symbol || !declaration || !isUsers(declaration)) return this.at(node);
    const declared = this.members(this.checker.getTypeOfSymbol(symbol));
    return this.withWritten(this.ofDeclaration(declaration, declared), this.usage.valuesOf(symbol));
  }

  private ofDeclaration(declaration: ts.Declaration, declared: Types): Types {
    if (ts.isParameter(declaration)) return this.ofParameter(declaration, declared);
    const isConstant = (ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.Const) !== 0;
    if (ts.isBindingElement(declaration) && ts.isObjectBindingPattern(declaration.parent)) {
      if (declaration.dotDotDotToken) return declared;
      const field = this.ofField(this.ofPattern(declaration.parent), fieldName(declaration));
      const { initializer } = declaration;
      return initializer ? [...this.presentOrUnknown(field), ...this.widened(this.of(initializer))] : field;
    }
    if (!ts.isVariableDeclaration(declaration) || !declaration.initializer) return declared;
    const initial = this.of(declaration.initializer);
    if (declaration.type) return this.reconciled(declared, initial);
    return isConstant ? initial : [...declared, ...this.widened(initial)];
  }

  private ofParameter(parameter: ts.ParameterDeclaration, declared: Types): Types {
    const { calls, isPassedAround } = this.usage.callsOf(parameter.parent);
    const position = parameter.parent.parameters.indexOf(parameter);
    if (parameter.dotDotDotToken) return declared;
    if (calls.length === 0) return parameter.type ? declared : (this.givenTo(parameter.parent, position) ?? declared);
    const given = calls.flatMap(({ arguments: args }) => {
      if (args.some(ts.isSpreadElement)) return this.unknown;
      const argument = args[position] ?? parameter.initializer;
      return argument ? this.widenedUnlessDeclared(this.of(argument), declared) : [this.checker.getUndefinedType()];
    });
    if (isPassedAround) return [...declared, ...given.filter((type) => !this.fits(type, declared))];
    if (parameter.type) return this.reconciled(declared, given);
    for (const type of given) this.untypedArguments.add(type.getSymbol()?.valueDeclaration);
    return parameter.initializer ? [...given, ...this.widened(this.of(parameter.initializer))] : given;
  }

  /** What a callback is given, where the compiler does not know the function that it is passed to. */
  private givenTo(callback: ts.Node, position: number): Types | undefined {
    const { parent: call } = callback;
    if (!ts.isCallExpression(call) || this.isKnown(this.present(this.at(call.expression)))) return undefined;
    const parameterOf = (type: ts.Type, at: number): Types => {
      const parameter = type.getCallSignatures()[0]?.parameters[at];
      return this.presentOrUnknown(this.members(parameter && this.checker.getTypeOfSymbol(parameter)));
    };
    // An accumulator's type depends on the overload.
    if (/^reduce/.test(calleeName(call) ?? "")) return this.unknown;
    const index = call.arguments.findIndex((it) => it === callback);
    const callbacks = this.presentOrUnknown(this.of(call.expression)).flatMap((type) => parameterOf(type, index));
    return callbacks.flatMap((type) => parameterOf(type, position));
  }

  private widenedUnlessDeclared(types: Types, declared: Types): Types {
    return this.isKnown(declared) && types.every((type) => this.fits(type, declared)) ? types : this.widened(types);
  }

  /** @param name Undefined for a computed key. */
  private ofField(owners: Types, name: string | undefined): Types {
    if (!this.isKnown(this.present(owners))) return this.unknown;
    const nothing = this.checker.getUndefinedType();
    const found = owners.map((owner): Types | undefined => {
      if (isNothing(this.kindOf(owner))) return undefined;
      const type = this.checker.getApparentType(owner);
      const field = name === undefined ? undefined : type.getProperty(name);
      if (field) return this.withWritten(this.members(this.checker.getTypeOfSymbol(field)), this.usage.valuesOf(field));
      const item = type.getStringIndexType() ?? (isNamed(name) ? undefined : type.getNumberIndexType());
      if (item) return [...this.members(item), nothing];
      return name === undefined ? this.unknown : undefined;
    });
    return found.some(Boolean) ? found.flatMap((types) => types ?? [nothing]) : this.unknown;
  }

  private ofCall(call: ts.CallExpression): Types {
    const callees = this.present(this.of(call.expression));
    const signatures = callees.flatMap((type) => type.getCallSignatures());
    const isPlain = signatures.length === callees.length && signatures.every((it) => !it.typeParameters);
    const absent = ts.isOptionalChain(call) ? [this.checker.getUndefinedType()] : [];
    const results =
      isPlain && this.isKnown(callees) ? [...signatures.flatMap((it) => this.resultOf(it)), ...absent] : this.at(call);
    if (signatures.some(({ declaration }) => declaration && isSqualls(declaration)) && this.hasWrongNumber(call))
      return results.some((type) => this.kindOf(type) === "bigint") ? this.unknown : results;
    const isTaken =
      ts.isPropertyAccessExpression(call.expression) && /^(get|at|pop|shift|find)$/.test(calleeName(call) ?? "");
    return isTaken ? this.withWritten(results, this.usage.addedTo(call.expression.expression, "items")) : results;
  }

  /** `least` and `greatest` are declared for bigints, and give back the numbers that they are given. */
  private hasWrongNumber({ arguments: args }: ts.CallExpression): boolean {
    return args.some((it) => this.of(it).some((type) => ["number", "unknown"].includes(this.kindOf(type))));
  }

  private resultOf(signature: ts.Signature): Types {
    const declared = this.members(signature.getReturnType());
    const { declaration } = signature;
    if (!declaration || !("body" in declaration) || !isUsers(declaration)) return declared;
    if (declaration.asteriskToken || ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Async) return declared;
    const actual = returnedBy(declaration).flatMap((it) => this.of(it));
    if (declaration.type || actual.length === 0) return this.reconciled(declared, actual);
    return [...this.widened(actual), ...declared.filter((type) => isNothing(this.kindOf(type)))];
  }
}
