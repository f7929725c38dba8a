// Works out the values of one call's fields. Some are known only once the contract has been watched with the rest.
import type { CallRequest, Operands } from "../../../contract/index.js";
import { addressOf, type Participant } from "../../../core/index.js";
import { fit, isSame } from "../../../infer/values/index.js";
import { type BridgeUnderTest, operandsOf } from "../bridge.js";
import { encodeAbi, encodePacked } from "../interface/abi-payloads.js";
import { type ArgumentField, assemble, type Payload, PAYMENT, Unfillable } from "../interface/layout.js";
import { isSignaturePart, partOf } from "../sources/signature-sources.js";
import { type SourceContext, THE_SOLVER, type ValueSource } from "../sources/value-source.js";
import type { PerformedCall, PlannedCall } from "./order-call.js";

/** A signature may cover a digest that is itself compared. */
const MOST_TRACES = 5;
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
    this.follow();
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
    const { layout } = transition.plan;
    for (const field of layout.fields) {
      const source = this.sourceOf(field);
      const isCaller = field.record === undefined && source === THE_SOLVER;
      this.set(field, repeated && !isCaller ? repeated.values.get(field.path) : source?.value(this.context));
      // Whoever repeats a deposit has only the signature that the depositor gave.
      const isKept = source?.late === "compared" || (source?.signer !== undefined && transition.stage === "deposit");
      const isFinal = (repeated !== undefined && isKept) || tampering?.edits.has(field.path);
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

  private follow(): void {
    for (const field of this.planned.transition.plan.layout.fields) {
      const follows = this.sourceOf(field)?.follows;
      if (follows) this.set(field, follows(this.values));
    }
  }

  /** Gives one digest or signature what the contract is seen to want, and says whether it could. */
  private fillOneFromOperands(): boolean {
    const digests = this.pending.filter((field) => this.lateKindOf(field) === "compared");
    const signatures = this.pending.filter((field) => this.lateKindOf(field) === "signed");
    if (digests.length + signatures.length === 0) return false;
    const operands = operandsOf(this.bridge, { ...this.request(), isFar: this.planned.tampering?.far === "made" });
    // A signature comes last, as it may cover the rest.
    for (const field of [...digests, ...signatures]) {
      const value = digests.includes(field) ? this.comparedWith(field, operands) : this.signatureFor(field, operands);
      if (value === undefined) continue;
      const filled = isSignaturePart(field)
        ? signatures.filter((it) => this.sourceOf(it) === this.sourceOf(field))
        : [field];
      for (const each of filled) this.values.set(each.path, partOf(each, value));
      this.pending = this.pending.filter((it) => !filled.includes(it));
      return true;
    }
    return false;
  }

  private comparedWith({ path, form, role }: ArgumentField, { comparisons }: Operands): unknown {
    const ours = this.values.get(path);
    const others = comparisons.flatMap(({ left, right }) =>
      isSame(left, ours) === isSame(right, ours) ? [] : [isSame(left, ours) ? right : left],
    );
    // A contract asks whether it was paid at all, as well as how much.
    const met = others.findLast((other) => role !== "payment" || !isSame(other, 0));
    return met === undefined ? met : fit(met, form, this.bridge.port.addresses);
  }

  private signatureFor(field: ArgumentField, { signatures, digests }: Operands): Uint8Array | undefined {
    const { cryptography, addresses } = this.bridge.port;
    const source = this.sourceOf(field);
    if (!source?.signer) {
      const last = signatures.at(-1);
      return last && cryptography.sign(last.key, last.message);
    }
    const placeholder = source.value(this.context);
    const check = digests.find((it) => "signature" in it && isSame(it.signature, placeholder));
    const signer = source.signer === this.bridge.parties.solver ? this.context.solver : source.signer;
    return check && cryptography.sign(addresses.bytesOf(addressOf(signer)), check.digest);
  }

  private sourceOf({ path }: ArgumentField): ValueSource | undefined {
    return this.planned.transition.plan.sources.get(path)?.chosen;
  }

  private lateKindOf(field: ArgumentField): ValueSource["late"] {
    return this.sourceOf(field)?.late;
  }

  private set(field: ArgumentField, value: unknown): void {
    const { path, form } = field;
    this.values.set(path, form.kind === "other" ? value : fit(partOf(field, value), form, this.bridge.port.addresses));
  }

  private request(): CallRequest {
    const { port, contract, methods } = this.bridge;
    const { transition, garblesPayload, tampering } = this.planned;
    const { layout, branches, sender } = transition.plan;
    const valueAt = (path: string): unknown => {
      this.used.add(path);
      if (this.values.get(path) !== undefined) return this.values.get(path);
      throw new Unfillable(`no value was found for ${path}`);
    };
    const encode = ({ record, encoding }: Payload, value: unknown): Uint8Array => {
      if (encoding === "own") return port.cryptography.encode(contract, record.name, value);
      if (encoding === "packed") return encodePacked(record, value, port.addresses);
      return encodeAbi(record, value, encoding === "flat abi", port.addresses);
    };
    const args = assemble(layout, {
      valueAt,
      branchAt: (choicePoint) => branches.get(choicePoint)?.chosen,
      encode: garblesPayload ? (): Uint8Array => GARBLED_PAYLOAD : encode,
    });
    const from = sender && (tampering?.caller ?? (sender.chosen.value(this.context) as Participant | undefined));
    return {
      contract,
      function: methods.get(transition.name) ?? transition.name,
      args,
      sender: from && addressOf(from),
      attached: layout.entry.isPayable ? (valueAt(PAYMENT.path) as bigint) : undefined,
      isFar: tampering?.far !== undefined,
    };
  }
}
