// How a suite uses its variables and functions. Nothing has enforced its types, so its usage outranks them.
import ts from "typescript";
import { isUsers } from "./library.js";
import { ASSIGNING, calleeName, fieldName, isAccess, isNamed, isOperation, unwrapped } from "./syntax.js";

const ADDING = ["push", "unshift", "add"];
const GUARDS = ["isArray", "isBuffer", "isInteger", "isParticipant", "isStrkey", "hasOwn"];

/** A value that is stored somewhere. Undefined stands for one of which nothing is known. */
export type Written = ts.Node | undefined;

type Key = ts.Symbol | ts.Declaration;

/** One field of an object literal has several symbols, and the `value` of every ghost has one declaration. */
const keyOf = (symbol: ts.Symbol): Key =>
  symbol.valueDeclaration && isUsers(symbol.valueDeclaration) ? symbol.valueDeclaration : symbol;

function append<Item>(lists: Map<Key, Item[]>, symbol: ts.Symbol | undefined, items: readonly Item[]): void {
  if (symbol) lists.set(keyOf(symbol), [...(lists.get(keyOf(symbol)) ?? []), ...items]);
}

/** The value whose type a node asks for. */
function subjectOfTest(node: ts.Node): ts.Expression | undefined {
  if (ts.isTypeOfExpression(node)) return node.expression;
  if (isOperation(node, ["instanceof"])) return node.left;
  if (isOperation(node, ["in"])) return node.right;
  const isGuard = ts.isCallExpression(node) && GUARDS.includes(calleeName(node) ?? "");
  return isGuard ? node.arguments[0] : undefined;
}

export class ValueUses {
  private readonly assigned = new Map<Key, Written[]>();
  private readonly keysAdded = new Map<Key, Written[]>();
  private readonly itemsAdded = new Map<Key, Written[]>();
  private readonly tested = new Set<ts.Symbol | undefined>();
  private readonly identifiers = new Map<string, ts.Identifier[]>();

  constructor(
    private readonly checker: ts.TypeChecker,
    nodes: readonly ts.Node[],
  ) {
    for (const node of nodes) {
      const subject = subjectOfTest(node);
      if (subject) this.tested.add(this.symbolOf(unwrapped(subject)));
      if (isOperation(node, ASSIGNING)) this.noteAssignment(unwrapped(node.left), node.right);
      else if (ts.isCallExpression(node)) this.noteCall(node);
      else if (ts.isIdentifier(node)) {
        if (!this.identifiers.has(node.text)) this.identifiers.set(node.text, []);
        this.identifiers.get(node.text)?.push(node);
      }
    }
  }

  /** What an expression names, seen through imports. */
  symbolOf(node: ts.Node): ts.Symbol | undefined {
    const symbol = this.checker.getSymbolAtLocation(
      ts.isElementAccessExpression(node) ? node.argumentExpression : node,
    );
    return symbol && symbol.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol;
  }

  /** Whether the suite asks what type a variable or a field has, and so is written for more than one. */
  isTested(node: ts.Expression): boolean {
    const symbol = this.symbolOf(node);
    return symbol !== undefined && this.tested.has(symbol);
  }

  /** The values that are assigned to a variable or a field after its first. */
  valuesOf(symbol: ts.Symbol): readonly Written[] {
    return this.assigned.get(keyOf(symbol)) ?? [];
  }

  /** What is put in a collection: its "keys", which `has` and `includes` look for, or its "items", which it gives out. */
  addedTo(collection: ts.Expression, part: "keys" | "items"): readonly Written[] {
    const symbol = this.symbolOf(unwrapped(collection));
    return (symbol && (part === "keys" ? this.keysAdded : this.itemsAdded).get(keyOf(symbol))) ?? [];
  }

  /** The calls of a named function, and whether it is also used in some other way. */
  callsOf(declaration: ts.SignatureDeclaration): { calls: ts.CallExpression[]; isPassedAround: boolean } {
    const owner = ts.isVariableDeclaration(declaration.parent) ? declaration.parent : declaration;
    const { name } = owner;
    if (!name || !ts.isIdentifier(name)) return { calls: [], isPassedAround: true };
    const uses = (this.identifiers.get(name.text) ?? [])
      .filter((it) => it !== name && !ts.isImportSpecifier(it.parent) && !ts.isExportSpecifier(it.parent))
      .filter((it) => ts.isShorthandPropertyAssignment(it.parent) || this.symbolOf(it)?.valueDeclaration === owner)
      .map((it) => (ts.isPropertyAccessExpression(it.parent) && it.parent.name === it ? it.parent : it));
    const calls = uses.flatMap((it) =>
      ts.isCallExpression(it.parent) && it.parent.expression === it ? it.parent : [],
    );
    return { calls, isPassedAround: calls.length < uses.length };
  }

  private noteAssignment(target: ts.Expression, value: Written): void {
    if (ts.isArrayLiteralExpression(target)) {
      const values = value && ts.isArrayLiteralExpression(value) ? value.elements : [];
      target.elements.forEach((element, at) => this.noteAssignment(element, values[at]));
    } else if (ts.isObjectLiteralExpression(target)) {
      for (const field of target.properties) {
        if (ts.isPropertyAssignment(field)) this.noteAssignment(field.initializer, undefined);
        else append(this.assigned, this.checker.getShorthandAssignmentValueSymbol(field), [undefined]);
      }
    } else if (isAccess(target) && !isNamed(fieldName(target))) {
      append(this.itemsAdded, this.symbolOf(target.expression), [value]);
      append(this.keysAdded, this.symbolOf(target.expression), [value]);
    } else append(this.assigned, this.symbolOf(target), [value]);
  }

  private noteCall(call: ts.CallExpression): void {
    const method = calleeName(call) ?? "";
    if (!ts.isPropertyAccessExpression(call.expression) || ![...ADDING, "set"].includes(method)) return;
    const collection = this.symbolOf(unwrapped(call.expression.expression));
    append(this.keysAdded, collection, method === "set" ? call.arguments.slice(0, 1) : call.arguments);
    append(this.itemsAdded, collection, method === "set" ? call.arguments.slice(1) : call.arguments);
  }
}
