// Who must sign each function, going by whose authority its calls used when their addresses were varied.
import { type FunctionUsage, isReference } from "../../../contract/set-up-plan.js";
import { withOperands } from "../../solver/index.js";
import { callerOf, isTokenParameter } from "../address-parameters.js";
import { USERS } from "../defaults.js";
import type { Attempt } from "./attempt.js";
import { functionIdOf } from "./move.js";
import type { MoveRunner } from "./move-runner.js";

export type Signing = Pick<FunctionUsage, "signingParameters" | "signingAdmins" | "tokenParameters">;

/** By parameter. Only those that are addresses themselves, and not those inside a struct. */
function namesPassed({ args, move }: Attempt): Map<string, string> {
  return new Map(
    move.form.inputs.flatMap(({ name, form }) => {
      const value = args[name];
      return form.kind === "address" && isReference(value) ? [[name, value.name] as const] : [];
    }),
  );
}

export class SignerBook {
  /** Everyone who had to sign anything. */
  readonly signers = new Set<string>();
  private readonly known = new Map<string, Signing>();

  constructor(private readonly runner: MoveRunner) {}

  /** From a call that took effect. The ledger must be as it met it. */
  learn(attempt: Attempt): void {
    for (const name of attempt.signers) this.signers.add(name);
    const id = functionIdOf(attempt.move);
    const earlier = this.known.get(id);
    // A function may ask for a signature in only some of its actions.
    const isNews =
      !earlier || (earlier.signingParameters.length + earlier.signingAdmins.length === 0 && attempt.signers.length > 0);
    if (isNews) this.known.set(id, this.signingOf(attempt));
  }

  /** @param furthest For a function that never took effect: the call that got furthest. */
  signingFor(id: string, furthest: Attempt | undefined): Signing | undefined {
    const known = this.known.get(id) ?? (furthest && this.guessFrom(furthest));
    const { book } = this.runner.draft;
    const admins = new Set(known?.signingAdmins.map((name) => book.currentName(name)));
    return known && { ...known, signingAdmins: [...admins].filter((name) => book.admins.includes(name)) };
  }

  /** A refused call has forgotten whose authority it used, but its code was seen to ask. */
  private askedIn(attempt: Attempt): readonly string[] {
    if (attempt.ending !== "refused") return attempt.signers;
    return attempt.operands.signers.flatMap((address) => this.runner.roster.nameOf(address) ?? []);
  }

  private signingOf(attempt: Attempt): Signing {
    const { runner } = this;
    const passed = namesPassed(attempt);
    const signing: string[] = [];
    const unsure: string[] = [];
    const unexplained = new Set(attempt.signers);
    for (const [parameter, name] of passed) {
      if (!attempt.signers.includes(name)) continue;
      const other = USERS.find((it) => !attempt.signers.includes(it)) ?? USERS.find((it) => it !== name) ?? name;
      const varied = runner.probe({
        ...attempt.move,
        assignment: withOperands(attempt.move.assignment, [[parameter, other]]),
      });
      const isAsked = this.askedIn(varied).includes(other) && !attempt.signers.includes(other);
      if (isAsked) signing.push(parameter);
      else if (varied.ending === "refused" || attempt.signers.includes(other)) unsure.push(parameter);
      if (isAsked && !this.askedIn(varied).includes(name)) unexplained.delete(name);
    }
    // The contract may have refused the other address before it asked for a signature.
    for (const parameter of unsure) {
      const name = passed.get(parameter) ?? "";
      if (!signing.some((it) => passed.get(it) === name)) signing.push(parameter);
      unexplained.delete(name);
    }
    const caller = callerOf(attempt.move.form.inputs)?.name;
    return {
      signingParameters: signing.sort((left, right) => Number(right === caller) - Number(left === caller)),
      signingAdmins: [...unexplained].filter((name) => !USERS.some((it) => it === name)),
      tokenParameters: this.tokensIn(attempt),
    };
  }

  /** If it never got far enough to ask, its likeliest caller is the best guess. */
  private guessFrom(attempt: Attempt): Signing {
    const asked = this.askedIn(attempt);
    const passed = namesPassed(attempt);
    const { form, contract } = attempt.move;
    const asks = this.runner.roster.contractNamed(contract)?.code.signatureCheckers.has(form.name);
    const caller = callerOf(form.inputs)?.name;
    const signing = [...passed].filter(([, name]) => asked.includes(name)).map(([parameter]) => parameter);
    const [likeliest] = asked.length === 0 && asks ? [caller] : [signing.find((it) => it === caller) ?? signing[0]];
    return {
      signingParameters: likeliest === undefined ? [] : [likeliest],
      signingAdmins: asked.filter((name) => name !== passed.get(likeliest ?? "")),
      tokenParameters: [],
    };
  }

  private tokensIn(attempt: Attempt): string[] {
    const passed = namesPassed(attempt);
    const isGivenToken = (name: string): boolean => this.runner.draft.assets.includes(passed.get(name) ?? "");
    return attempt.move.form.inputs
      .filter((it) => isGivenToken(it.name) && !isTokenParameter(it))
      .map(({ name }) => name);
  }
}
