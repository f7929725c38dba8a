// A law is a relation among a contract's numbers that its functions keep. It is plain data, so that a plan, a repro and
// a suite can each hold one. `Who` is how they spell an address.
import * as z from "zod";

/** In a path, it stands for any one part of a key. */
export const ANY_KEY = "*";

/** A contract, and then the keys and fields that lead to a stored number. With "*" among them it is all that fit. */
export type StoredPath<Who> = readonly [contract: Who, ...keys: (Who | string | number)[]];

/** What a contract holds of a token. */
export interface Holding<Who> {
  readonly holder: Who;
  readonly token: Who;
}

export type Quantity<Who> = StoredPath<Who> | Holding<Who>;

export interface LawEvidence {
  /** In how many steps it was seen to hold. Without this the law is its author's claim, and any breach is a finding. */
  readonly held?: number;
  /** False if a breach may well be meant. It is then reported only with its harm. */
  readonly warns?: boolean;
}

type Relation<Who> =
  /** A total changes just as some records do together. */
  | {
      readonly kind: "sum";
      readonly total: StoredPath<Who>;
      readonly of: readonly StoredPath<Who>[];
      readonly less?: readonly StoredPath<Who>[];
    }
  /** What a contract holds is at least what some records come to. */
  | {
      readonly kind: "covers";
      readonly total: Holding<Who>;
      readonly of: readonly StoredPath<Who>[];
      readonly less?: readonly StoredPath<Who>[];
    }
  /** No number at the path falls. */
  | { readonly kind: "rises"; readonly value: StoredPath<Who> }
  /** No time or ledger at the path is moved earlier, until it has passed. */
  | { readonly kind: "deadline"; readonly value: StoredPath<Who> }
  /** To make or burn shares does not lower the assets for each. */
  | { readonly kind: "worth"; readonly assets: Quantity<Who>; readonly shares: StoredPath<Who> }
  /** To trade one for the other does not lower their product. */
  | { readonly kind: "product"; readonly of: readonly [Quantity<Who>, Quantity<Who>] }
  /** No number at the path rises past the cap. With `per` that is so of its ratio to another, times `scale`. */
  | {
      readonly kind: "cap";
      readonly value: StoredPath<Who>;
      readonly per?: StoredPath<Who>;
      readonly scale?: bigint;
      readonly cap: StoredPath<Who>;
    }
  /** A parameter takes only tokens that the contract has stored. */
  | { readonly kind: "listed"; readonly contract: Who; readonly function: string; readonly parameter: string };

export type Law<Who> = Relation<Who> & LawEvidence;

export const isHolding = <Who>(quantity: Quantity<Who>): quantity is Holding<Who> => !Array.isArray(quantity);

/** @param who Takes an address as it is spelled, and gives it as it is wanted. */
export function lawSchema<Who>(who: z.ZodType<Who>): z.ZodType<Law<Who>> {
  const key = z.union([who, z.string(), z.int()], "expected a name, a whole number or an address");
  const path = z.tuple([who], key, 'expected a contract and its keys, as in [vault, "Balance", "*"]');
  const holding = z.strictObject({ holder: who, token: who });
  const quantity = z.union([path, holding], "expected a contract and its keys, or { holder, token }");
  const parts = { of: z.array(path).min(1), less: z.array(path).optional() };
  const evidence = { held: z.int().nonnegative().optional(), warns: z.boolean().optional() };
  const ratio = { per: path.optional(), scale: z.bigint().positive().optional() };
  const parameter = { contract: who, function: z.string(), parameter: z.string() };
  return z.discriminatedUnion("kind", [
    z.strictObject({ kind: z.literal("sum"), total: path, ...parts, ...evidence }),
    z.strictObject({ kind: z.literal("covers"), total: holding, ...parts, ...evidence }),
    z.strictObject({ kind: z.literal("rises"), value: path, ...evidence }),
    z.strictObject({ kind: z.literal("deadline"), value: path, ...evidence }),
    z.strictObject({ kind: z.literal("worth"), assets: quantity, shares: path, ...evidence }),
    z.strictObject({ kind: z.literal("product"), of: z.tuple([quantity, quantity]), ...evidence }),
    z.strictObject({ kind: z.literal("cap"), value: path, ...ratio, cap: path, ...evidence }),
    z.strictObject({ kind: z.literal("listed"), ...parameter, ...evidence }),
  ]);
}
