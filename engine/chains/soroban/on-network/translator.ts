// A sandbox's values as they are on a network, where accounts, contracts and the time are others.
import { randomBytes } from "node:crypto";
import { xdr } from "@stellar/stellar-sdk/base";
import type { Now } from "../../../core/chain/chain.js";
import { addressToXdr } from "../address.js";
import { contractAddress } from "../keys.js";
import { meaningOf } from "../../../infer/words/meaning.js";
import { muxedStrkey, parseMuxed } from "../muxed.js";
import { type Network, sha256 } from "../network.js";
import { addon } from "../sandbox/addon.js";

/** A call's moment in the sandbox and on the network. */
export interface Moments {
  /** When the suite began. A smaller number is no moment. */
  readonly start: Now;
  readonly then: Now;
  readonly now: Now;
}

/** Further off than this, a number stands for "never". */
const HORIZON = { ledger: 100_000_000, timestamp: 500_000_000n };

export class Translator {
  readonly addresses = new Map<string, string>();
  /** The same payer may deploy the same repro twice. */
  private readonly pepper = randomBytes(32);

  constructor(private readonly network: Network) {}

  strkey(strkey: string): string {
    const muxed = parseMuxed(strkey);
    if (muxed) return muxedStrkey({ ...muxed, base: this.strkey(muxed.base) });
    return this.addresses.get(strkey) ?? strkey;
  }

  address(address: xdr.ScAddress): xdr.ScAddress {
    return xdr.ScAddress.fromXdr(addressToXdr(this.strkey(addon().addressToStrkey(address.toXdr()))));
  }

  /** Notes the address that a deployment will have, which earlier calls may name. */
  preimage(contract: string, preimage: xdr.ContractIdPreimage): xdr.ContractIdPreimage {
    const json = JSON.stringify(preimage.toJson(), (name, part: unknown) =>
      typeof part !== "string"
        ? part
        : name === "salt"
          ? sha256(Buffer.concat([this.pepper, Buffer.from(part)])).toString("hex")
          : this.strkey(part),
    );
    const translated = xdr.ContractIdPreimage.fromJson(JSON.parse(json) as string);
    this.addresses.set(contract, contractAddress(this.network, translated.toXdr()));
    return translated;
  }

  /** @param name The parameter or field that holds it. With `moments`, a time that it names keeps its distance from now. */
  value(value: xdr.ScVal, name = "", moments?: Moments): xdr.ScVal {
    switch (value.type) {
      case "scvAddress":
        return xdr.ScVal.scvAddress(this.address(value.address));
      case "scvVec":
        return xdr.ScVal.scvVec((value.vec ?? []).map((item) => this.value(item, name, moments)));
      case "scvMap": {
        const entries = (value.map ?? []).map(({ key, val }) => {
          const field = key.type === "scvSymbol" ? key.sym.toString() : name;
          return new xdr.ScMapEntry({ key: this.value(key), val: this.value(val, field, moments) });
        });
        // New addresses have another order.
        return xdr.ScVal.fromXdr(addon().canonicalValue(xdr.ScVal.scvMap(entries).toXdr()));
      }
      default:
        return moments ? shifted(value, name, moments) : value;
    }
  }

  /** Takes a contract that the network returned for the one that the sandbox did, as when a factory made them. */
  learn(ours: xdr.ScVal, theirs: xdr.ScVal): void {
    const contractsIn = (value: xdr.ScVal): string[] =>
      JSON.stringify(value.toJson()).match(/(?<="address":")C\w{55}/g) ?? [];
    const given = contractsIn(theirs);
    const taken = new Set(this.addresses.values());
    contractsIn(ours).forEach((contract, at) => {
      const other = given[at];
      if (other !== undefined && !this.addresses.has(contract) && !taken.has(other))
        this.addresses.set(contract, other);
    });
  }
}

function shifted(value: xdr.ScVal, name: string, { start, then, now }: Moments): xdr.ScVal {
  if (value.type === "scvU32" && meaningOf(name, "number") === "ledger") {
    const isMoment = value.u32 >= start.ledger && value.u32 - then.ledger < HORIZON.ledger;
    return isMoment ? xdr.ScVal.scvU32(Math.max(0, value.u32 - then.ledger + now.ledger)) : value;
  }
  const time =
    value.type === "scvTimepoint"
      ? value.timepoint
      : value.type === "scvU64" && meaningOf(name, "number") === "time" && value.u64;
  if (time === false || time < start.timestamp || time - then.timestamp >= HORIZON.timestamp) return value;
  const moved = time - then.timestamp + now.timestamp;
  return value.type === "scvU64" ? xdr.ScVal.scvU64(moved) : xdr.ScVal.scvTimepoint(moved);
}
