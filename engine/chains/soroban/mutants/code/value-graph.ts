// What each value in a function is made of, followed through its locals. Memory is not followed.
import type { Body, Instruction, Signature } from "../listing.js";

export interface Value {
  /** The name of its instruction, or else `Parameter`, `Zero` for a local that was never set, or `Join`. */
  readonly name: string;
  /** The place of its instruction in the function's code. For a parameter, its number. */
  readonly at: number;
  /** For a join, the values that may be the one. */
  readonly operands: Value[];
  readonly users: Value[];
  readonly constant?: bigint;
  /** The function that a call goes to. */
  readonly callee?: number;
}

export interface ValueGraph {
  /** One for each instruction that can run and that takes or gives a value, in order. */
  readonly values: readonly Value[];
  /** What the function may return. */
  readonly results: readonly Value[];
}

interface State {
  readonly locals: Value[];
  readonly stack: Value[];
}

interface Label {
  readonly height: number;
  readonly results: number;
  /** The states in which it has been jumped to. */
  readonly arrivals: State[];
  /** For a loop, the joins of the locals that it sets. */
  readonly joins?: Map<number, Value>;
  /** For an `If`, the state with which its `Else` begins. */
  otherwise?: State;
}

const UNARY = /Eqz|Clz|Ctz|Popcnt|Wrap|Extend|Load|^MemoryGrow$/;

/** How many values an instruction takes and gives, for those that have no bearing on control or on locals. */
function arityOf({ name, immediates }: Instruction, signatures: readonly Signature[]): [number, number] {
  const [first = 0, second = 0] = immediates.map(Number);
  const callee = signatures[first];
  if (name === "Call" && callee) return [callee.parameters.length, callee.results.length];
  if (name === "CallIndirect") return [first + 1, second];
  if (/Const$|^GlobalGet$|^MemorySize$/.test(name)) return [0, 1];
  if (name === "Nop" || name === "DataDrop") return [0, 0];
  if (name === "Drop" || name === "GlobalSet") return [1, 0];
  if (name.endsWith("Select")) return [3, 1];
  if (UNARY.test(name)) return [1, 1];
  if (name.startsWith("Memory")) return [3, 0];
  return [2, name.includes("Store") ? 0 : 1];
}

function valueOf(name: string, at: number, operands: readonly Value[] = [], more: Partial<Value> = {}): Value {
  const value: Value = { name, at, operands: [], users: [], ...more };
  for (const operand of operands) addOperand(value, operand);
  return value;
}

function addOperand(user: Value, operand: Value): void {
  user.operands.push(operand);
  operand.users.push(user);
}

function joined(states: readonly State[], at: number): State | undefined {
  const [first] = states;
  const join = (part: keyof State): Value[] =>
    (first as State)[part].map((own, index) => {
      const values = new Set(states.map((state) => state[part][index] as Value));
      return values.size === 1 ? own : valueOf("Join", at, [...values]);
    });
  return first && { locals: join("locals"), stack: join("stack") };
}

function localsSetInLoop(code: readonly Instruction[], start: number): Set<number> {
  const set = new Set<number>();
  for (let at = start + 1, depth = 1; depth > 0; at++) {
    const { name, immediates } = code[at] as Instruction;
    if (name === "LocalSet" || name === "LocalTee") set.add(Number(immediates[0]));
    depth += name === "End" ? -1 : Number(["Block", "Loop", "If"].includes(name));
  }
  return set;
}

class GraphBuilder {
  readonly values: Value[] = [];
  /** Undefined in code that cannot run. */
  private state: State | undefined;
  private readonly labels: Label[];

  constructor(
    private readonly body: Body,
    { parameters, results }: Signature,
    private readonly signatures: readonly Signature[],
  ) {
    const zero = valueOf("Zero", -1, [], { constant: 0n });
    const locals = [...parameters.map((_, at) => valueOf("Parameter", at)), ...Array<Value>(body.locals).fill(zero)];
    this.state = { locals, stack: [] };
    this.labels = [{ height: 0, results: results.length, arrivals: [] }];
  }

  build(): ValueGraph {
    for (const [at, instruction] of this.body.code.entries()) {
      if (!this.nest(instruction, at) && this.state) this.step(instruction, at, this.state);
    }
    const results = this.state?.stack ?? [];
    this.forgetUnusedJoins(results);
    return { values: this.values, results };
  }

  /** Locals meet wherever paths do, though most are never read again. */
  private forgetUnusedJoins(results: readonly Value[]): void {
    const used = new Set([...this.values, ...results]);
    for (const value of used) for (const operand of value.operands) used.add(operand);
    for (const { users } of used) users.splice(0, users.length, ...users.filter((user) => used.has(user)));
  }

  /** Says whether the instruction was one that opens or closes a construct. */
  private nest({ name, immediates }: Instruction, at: number): boolean {
    const innermost = this.labels.at(-1) as Label;
    if (name === "Else") {
      this.jump(innermost);
      this.state = innermost.otherwise;
      innermost.otherwise = undefined;
    } else if (name === "End") {
      this.labels.pop();
      if (innermost.joins) return true;
      this.jump(innermost);
      this.state = joined([...innermost.arrivals, ...(innermost.otherwise ? [innermost.otherwise] : [])], at);
    } else if (name === "Block" || name === "If" || name === "Loop") {
      const { state } = this;
      if (name === "If" && state) this.values.push(valueOf(name, at, state.stack.splice(-1)));
      this.labels.push({
        height: state?.stack.length ?? 0,
        results: Number(immediates[0]),
        arrivals: [],
        joins: name === "Loop" ? this.enterLoop(at) : undefined,
        otherwise: name === "If" && state ? { locals: [...state.locals], stack: [...state.stack] } : undefined,
      });
    } else return false;
    return true;
  }

  private enterLoop(at: number): Map<number, Value> {
    const joins = new Map<number, Value>();
    const locals = this.state?.locals;
    if (!locals) return joins;
    for (const local of localsSetInLoop(this.body.code, at)) {
      locals[local] = valueOf("Join", at, [locals[local] as Value]);
      joins.set(local, locals[local]);
    }
    return joins;
  }

  private jump({ joins, arrivals, height, results }: Label): void {
    if (!this.state) return;
    const { locals, stack } = this.state;
    for (const [local, join] of joins ?? []) if (locals[local] !== join) addOperand(join, locals[local] as Value);
    const brought = stack.slice(stack.length - results);
    if (!joins) arrivals.push({ locals: [...locals], stack: [...stack.slice(0, height), ...brought] });
  }

  private step(instruction: Instruction, at: number, { locals, stack }: State): void {
    const { name, immediates } = instruction;
    const index = Number(immediates[0]);
    if (name === "LocalGet") stack.push(locals[index] as Value);
    else if (name === "LocalSet") locals[index] = stack.pop() as Value;
    else if (name === "LocalTee") locals[index] = stack.at(-1) as Value;
    else if (name.startsWith("Br") || name === "Return" || name === "Unreachable") {
      if (name === "BrIf" || name === "BrTable") this.values.push(valueOf(name, at, stack.splice(-1)));
      const depths = name === "Return" ? [this.labels.length - 1] : new Set(immediates.map(Number));
      for (const depth of depths) this.jump(this.labels.at(-1 - depth) as Label);
      if (name !== "BrIf") this.state = undefined;
    } else {
      const [takes, gives] = arityOf(instruction, this.signatures);
      const constant = name.endsWith("Const") ? BigInt(immediates[0] as string) : undefined;
      const callee = name === "Call" ? index : undefined;
      const value = valueOf(name, at, stack.splice(stack.length - takes), { constant, callee });
      this.values.push(value);
      if (gives > 0) stack.push(value);
    }
  }
}

export const valueGraphOf = (body: Body, signature: Signature, signatures: readonly Signature[]): ValueGraph =>
  new GraphBuilder(body, signature, signatures).build();

/** Whether two values are surely equal. */
export const isSame = (left: Value | undefined, right: Value | undefined): boolean =>
  left === right || (left?.constant !== undefined && left.constant === right?.constant);

/** A value, and all that are reached from it along `next`. */
export function closureOf(start: Value, next: (value: Value) => readonly Value[]): Value[] {
  const reached = new Set([start]);
  for (const value of reached) for (const other of next(value)) reached.add(other);
  return [...reached];
}
