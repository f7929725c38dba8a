// A plan in the words of a repro's `setup` lines, which is also how a report holds it.
import {
  type FunctionUsage,
  isReference,
  type PlanAction,
  type PlannedMock,
  referenceTo,
  type SetupPlan,
  type TestState,
} from "../contract/set-up-plan.js";
import { type Fields, isRecord } from "../core/values/plain-data.js";
import { spell, spellKey, spellName } from "../core/values/spell.js";
import { printGap } from "./gaps.js";

const fieldsText = (fields: Fields): string =>
  Object.entries(fields)
    .map(([key, value]) => `${spellKey(key)}: ${valueText(value)}`)
    .join(", ");

function valueText(value: unknown): string {
  if (isReference(value)) return spellName(value.name) + (value.$ref === "address" ? "" : `@${value.$ref}`);
  if (Array.isArray(value)) return `[${value.map(valueText).join(", ")}]`;
  if (value instanceof Map)
    return `map {${[...value].map(([key, item]) => `${valueText(key)} => ${valueText(item)}`).join(", ")}}`;
  return isRecord(value) ? `{${fieldsText(value)}}` : spell(value);
}

const named = (names: readonly string[]): unknown[] => names.map((name) => referenceTo(name));

/** @param clauses Those that are undefined are left out. */
function line(verb: string, names: readonly string[], args?: Fields, clauses: Fields = {}): string {
  const head = [verb, ...names.map(spellName)].join(" ") + (args ? `(${fieldsText(args)})` : "");
  const given = Object.entries(clauses).filter(([, value]) => value !== undefined);
  return [head, ...given.map(([word, value]) => `${word} ${valueText(value)}`)].join(" ");
}

function actionLine(action: PlanAction): string {
  switch (action.kind) {
    case "deploy": {
      const { name, code, args, stuck } = action;
      return line("deploy", [name], args, { from: code === name ? undefined : referenceTo(code), stuck });
    }
    case "call": {
      const { contract, args, signers, stuck } = action;
      const verb = action.isInitializer ? "initialize" : "call";
      return line(verb, [contract, action.function], args, { by: signers && named(signers), stuck });
    }
    case "adopt": {
      const { name, code, address, entries } = action;
      return line("adopt", [name], undefined, {
        from: code === undefined ? code : referenceTo(code),
        at: address,
        entries,
      });
    }
    case "fund":
      return line("fund", [action.token], { to: named(action.holders), amount: action.amount });
    case "approve": {
      const { token, owners, spender, amount, ledgers } = action;
      const terms = { from: named(owners), spender: referenceTo(spender), amount };
      return line("approve", [token], ledgers === undefined ? terms : { ...terms, ledgers });
    }
    case "wait":
      return `wait ${printGap(action.gap)}`;
  }
}

function mockLine(mock: PlannedMock): string {
  const tokens = named(mock.tokens);
  const place = { at: mock.address };
  if (mock.kind === "oracle") {
    const { decimals, price } = mock;
    const terms = { ...(decimals !== undefined && { decimals }), ...(price !== undefined && { price }) };
    return line("oracle", [mock.name], { tokens, ...terms }, place);
  }
  const { lender, callback, arity, returns } = mock;
  const answer = returns === undefined ? {} : { returns };
  return line("borrower", [mock.name], { lender: referenceTo(lender), callback, arity, ...answer, tokens }, place);
}

function usageLine(usage: FunctionUsage): string {
  const lists = {
    signers: usage.signingParameters,
    admins: named(usage.signingAdmins),
    tokens: usage.tokenParameters,
  };
  const given = Object.entries(lists).filter(([, list]) => list.length > 0);
  const { isSpent, changesState, onlyCaller } = usage;
  return line("handler", [usage.contract, usage.function], {
    ...Object.fromEntries(given),
    ...(isSpent && { spent: true }),
    ...(changesState && { changes_state: true }),
    ...(onlyCaller !== undefined && { only_caller: referenceTo(onlyCaller) }),
  });
}

/** It is long, so it comes last. */
const stateLine = ({ test, snapshot }: TestState): string =>
  line("state", [test], { ledger: Buffer.from(snapshot).toString("base64") });

/** Each line without its first word, `setup`. A repro has its own steps, so the starts and what is shut are left out. */
export const printPlan = ({ actors, tokens, standIns, mocks, blanks, actions, usage, state }: SetupPlan): string[] => [
  ...actors.map(({ name, isAdmin, address }) => line(isAdmin ? "admin" : "user", [name], undefined, { at: address })),
  ...tokens.map(({ name, address }) => line("token", [name], undefined, { at: address })),
  ...standIns.map(({ name, answers, address }) => line("stand_in", [name], answers, { at: address })),
  ...mocks.map(mockLine),
  ...blanks.map(({ name, arities }) => line("blank", [name], arities)),
  ...actions.map(actionLine),
  ...usage.map(usageLine),
  ...(state ? [stateLine(state)] : []),
];

/** They are kept apart from the other lines, as they change nothing that a step does. */
export const printLaws = ({ laws = [] }: SetupPlan): string[] =>
  laws.map(({ name, law }) => line("law", [name], { ...law }));

/** A plan's lines with no laws but these. */
export const withOnlyLaws = (lines: readonly string[], names: readonly string[]): string[] =>
  lines.filter((text) => !text.startsWith("law ") || names.some((name) => text.startsWith(`law ${spellName(name)}(`)));
