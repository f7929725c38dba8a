import { setField } from "../core/values/plain-data.js";
import type { FieldNode, ValueNode } from "./syntax.js";

export type NameResolver = (node: Extract<ValueNode, { kind: "name" }>) => unknown;

export function evaluateFields(fields: readonly FieldNode[], resolve: NameResolver): Record<string, unknown> {
  const record = {};
  for (const { name, value } of fields) setField(record, name.text, evaluate(value, resolve));
  return record;
}

export function evaluate(node: ValueNode, resolve: NameResolver): unknown {
  switch (node.kind) {
    case "literal":
      return node.value;
    case "name":
      return resolve(node);
    case "list":
      return node.items.map((item) => evaluate(item, resolve));
    case "record":
      return evaluateFields(node.fields, resolve);
    case "map":
      return new Map(node.pairs.map(([key, item]) => [evaluate(key, resolve), evaluate(item, resolve)]));
  }
}
