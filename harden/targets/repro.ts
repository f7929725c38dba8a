// The `.squall` parser.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { globSync } from "tinyglobby";
import { ROOT } from "../../bench/figures.js";
import { chainFlagFields } from "../../engine/chains/registry.js";
import { spellFields } from "../../engine/core/values/spell.js";
import { withConfirmation } from "../../engine/repro/confirm.js";
import { evaluateFields } from "../../engine/repro/evaluate.js";
import { formatRepro } from "../../engine/repro/format.js";
import { parseRepro } from "../../engine/repro/parse.js";
import { printPlan } from "../../engine/repro/print-plan.js";
import { planOf } from "../../engine/repro/read-plan.js";
import { settingsOf } from "../../engine/repro/settings.js";
import type { FieldNode, Repro } from "../../engine/repro/syntax.js";
import { type MakeTarget, texts } from "../target.js";

const HEAD = 'squall 1\nsuite "s" from "./s.squall.ts"\n';
const EVERYTHING = `${HEAD}with auth: real, ttl: {minPersistent: 10, minTemporary: 5, max: 99}, others: ["./o.wasm"]
# a comment
@"a b" "c d"(n: -1.5e3, big: 1_000n, bytes: 0x00ff, text: "\\u00e9\\n", list: [none, true, {a: bob}], m: map {1 => [2]}) -> success
wait 200 ledgers 1h
alice f() -> contract_error Oops
expect violation "it holds"
found warning odd
accept odd because "it is meant"
accept "it holds" up to 1_000n because "dust"
accept deposit(amount: 1n)
found on code: "00000001", setup: "00000002", handlers: "00000003", invariant: "00000004", steps: "00000005"
confirmed on code: "00000006", later: "00000007"   # by hand
`;

const WITH_SET_UP = `squall 2
suite "s" from "./s.wasm"
setup user alice
setup admin @"the admin" at "GA"
setup token USDC
setup oracle feed(tokens: [USDC])
setup borrower taker(lender: feed, callback: "on_loan", arity: 2, returns: 1n, tokens: [USDC])
setup stand_in oracle(price: {arity: 1, returns: {at: "now", of: USDC, n: map {1 => 0x00}}})
setup blank child(start: 2)
setup law "covered"(kind: "covers", total: {holder: s, token: USDC}, of: [[s, "Owed", "*", 0]], held: 9, warns: false)
setup fund USDC(to: [alice, @"the admin"], amount: 10n)
setup approve USDC(from: [alice], spender: s, amount: 5n, ledgers: 100)
setup deploy s(key: alice@public_key, own: s@code, other: child@blank)
setup deploy second() from s stuck {refusal: "no", advice: "mend it"}
setup initialize s init(rate: 3) by [@"the admin"]
setup wait 1h
setup call s create()
setup adopt pool from s
setup handler pool swap(signers: ["to"], admins: [@"the admin"], tokens: ["sell"])
setup deposit(amount: 1n)
`;

const BASIS = { code: "1", setup: "2", handlers: "3", invariant: "4", steps: "5" };

const commentsOf = ({ comments }: Repro): string[] => comments.map(({ text }) => text);

const valuesOf = (fields: readonly FieldNode[]): Record<string, unknown> => evaluateFields(fields, ({ name }) => name);

/** All that it says, without where. */
function meaningOf(repro: Repro): unknown {
  const { plan } = planOf(repro);
  return [plan && printPlan(plan), meaningOfSteps(repro)];
}

const meaningOfSteps = ({ suite, settings, lines, found, expected, warned, accepted, foundOn }: Repro): unknown => [
  [suite?.name.text, suite?.from.text, spellFields(valuesOf(settings))],
  lines.map((it) =>
    it.kind === "wait"
      ? it.gap
      : [it.actor.text, it.handler.text, spellFields(valuesOf(it.args)), it.outcome?.kind.text],
  ),
  [found, expected, warned].map((all) => all.map(({ text }) => text)),
  accepted.map(({ source, upTo, reason }) => [source.text, upTo?.toString(), reason]),
  [...(foundOn?.digests ?? [])],
];

export const target: MakeTarget = (isPlanted) => {
  const format = isPlanted ? (source: string): string => formatRepro(source).replace(/^wait .*$/m, "") : formatRepro;
  return {
    seeds: [
      ...texts(EVERYTHING, WITH_SET_UP),
      ...globSync("examples/*/*.squall", { cwd: ROOT, absolute: true })
        .sort()
        .map((file) => readFileSync(file)),
    ],
    delimiters: texts(
      "(",
      ")",
      "[",
      "]",
      "{",
      "}",
      '"',
      "\\",
      "\n",
      "\r",
      ",",
      ":",
      "#",
      "@",
      "=>",
      "9",
      "a",
      " ",
      "(\n",
      "wait ",
      "setup ",
      "accept ",
    ),
    nested: (depth) => Buffer.from(`${HEAD}alice f(a: ${"[".repeat(depth)}${"]".repeat(depth)})`),
    evaluate(input) {
      const source = new TextDecoder().decode(input);
      const repro = parseRepro(source);
      const lines = source.split(/\r\n?|\n/);
      const { plan, problems: ofPlan } = planOf(repro);
      const ofSettings = settingsOf(repro, chainFlagFields).problems;
      for (const { start, end } of [
        ...repro.problems,
        ...ofSettings,
        ...ofPlan,
        ...repro.setUp,
        ...repro.lines,
        ...repro.accepted,
      ]) {
        assert.ok(
          start.offset >= 0 && start.offset <= end.offset && end.offset <= source.length,
          "a span is outside the text",
        );
        assert.ok(
          start.column >= 1 && start.column <= (lines[start.line - 1]?.length ?? -1) + 1,
          "a place is outside its line",
        );
      }
      if (repro.problems.length > 0) return { refusals: repro.problems.map(({ message }) => message) };
      if (plan && ofPlan.length === 0) {
        const printed = printPlan(plan);
        const again = parseRepro(['squall 2\nsuite s from "s.wasm"', ...printed].join("\nsetup "));
        const read = planOf(again);
        assert.deepEqual(
          [again.problems, read.problems, read.plan && printPlan(read.plan)],
          [[], [], printed],
          "its set-up does not read back",
        );
      }
      const formatted = format(source);
      assert.deepEqual(meaningOf(parseRepro(formatted)), meaningOf(repro), "formatting changed what it says");
      assert.equal(format(formatted), formatted, "formatting twice differs from once");
      const confirmed = parseRepro(withConfirmation(source, BASIS));
      assert.deepEqual(
        [confirmed.problems, meaningOf(confirmed)],
        [[], meaningOf(repro)],
        "confirming changed what it says",
      );
      assert.deepEqual(
        Object.fromEntries(confirmed.confirmedOn?.digests ?? []),
        BASIS,
        "its confirmation does not read back",
      );
      assert.deepEqual(commentsOf(confirmed), commentsOf(repro), "confirming changed a comment");
      for (const line of repro.lines.filter((it) => it.kind === "call")) {
        const spelled = spellFields(valuesOf(line.args));
        const [again] = parseRepro(`${HEAD}a b(${spelled})`).lines;
        assert.equal(
          again?.kind === "call" && spellFields(valuesOf(again.args)),
          spelled,
          "its values do not read back",
        );
      }
      return { digest: meaningOf(repro) };
    },
  };
};
