// Makes room in a call's arguments for the signatures that its contract wants, and puts their keys beside them.
import type { Form, NamedForm } from "../../contract/index.js";
import { type Fields, isRecord } from "../../core/values/plain-data.js";
import { likelyCandidates } from "../values/likely/candidates.js";
import { rankingContext } from "../values/likely/context.js";
import { valueBuilder } from "../values/value-builder.js";
import { placeOfParameter, walk } from "../values/walk.js";
import { says } from "../words/says.js";
import { itemsIn, mapParts, type Part, withItems } from "./parts.js";
import { kindsOfLength, likelyKinds } from "./roles.js";
import { lastKeyedChecks } from "./sign-for-keys.js";
import type { HeldKey } from "./signers.js";
import type { Signing } from "./signing.js";
import type { CallTrace } from "./trace.js";

/** Also ends a type that contains itself. */
const DEEPEST = 8;

/** The nth of some values of the form that differ. Undefined if it needs an address. */
function sampleOf({ port }: Signing, { name, form }: NamedForm, index = 0): unknown {
  const builder = valueBuilder({
    deepest: DEEPEST,
    leaf(leaf, place) {
      const [value] = likelyCandidates(leaf, place, rankingContext(port.now));
      return leaf.kind === "address" ? undefined : { value };
    },
    isPresent: () => false,
    lengthOf: () => 0,
    caseOf: ([first]) => first,
  });
  return walk(form, { ...placeOfParameter(name), position: { index, count: index + 1 } }, builder)?.value;
}

function opened(signing: Signing, { form, name, value }: Part, count: number | undefined): unknown {
  const hasRoom = (items: readonly Form[] = []): boolean =>
    items.some((item) => signing.roles.holdsSignature({ name, form: item }));
  if (form.kind === "optional" && hasRoom([form.item])) return value ?? sampleOf(signing, { name, form: form.item });
  if (form.kind === "union" && isRecord(value) && !hasRoom(form.cases.get(value.tag as string))) {
    const [tag, items] = [...form.cases].find(([, forms]) => hasRoom(forms)) ?? [];
    const values = items && sampleOf(signing, { name, form: { kind: "tuple", items } });
    return values ? { tag, values } : value;
  }
  const items = itemsIn(value);
  if (count === undefined || !items || (form.kind !== "list" && form.kind !== "map")) return value;
  const each: Form = form.kind === "map" ? { kind: "tuple", items: [form.key, form.item] } : form.item;
  if (!hasRoom([each])) return value;
  const resized = Array.from({ length: count }, (_, at) => items[at] ?? sampleOf(signing, { name, form: each }, at));
  return withItems(
    value,
    resized.filter((item) => item !== undefined),
  );
}

/**
 * Each option and union that can have a signature has one.
 * @param count How many items each list of signatures is to have. By default as many as it has.
 */
export const withRoom = (signing: Signing, args: Fields, count?: number): Fields =>
  mapParts(signing.inputs, args, (part) =>
    part.path.split(".").length > DEEPEST ? part.value : opened(signing, part, count),
  );

/** The keys that say who signed, and not those that the call is about, as when it replaces one. */
export function signingKeys(signing: Signing, args: Fields, trace: CallTrace): Part[] {
  const { roles, inputs } = signing;
  const verified = lastKeyedChecks(trace).map(({ key }) => key);
  const named = signing.partsThat(roles.isKey, args);
  const beside = named.filter((key) => inputs.some((it) => it.name === key.parameter && roles.holdsSignature(it)));
  const apart = named.filter(({ name }) => !says(name, "next of its kind"));
  const seen = signing.partsThat(
    ({ value }) => value instanceof Uint8Array && verified.some((key) => key.equals(value)),
    args,
  );
  return (
    [beside, apart].find((parts) => parts.length > 0) ?? seen.filter(({ name }) => !says(name, "next of its kind"))
  );
}

/** With these keys in order, or else with those of the first holders. */
export function withKeys(signing: Signing, args: Fields, trace: CallTrace, keys: readonly HeldKey[] = []): Fields {
  const { signers, port, request } = signing;
  const places = signingKeys(signing, args, trace);
  const values = places.flatMap(({ form, name, path }, at) => {
    const length = form.kind === "bytes" ? form.length : undefined;
    const [kind = "public_key"] = likelyKinds(port.interfaceOf(request.contract), length, name);
    const fitting = keys.filter((key) => kindsOfLength(length).includes(key.kind));
    const key = (fitting.length > 0 ? fitting : signers.first(places.length, kind))[at];
    return key ? [[path, signers.keys.publicKey(key.holder, key.kind)] as const] : [];
  });
  return signing.changed(args, values);
}

/** A list of signatures may say whose each is by a place in the contract's own list. */
export function withIndexes(signing: Signing, args: Fields): Fields {
  const { roles } = signing;
  const lists = new Set(signing.partsThat(roles.isSignature, args).map(({ item }) => item?.list));
  const isIndex = ({ form, name, item }: Part): boolean =>
    form.kind === "integer" &&
    item !== undefined &&
    lists.has(item.list) &&
    (says(name, "index") || roles.isBesideSignature(name));
  return signing.changed(
    args,
    signing.partsThat(isIndex, args).map(({ path, item }) => [path, item?.index]),
  );
}
