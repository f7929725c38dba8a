// What an account or a trustline may spend and take in.
import type { xdr } from "@stellar/stellar-sdk/base";

export const BASE_FEE = 100n;
export const BASE_RESERVE = 5_000_000n;
const MOST = 2n ** 63n - 1n;

type Holding = xdr.AccountEntry | xdr.TrustLineEntry;

const liabilitiesOf = ({ ext }: Holding): Pick<xdr.Liabilities, "buying" | "selling"> =>
  ext.type === "v1" ? ext.v1.liabilities : { buying: 0n, selling: 0n };

function reserveOf({ numSubEntries, ext }: xdr.AccountEntry): bigint {
  const sponsorship = ext.type === "v1" && ext.v1.ext.type === "v2" ? ext.v1.ext.v2 : undefined;
  const sponsored = sponsorship ? sponsorship.numSponsoring - sponsorship.numSponsored : 0;
  return BigInt(2 + numSubEntries + sponsored) * BASE_RESERVE;
}

export const spendable = (holding: Holding): bigint =>
  holding.balance - liabilitiesOf(holding).selling - ("limit" in holding ? 0n : reserveOf(holding));

export const room = (holding: Holding): bigint =>
  ("limit" in holding ? holding.limit : MOST) - holding.balance - liabilitiesOf(holding).buying;
