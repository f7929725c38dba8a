// Which struct is the order.
import type { Form, RecordForm } from "../../../contract/index.js";
import type { FieldRole } from "../taxonomy.js";
import { type ArgumentLayout, layOut } from "./layout.js";
import { type OrderScore, scoreOf } from "./score.js";

export interface ScoredStruct {
  readonly name: string;
  readonly score: OrderScore;
  /** The functions that take it. */
  readonly takers: readonly string[];
}

function recordsIn(form: Form, found: Map<string, RecordForm>): void {
  if (form.kind === "list" || form.kind === "optional") recordsIn(form.item, found);
  if (form.kind !== "record" || found.has(form.name)) return;
  found.set(form.name, form);
  for (const field of form.fields) recordsIn(field.form, found);
}

const hasId = ({ score }: ScoredStruct): number => Number(score.parts.includes("uniqueness"));

/**
 * The best first. An envelope scores only for its own fields, so the order that it carries comes before it.
 * @param layouts Of the functions that take an order.
 */
export function scoreStructs(
  layouts: readonly ArgumentLayout[],
  fields: ReadonlyMap<string, FieldRole>,
): ScoredStruct[] {
  const structs = new Map<string, ScoredStruct>();
  for (const { entry, payloads, fields: laidOut } of layouts) {
    const records = new Map<string, RecordForm>();
    for (const form of [...entry.inputs.map((it) => it.form), ...payloads.map((it) => it.record)])
      recordsIn(form, records);
    const hasSecret = laidOut.some(({ role }) => role === "hashlock");
    for (const [name, form] of records) {
      const alone = layOut({ ...entry, inputs: [{ name, form }] }, { hasSecret, fields });
      structs.set(name, {
        name,
        score: scoreOf(alone.fields, false),
        takers: [...(structs.get(name)?.takers ?? []), entry.name],
      });
    }
  }
  return [...structs.values()].sort(
    (left, right) =>
      right.score.total - left.score.total || hasId(right) - hasId(left) || right.takers.length - left.takers.length,
  );
}
