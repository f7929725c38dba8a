// Turns an analysis into handlers, invariants and sequences.
import { inspect } from "node:util";
import {
  assert,
  Concern,
  type Declarations,
  type Ghost,
  type LoggedStep,
  type Moment,
  spell,
} from "../../../core/index.js";
import type { Analysis } from "./analysis.js";
import { isTokensRefusal, tookEffect } from "./behaviour.js";
import { cuesNear } from "./calibration.js";
import { assemble } from "./layout.js";
import type { Deed, History, Move } from "./model.js";
import { ORACLES } from "./oracles.js";
import { perform } from "./perform.js";
import { honestCue, honestPath, leadUpTo, rehearse, type Take } from "./rehearsal.js";
import { actOf, actorsOf, argumentsFor, type StepArgs, stepOf } from "./steps.js";
import { VIOLATIONS } from "./taxonomy.js";
import { situationOf, type Template } from "./templates.js";

interface Progress {
  readonly history: History;
  /** The last call that was not refused, whether or not it took effect. */
  readonly latest: Deed | undefined;
}

/** A function, since a ghost is saved by walking all that it holds, and a deed leads to the whole analysis. */
export type Book = () => Progress;

export function bookOf(progress: Progress): Book {
  const summary = (): string => progress.history.map(({ move, order }) => `${move.name} of order ${order}`).join(", ");
  return Object.assign(() => progress, { [inspect.custom]: summary });
}

/** The deadlines and lapses that a gap might aim at. */
export const momentsIn = (book: Book): Moment[] =>
  book().history.flatMap(({ deadlines, effect }) => [
    ...[deadlines?.fill ?? [], deadlines?.last ?? []]
      .flat()
      .map(({ unit, at }) => (unit === "seconds" ? at : Number(at))),
    ...effect.lapses,
  ]);

/** With its payload spelled out. */
function callText({ move: { name, recipe }, values }: Deed): string {
  const args = assemble(recipe.layout, {
    valueAt: (path) => values.get(path),
    wayAt: (fork) => recipe.ways.get(fork)?.chosen,
    encode: (_, value) => value as Uint8Array,
  });
  return `${name}(${spell(args).slice(1, -1)})`;
}

export class Declarer {
  private readonly played = new Set<string>();

  constructor(
    private readonly context: Declarations,
    private readonly analysis: Analysis,
    private readonly book: Ghost<Book>,
  ) {}

  /** @param accepted Templates whose violation is as intended. */
  declare(accepted: readonly string[]): void {
    const { moves, templates } = this.analysis;
    for (const name of new Set(moves.map((move) => move.name))) this.handler(name);
    for (const template of templates) {
      const name = `${template.function}.${template.violation}`;
      this.invariant(
        name,
        accepted.includes(name)
          ? { ...template, moves: [], doubt: undefined, exemption: "the suite accepts it" }
          : template,
      );
    }
    if (!accepted.includes("gated_fill")) this.gates();
    for (const move of moves) this.explore(move);
  }

  private movesOf(name: string): Move[] {
    return this.analysis.moves.filter((move) => move.name === name);
  }

  private handler(name: string): void {
    const { analysis, book } = this;
    const moves = this.movesOf(name);
    const { bridge } = analysis;
    // A tampered call must not be refused for a signature that the honest one did not need.
    const signers = [
      ...Object.values(bridge.parties),
      ...new Set(moves.flatMap(({ honest }) => honest.effect.signers)),
    ];
    this.context.handler(name, {
      actors: actorsOf(moves, analysis),
      panics: "reject",
      signers: () => signers,
      args: () => argumentsFor(moves, book.value().history, analysis),
      call: (actor, args) => {
        const { history } = book.value();
        const act = actOf(moves, actor, args, history, analysis);
        const deed = act && perform(bridge, act, history);
        if (!deed || deed.effect.error) return undefined;
        book.value = bookOf({ history: tookEffect(deed) ? [...history, deed] : history, latest: deed });
        return deed.effect.outputs.find(({ path }) => path === "return")?.value;
      },
    });
  }

  private sequence(name: string, takes: readonly Take[]): void {
    const isNew = (take: Take): boolean => takes.find(({ deed }) => deed.order === take.deed.order) === take;
    const steps = takes.map((take) => stepOf(take, this.analysis, isNew(take)));
    const key = spell(steps);
    if (this.played.size < this.played.add(key).size) this.context.sequence(`${name} ${this.played.size}`, steps);
  }

  private judge(template: Template, step: LoggedStep): boolean | undefined {
    const { analysis } = this;
    const { history: all, latest } = this.book.value();
    const deed = step.outcome.kind === "success" ? latest : undefined;
    const history = all.filter((it) => it !== deed);
    const act = actOf(this.movesOf(step.handler), step.actor, step.args as object as StepArgs, history, analysis);
    if (!act || !template.moves.includes(act.move) || step.calls.length === 0) return undefined;
    if (isTokensRefusal(step.outcome.error, analysis.bridge)) return undefined;
    const oracle = ORACLES[template.violation];
    const situation = situationOf(act, history, step);
    if (!oracle.applies(situation, analysis.bridge)) return undefined;
    const proof = deed && tookEffect(deed) ? oracle.proof(situation, deed, analysis.bridge) : undefined;
    // What a rehearsal broke has not held, whatever else is refused.
    if (!deed || !proof) return template.isBreached || template.doubt !== undefined ? undefined : true;
    const message = `${proof.text}.\nThe last call: ${callText(deed)}`;
    if (proof.excuse === undefined) assert.fail(message);
    if (template.isBreached) return undefined;
    throw new Concern(
      deed.twist?.copy?.slot.path ?? step.handler,
      `${proof.text}. ${proof.excuse}\nThe last call: ${callText(deed)}`,
      { warning: true },
    );
  }

  private invariant(name: string, template: Template): void {
    const { moves, doubt, exemption, sequences } = template;
    const isExempt = moves.length === 0 && doubt === undefined;
    this.context.invariant(
      name,
      ({ step }) => (moves.length > 0 && step?.handler === template.function ? this.judge(template, step) : undefined),
      {
        source: VIOLATIONS[template.violation],
        optional: isExempt,
        undecided: isExempt ? exemption : (doubt ?? "its sequences did not go as they did when they were rehearsed"),
      },
    );
    if (moves.length > 0) {
      for (const takes of sequences) this.sequence(name, takes);
    }
  }

  private gates(): void {
    const { gates } = this.analysis;
    if (gates.size === 0) return;
    const judge = (step: LoggedStep | undefined): boolean | undefined => {
      const fill = step?.outcome.kind === "success" && [...gates.keys()].find(({ name }) => name === step.handler);
      const gate = fill && gates.get(fill);
      if (!gate) return fill ? true : undefined;
      throw new Concern(fill.name, `only a stored authority can fill, by ${gate.kind}: ${gate.text}`, {
        warning: true,
      });
    };
    this.context.invariant("gated_fill", ({ step }) => judge(step), {
      source: "If one authority alone can fill, it can hold up every order.",
      optional: true,
      undecided: "no fill succeeded",
    });
  }

  /** The honest path, both sides of the deadline, and the tampering that only shows what the contract checks. */
  private explore(move: Move): void {
    const twists = this.analysis.twists.get(move)?.filter(({ breaks }) => !breaks) ?? [];
    const scripts = [
      honestPath(move),
      ...(move.lane.isLocal ? [] : [-1, 0, 1].flatMap((offset) => [cuesNear(move, offset) ?? []])),
      ...twists.map((twist) => [...leadUpTo(move), { ...honestCue(move), twist }]),
    ];
    for (const cues of scripts.filter((it) => it.length > 0))
      this.sequence(move.name, rehearse(this.analysis.bridge, cues));
  }
}
