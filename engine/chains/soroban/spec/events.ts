import type { ContractEvent } from "../../../core/chain/call.js";
import type { Fields } from "../../../core/values/plain-data.js";
import type { RawEvent } from "../sandbox/response.js";
import { XdrReader } from "../sandbox/xdr.js";
import type { ContractSpec } from "./contract-spec.js";
import { decodeBytes, decodeValue, sliceValue } from "./decode.js";
import { type EventEntry, type Field, type FunctionEntry, TAG } from "./entries.js";

/** A first topic may be an argument, and so be new in every step. */
const MOST_UNDECLARED_NAMES = 10_000;

/** The XDR of each item of a vector. */
function itemsOf(xdr: Buffer): Buffer[] | undefined {
  const input = new XdrReader(xdr);
  return input.u32() === TAG.vec && input.bool() ? input.list(() => sliceValue(input)) : undefined;
}

/** The host logs a call's one argument bare, several as a vector, and none as void. */
export function argumentsOf(logged: Buffer, entry: FunctionEntry | undefined): Buffer[] {
  return entry?.inputs.length === 1 ? [logged] : (itemsOf(logged) ?? []);
}

export function nameValues(
  fields: readonly Field[],
  values: readonly Buffer[] | undefined,
  spec: ContractSpec,
): Fields | undefined {
  if (values?.length !== fields.length) return undefined;
  return Object.fromEntries(
    fields.map(({ name, type }, index) => [name, decodeBytes(values[index] as Buffer, type, spec)]),
  );
}

function nameData(entry: EventEntry, data: Buffer, spec: ContractSpec): Fields | undefined {
  const params = entry.params.filter(({ location }) => location === "data");
  const input = new XdrReader(data);
  const tag = input.u32();
  if (params.length === 0 && tag === TAG.void) return {};
  if (entry.data_format === "vec") return nameValues(params, itemsOf(data), spec);
  // A map is no single value of a plain type. A token's transfer to a muxed address is declared apart, as a map.
  if (entry.data_format === "single_value") {
    return tag === TAG.map && params[0]?.type !== "val" && typeof params[0]?.type === "string"
      ? undefined
      : nameValues(params, [data], spec);
  }
  if (tag !== TAG.map || !input.bool()) return undefined;
  const present = new Map(input.list(() => [decodeValue(input), sliceValue(input)] as const));
  const isDeclared = (key: unknown): boolean => params.some(({ name }) => name === key);
  const isAccountedFor = ({ name, type }: Field): boolean => present.has(name) || spec.shapeOf(type).kind === "option";
  if (![...present.keys()].every(isDeclared) || !params.every(isAccountedFor)) return undefined;
  const decode = ({ name, type }: Field): unknown =>
    present.has(name) ? decodeBytes(present.get(name) as Buffer, type, spec) : undefined;
  return Object.fromEntries(params.map((param) => [param.name, decode(param)]));
}

function nameEvent(
  raw: RawEvent,
  topics: readonly unknown[],
  spec: ContractSpec | undefined,
): Pick<ContractEvent, "name" | "fields"> {
  for (const entry of spec?.events ?? []) {
    if (!spec || entry.prefix_topics.some((prefix, index) => topics[index] !== prefix)) continue;
    const topicParams = entry.params.filter(({ location }) => location === "topic_list");
    const fromTopics = nameValues(topicParams, raw.topics.slice(entry.prefix_topics.length), spec);
    const fromData = fromTopics && nameData(entry, raw.data, spec);
    if (fromData) return { name: entry.name, fields: { ...fromTopics, ...fromData } };
  }
  const name = typeof topics[0] === "string" ? topics[0] : "";
  if (spec && spec.undeclaredEvents.size < MOST_UNDECLARED_NAMES) spec.undeclaredEvents.add(name);
  return { name, fields: {} };
}

/** An invariant mostly wants one contract's events, so the rest of each is decoded when it is read. */
export function decodeEvent(raw: RawEvent, spec: ContractSpec | undefined): ContractEvent {
  const topics = raw.topics.map((topic) => decodeBytes(topic));
  let named: Pick<ContractEvent, "name" | "fields"> | undefined;
  return {
    contract: raw.contract,
    topics,
    get data() {
      return decodeBytes(raw.data);
    },
    get name() {
      return (named ??= nameEvent(raw, topics, spec)).name;
    },
    get fields() {
      return (named ??= nameEvent(raw, topics, spec)).fields;
    },
  };
}
