// Works out the values of one call's fields. Some are known only once the contract has been watched with the rest.
import type { CallRequest, Operands } from "../../../contract/index.js";
import { addressOf, type Participant } from "../../../core/index.js";
import { fit, isSame } from "../../../infer/values/index.js";
import { type BridgeUnderTest, operandsOf } from "../bridge.js";
import { type ArgumentField, assemble, Unfillable } from "../interface/layout.js";
import { type SourceContext, THE_SOLVER, type ValueSource } from "../sources/value-source.js";
import type { PerformedCall, PlannedCall } from "./order-call.js";

/** A signature may cover a digest that is itself compared. */
const MOST_TRACES = 3;
const GARBLED_PAYLOAD = Buffer.alloc(8, 0xff);

export class CallDraft {
  private readonly values = new Map<string, unknown>();
  private readonly used = new Set<string>();
  /** Those that still hold a placeholder. */
  private pending: ArgumentField[] = [];

  constructor(
    private readonly bridge: BridgeUnderTest,
    private readonly planned: PlannedCall,
    private readonly context: SourceContext,
  ) {}

  /** The values that are in the arguments. Those inside an absent option are not. */
  get sent(): Map<string, unknown> {
    return new Map([...this.values].filter(([path]) => this.used.has(path)));
  }

  /**
   * It throws `Unfillable` if some field has no value.
   * @param repeated An earlier call whose values it keeps, but for who makes it.
   */
  complete(repeated: PerformedCall | undefined): CallRequest {
    this.fillFromSources(repeated);
    this.tamper();
    for (let traces = 0; traces < MOST_TRACES; traces++) {
      if (!this.fillOneFromOperands()) break;
    }
    for (const field of this.pending) {
      const late = this.lateKindOf(field);
      if (typeof late === "function") this.set(field, late(this.request().args, this.context));
    }
    return this.request();
  }

  private fillFromSources(repeated: PerformedCall | undefined): void {
    const { transition, tampering } = this.planned;
    const { layout, sources } = transition.plan;
    for (const field of layout.fields) {
      const source = sources.get(field.path)?.chosen;
      const isCaller = field.record === undefined && source === THE_SOLVER;
      this.set(field, repeated && !isCaller ? repeated.values.get(field.path) : source?.value(this.context));
      const isFinal = (repeated !== undefined && source?.late === "compared") || tampering?.edits.has(field.path);
      if (source?.late && !isFinal) this.pending.push(field);
    }
  }

  private tamper(): void {
    const { transition, tampering } = this.planned;
    if (!tampering) return;
    const honest = new Map(this.values);
    for (const field of transition.plan.layout.fields) {
      const edit = tampering.edits.get(field.path);
      if (edit) this.set(field, edit(honest, this.context));
    }
  }

  /** Gives one digest or signature what the contract is seen to want, and says whether it could. */
  private fillOneFromOperands(): boolean {
    const digests = this.pending.filter((field) => this.lateKindOf(field) === "compared");
    const signatures = this.pending.filter((field) => this.lateKindOf(field) === "signed");
    if (digests.length + signatures.length === 0) return false;
    const operands = operandsOf(this.bridge, this.request());
    // A signature comes last, as it may cover the rest.
    for (const field of [...digests, ...signatures]) {
      const value = digests.includes(field) ? this.comparedWith(field, operands) : this.signatureFor(operands);
      if (value === undefined) continue;
      this.values.set(field.path, value);
      this.pending = this.pending.filter((it) => it !== field);
      return true;
    }
    return false;
  }

  private comparedWith({ path, form }: ArgumentField, { comparisons }: Operands): unknown {
    const ours = this.values.get(path);
    const met = comparisons.findLast(({ left, right }) => isSame(left, ours) !== isSame(right, ours));
    return met && fit(isSame(met.left, ours) ? met.right : met.left, form, this.bridge.port.addresses);
  }

  private signatureFor({ signatures }: Operands): Uint8Array | undefined {
    const last = signatures.at(-1);
    return last && this.bridge.port.cryptography.sign(last.key, last.message);
  }

  private lateKindOf({ path }: ArgumentField): ValueSource["late"] {
    return this.planned.transition.plan.sources.get(path)?.chosen.late;
  }

  private set({ path, form }: ArgumentField, value: unknown): void {
    this.values.set(path, form.kind === "other" ? value : fit(value, form, this.bridge.port.addresses));
  }

  private request(): CallRequest {
    const { port, contract } = this.bridge;
    const { transition, garblesPayload } = this.planned;
    const { layout, branches, sender } = transition.plan;
    const args = assemble(layout, {
      valueAt: (path) => {
        this.used.add(path);
        if (this.values.get(path) !== undefined) return this.values.get(path);
        throw new Unfillable(`no value was found for ${path}`);
      },
      branchAt: (choicePoint) => branches.get(choicePoint)?.chosen,
      encode: (record, value) => (garblesPayload ? GARBLED_PAYLOAD : port.cryptography.encode(contract, record, value)),
    });
    const from = sender?.chosen.value(this.context) as Participant | undefined;
    return { contract, function: transition.name, args, sender: from && addressOf(from) };
  }
}
