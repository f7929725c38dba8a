// Follows one function of a contract through its modifiers, and through the functions and libraries that it calls.
import type { Expression, FunctionCall, FunctionDefinition, IfStatement, MemberAccess, Statement } from "solidity-ast";
import type { TokenMove } from "../../../contract/index.js";
import type { RawParameter } from "../abi/abi-type.js";
import type { Callable, Declarations } from "./declarations.js";
import {
  combined,
  type Gate,
  indexed,
  isInStorage,
  merged,
  negated,
  type Provenance,
  signedBy,
  UNKNOWN,
} from "./provenance.js";
import { moveOf } from "./token-moves.js";

interface Activation {
  readonly locals: Map<number, Provenance>;
  readonly returns: Provenance[];
  /** Whether some calls of the outermost function go round what is being walked. */
  isConditional: boolean;
}

const DEEPEST_CALL = 16;
const MOST_CALLS = 5000;

const isRevert = (expression: Expression): boolean =>
  expression.nodeType === "FunctionCall" &&
  expression.expression.nodeType === "Identifier" &&
  expression.expression.name === "revert";

function endingOf(statement: Statement | null | undefined): "revert" | "return" | undefined {
  if (statement?.nodeType === "Block") return endingOf(statement.statements?.at(-1));
  if (statement?.nodeType === "Return") return "return";
  const reverts = statement?.nodeType === "ExpressionStatement" && isRevert(statement.expression);
  return reverts || statement?.nodeType === "RevertStatement" ? "revert" : undefined;
}

const typeOf = ({ typeDescriptions }: Expression): string => typeDescriptions.typeString ?? "";

const nameOf = (callee: Expression): string =>
  callee.nodeType === "Identifier" ? callee.name : callee.nodeType === "MemberAccess" ? callee.memberName : "";

export class FunctionWalk {
  readonly decodes: { readonly path: string; readonly types: readonly RawParameter[] }[] = [];
  readonly moves = new Set<TokenMove>();
  readonly writes = new Set<string>();
  /** The variables that it writes under the sender. */
  readonly sendersWrites = new Set<string | undefined>();
  readonly emits = new Set<string>();
  readonly gates: Gate[] = [];
  private readonly running: Callable[] = [];
  callsOthers = false;
  private readsCoin = false;
  private paysForCall = false;
  private wraps = false;
  private calls = 0;
  private recoveries = 0;
  private activation: Activation = { locals: new Map(), returns: [], isConditional: false };

  /** @param parameterNames As the ABI has them. */
  constructor(
    private readonly declarations: Declarations,
    entry: FunctionDefinition,
    parameterNames: readonly string[],
  ) {
    this.enter(
      entry,
      parameterNames.map((path) => ({ path })),
    );
    // Coin that goes on to another contract's function is the price of a message.
    if (this.readsCoin && (this.wraps || !this.paysForCall)) this.moves.add("takes");
  }

  private enter(callable: Callable, args: readonly Provenance[]): Provenance {
    const { running, activation: outer, declarations } = this;
    if (running.includes(callable) || running.length >= DEEPEST_CALL || ++this.calls > MOST_CALLS) return UNKNOWN;
    const locals = new Map(callable.parameters.parameters.map(({ id }, at) => [id, args[at] ?? UNKNOWN]));
    const own: Activation = { locals, returns: [], isConditional: outer.isConditional };
    const isFunction = callable.nodeType === "FunctionDefinition";
    const results = isFunction ? callable.returnParameters.parameters : [];
    // Assembly is what points a variable at namespaced storage.
    for (const { id, storageLocation } of results)
      if (storageLocation === "storage") locals.set(id, { origin: "stored" });
    running.push(callable);
    this.activation = own;
    if (isFunction) {
      for (const { modifierName, arguments: given } of callable.modifiers) {
        const modifier = declarations.of(modifierName);
        if (modifier?.nodeType === "ModifierDefinition")
          this.enter(declarations.overrideOf(modifier), this.all(given ?? []));
      }
    }
    this.walk(callable.body);
    this.activation = outer;
    running.pop();
    const named = results.map(({ id }) => locals.get(id) ?? UNKNOWN);
    if (own.returns.length > 0) return merged(own.returns);
    return named.length > 1 ? { items: named } : (named[0] ?? UNKNOWN);
  }

  private demand(gate: Gate | undefined): void {
    if (gate && !this.activation.isConditional) this.gates.push(gate);
  }

  private walk(statement: Statement | null | undefined): void {
    switch (statement?.nodeType) {
      case "Block":
      case "UncheckedBlock":
        for (const inner of statement.statements ?? []) this.walk(inner);
        break;
      case "ExpressionStatement":
        this.evaluate(statement.expression);
        break;
      case "VariableDeclarationStatement": {
        const { declarations, initialValue } = statement;
        const value = this.evaluate(
          initialValue,
          declarations.map((it) => it?.name),
        );
        for (const [at, declared] of declarations.entries())
          if (declared)
            this.activation.locals.set(declared.id, declarations.length > 1 ? (value.items?.[at] ?? UNKNOWN) : value);
        break;
      }
      case "Return":
        if (statement.expression) this.activation.returns.push(this.evaluate(statement.expression));
        break;
      case "IfStatement":
        this.branch(statement);
        break;
      case "EmitStatement":
        this.emits.add(nameOf(statement.eventCall.expression));
        this.all(statement.eventCall.arguments);
        break;
      case "ForStatement":
      case "WhileStatement":
      case "DoWhileStatement":
        this.walk(statement.body);
        break;
      case "TryStatement":
        this.evaluate(statement.externalCall);
        break;
      default:
    }
  }

  private branch({ condition, trueBody, falseBody }: IfStatement): void {
    const { activation } = this;
    const { whenTrue, whenFalse } = this.evaluate(condition);
    const sides = [
      { body: trueBody, gate: whenTrue, other: falseBody },
      { body: falseBody, gate: whenFalse, other: trueBody },
    ];
    const wasConditional = activation.isConditional;
    for (const { body, gate, other } of sides) {
      const isOnlyWay = endingOf(other) === "revert";
      if (isOnlyWay) this.demand(gate);
      activation.isConditional ||= !isOnlyWay;
      if (endingOf(body) !== "revert") this.walk(body);
      activation.isConditional = wasConditional;
    }
    // Anyone who returns early has gone round what follows.
    activation.isConditional ||= sides.some(({ body, gate }) => endingOf(body) === "return" && !gate);
  }

  private all(expressions: readonly (Expression | null)[]): Provenance[] {
    return expressions.map((expression) => this.evaluate(expression));
  }

  /** @param names Those of the variables that it is for. */
  private evaluate(expression: Expression | null | undefined, names: readonly (string | undefined)[] = []): Provenance {
    switch (expression?.nodeType) {
      case "Literal":
        return { origin: /^(0|0x0*|false)$/.test(expression.value ?? "") ? "zero" : "literal" };
      case "Identifier":
        if (expression.name === "this") return { origin: "self" };
        return this.activation.locals.get(expression.referencedDeclaration ?? -1) ?? this.variable(expression);
      case "MemberAccess":
        return this.member(expression);
      case "IndexAccess":
        return indexed(this.evaluate(expression.baseExpression), this.evaluate(expression.indexExpression));
      case "UnaryOperation": {
        const operand = this.evaluate(expression.subExpression);
        if (["++", "--", "delete"].includes(expression.operator)) this.noteWrite(operand);
        return expression.operator === "!" ? negated(operand) : UNKNOWN;
      }
      case "BinaryOperation":
        return combined(
          expression.operator,
          this.evaluate(expression.leftExpression),
          this.evaluate(expression.rightExpression),
        );
      case "Conditional":
        return merged(this.all([expression.condition, expression.trueExpression, expression.falseExpression]).slice(1));
      case "TupleExpression": {
        const items = this.all(expression.components);
        return items.length === 1 ? (items[0] as Provenance) : { items };
      }
      case "Assignment":
        return this.assign(expression.leftHandSide, expression.rightHandSide);
      case "FunctionCall":
        return this.call(expression, names);
      default:
        return UNKNOWN;
    }
  }

  private variable(reference: Parameters<Declarations["of"]>[0]): Provenance {
    const declared = this.declarations.of(reference);
    return declared?.nodeType === "VariableDeclaration" ? { origin: "stored", variable: declared.name } : UNKNOWN;
  }

  private member(access: MemberAccess): Provenance {
    const { expression, memberName } = access;
    const builtIn = expression.nodeType === "Identifier" ? `${expression.name}.${memberName}` : "";
    if (builtIn === "msg.sender" || builtIn === "tx.origin") return { origin: "sender" };
    if (builtIn === "msg.value") {
      this.readsCoin = true;
      return { origin: "coin" };
    }
    const base = this.evaluate(expression);
    if (base.path !== undefined) return { path: `${base.path}.${memberName}` };
    return isInStorage(base) ? { ...base, variable: base.variable ?? memberName } : this.variable(access);
  }

  private noteWrite(target: Provenance): void {
    if (isInStorage(target) && target.variable !== undefined) this.writes.add(target.variable);
    if (target.origin === "member") this.sendersWrites.add(target.variable);
  }

  private assign(left: Expression, right: Expression): Provenance {
    const targets = left.nodeType === "TupleExpression" ? left.components : [left];
    const value = this.evaluate(
      right,
      targets.map((it) => (it ? nameOf(it) : undefined)),
    );
    for (const [at, target] of targets.entries()) {
      const isLocal = target?.nodeType === "Identifier" && !this.declarations.of(target);
      const own = targets.length > 1 ? (value.items?.[at] ?? UNKNOWN) : value;
      if (isLocal) this.activation.locals.set(target.referencedDeclaration ?? -1, own);
      else this.noteWrite(this.evaluate(target));
    }
    return value;
  }

  private decode({ arguments: [bytes, types] }: FunctionCall, names: readonly (string | undefined)[]): Provenance {
    const { path } = this.evaluate(bytes);
    if (path === undefined || !types) return UNKNOWN;
    const listed = types.nodeType === "TupleExpression" ? types.components : [types];
    const parameters = listed.flatMap((it, at) =>
      it ? { ...this.declarations.typeOfExpression(it), name: names[at] || `arg${at}` } : [],
    );
    this.decodes.push({ path, types: parameters });
    if (parameters.length === 1 && parameters[0]?.type === "tuple") return { path };
    const items = parameters.map(({ name }) => ({ path: `${path}.${name}` }));
    return items.length === 1 ? (items[0] as Provenance) : { items };
  }

  private call(call: FunctionCall, names: readonly (string | undefined)[]): Provenance {
    const sendsCoin = call.expression.nodeType === "FunctionCallOptions" && call.expression.names.includes("value");
    const callee = call.expression.nodeType === "FunctionCallOptions" ? call.expression.expression : call.expression;
    const name = nameOf(callee);
    const isReference = callee.nodeType === "Identifier" || callee.nodeType === "MemberAccess";
    const declared = isReference ? this.declarations.of(callee) : undefined;
    if (name === "decode" && !declared) return this.decode(call, names);
    const args = this.all(call.arguments);
    if (call.kind !== "functionCall") return call.kind === "typeConversion" ? (args[0] ?? UNKNOWN) : UNKNOWN;
    const base = callee.nodeType === "MemberAccess" ? this.evaluate(callee.expression) : undefined;
    const move = sendsCoin && name === "call" ? "releases" : moveOf(name, args);
    if (move) {
      this.moves.add(move);
      return UNKNOWN;
    }
    // A constructor may move tokens too.
    this.callsOthers ||= callee.nodeType === "NewExpression" && typeOf(call).startsWith("contract ");
    if (!declared) return this.builtIn(name, args, base);
    const isExternal = callee.nodeType === "MemberAccess" && typeOf(callee.expression).startsWith("contract ");
    if (isExternal && base?.origin !== "self") {
      const isView = declared.nodeType !== "FunctionDefinition" || ["view", "pure"].includes(declared.stateMutability);
      // Wrapping is no message.
      this.paysForCall ||= sendsCoin && args.length > 0;
      this.wraps ||= sendsCoin && args.length === 0;
      this.callsOthers ||= !isView && !sendsCoin;
      return answerOf(name, args, base ?? UNKNOWN, typeOf(call));
    }
    if (declared.nodeType !== "FunctionDefinition") return UNKNOWN;
    const { parameters } = declared.parameters;
    const bound = base && args.length < parameters.length ? [base] : [];
    const inOrder =
      call.names.length > 0
        ? parameters.slice(bound.length).map((it) => args[call.names.indexOf(it.name)] ?? UNKNOWN)
        : args;
    const isVirtual = callee.nodeType === "Identifier" || base?.origin === "self";
    return this.internalCall(
      isVirtual ? this.declarations.overrideOf(declared) : declared,
      [...bound, ...inOrder],
      typeOf(call),
    );
  }

  private builtIn(name: string, args: readonly Provenance[], base: Provenance | undefined): Provenance {
    if (name === "call" || name === "delegatecall") this.callsOthers = true;
    if (name === "require" || name === "assert") this.demand(args[0]?.whenTrue);
    if (base && (name === "push" || name === "pop")) this.noteWrite(base);
    // A role's name is often hashed on the spot.
    if (name === "keccak256" && args[0]?.origin === "literal") return { origin: "literal" };
    if (name !== "ecrecover") return UNKNOWN;
    this.recoveries++;
    return { origin: "signer" };
  }

  /** Libraries that check signatures are partly assembly, so they go by what they take and give. */
  private internalCall(callable: Callable, args: readonly Provenance[], resultType: string): Provenance {
    const before = this.recoveries;
    const result = this.enter(callable, args);
    const checksSignature = this.recoveries > before || /^(try)?recover|^isValidSignature/i.test(callable.name);
    const [only] = args;
    if (!checksSignature)
      return result === UNKNOWN && args.length === 1 && only?.path === undefined ? (only ?? result) : result;
    if (resultType === "address") return { origin: "signer" };
    if (resultType.startsWith("tuple(address,")) return { items: [{ origin: "signer" }] };
    const isStoredKey = resultType === "bool" && only?.origin === "stored" && !result.whenTrue;
    return isStoredKey ? { whenTrue: signedBy(only.variable) } : result;
  }
}

/** What another contract answers. One that is stored speaks for whoever stored it. */
function answerOf(
  name: string,
  args: readonly Provenance[],
  { origin, variable }: Provenance,
  type: string,
): Provenance {
  if (origin !== "stored") return UNKNOWN;
  const asked = `${variable ?? "a stored contract"}.${name}`;
  if (args.length === 0) return { origin: "stored", variable: `${asked}()` };
  const isOfCaller = args.some((it) => it.origin === "sender") && args.every((it) => it.origin !== undefined);
  return type === "bool" && isOfCaller
    ? { whenTrue: { kind: "role", text: `${asked} must know the caller` } }
    : UNKNOWN;
}
