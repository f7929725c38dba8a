// The values of a drawn call that signing depends on: keys that can sign later, and nonces that are unused.
import type { Random } from "fast-check";
import type { Fields } from "../../core/values/plain-data.js";
import { says } from "../words/says.js";
import { inKeyOrder } from "./key-candidates.js";
import type { Part } from "./parts.js";
import { likelyKinds } from "./roles.js";
import type { Signing } from "./signing.js";

const ascend = (keys: readonly Uint8Array[]): boolean =>
  keys.every((key, at) => at === 0 || Buffer.compare(keys[at - 1] as Uint8Array, key) < 0);

/** The keys of a list are drawn together. Those that can already sign, as when an earlier call gave them, stay. */
export function withActorsKeys(signing: Signing, args: Fields, random: Random): Fields {
  const { port, request, signers, roles } = signing;
  const groups = new Map<string, Part[]>();
  for (const part of signing.partsThat(roles.isKey, args)) {
    const id = part.item ? `${part.item.list} ${part.name}` : part.path;
    groups.set(id, [...(groups.get(id) ?? []), part]);
  }

  const values = [...groups.values()].flatMap((parts) => {
    const present = parts.map(({ value }) => value as Uint8Array);
    if (present.every((key) => signers.ownerOf(key)) && ascend(present)) return [];
    const { form, name } = parts[0] as Part;
    const [kind] = likelyKinds(port.interfaceOf(request.contract), form.kind === "bytes" ? form.length : 0, name);
    if (!kind || parts.length > signers.holders.length || random.nextInt(0, 7) === 0) return [];
    const from = random.nextInt(0, signers.holders.length - 1);
    const holders = [...signers.holders, ...signers.holders].slice(from, from + parts.length);
    return inKeyOrder(signers.keys, holders, kind).map(
      (holder, at) => [(parts[at] as Part).path, signers.keys.publicKey(holder, kind)] as const,
    );
  });
  return signing.changed(args, values);
}

/** What is signed must mostly be new, and a draw often copies an earlier call. */
export function withFreshNonces(signing: Signing, args: Fields, random: Random): Fields {
  const signed = signing.inputs.filter((input) => !signing.roles.holdsSignature(input)).map(({ name }) => name);
  const isNonce = ({ name, value, parameter }: Part): boolean =>
    value instanceof Uint8Array && signed.includes(parameter) && says(name, "nonce");
  const fresh = signing
    .partsThat(isNonce, args)
    .map(({ path, value }) => [path, Buffer.alloc((value as Uint8Array).length, random.nextInt(4, 255))] as const);
  return signing.changed(args, fresh);
}
