// Mutations as a report lists them.
import type { MutantSite } from "../../../protocol/mutation.js";
import type { ContractSpec } from "../spec/contract-spec.js";
import { offsetOf, type Program, type Site } from "./code/program.js";
import { placesOf, type SourcePlace } from "./lines.js";
import type { Mutation } from "./mutation.js";

/** The places that may give a mutation its line, the best first. */
function candidatesOf({ site, inner = [], beside = [] }: Mutation, program: Program): Site[] {
  // A helper that one place calls is no part of any other mutant, so its own line says more than that of its call.
  const shared = inner.findIndex(({ within }) => program.callersOf(within.index).length > 1);
  const own = inner.slice(0, shared < 0 ? inner.length : shared);
  const { within, value } = site;
  const around = [...value.operands, ...value.users].filter((it) => within.values.includes(it));
  return [...own.reverse(), site, ...beside, ...around.map((it) => ({ within, value: it }))];
}

export interface MutatedWasm {
  readonly hash: string;
  readonly spec: ContractSpec;
  readonly program: Program;
  /** By id. */
  readonly mutations: ReadonlyMap<string, Mutation>;
}

export function mutantSitesOf({ hash, spec, program, mutations }: MutatedWasm, withLines?: Uint8Array): MutantSite[] {
  const offsets = [...mutations.values()].flatMap((it) => candidatesOf(it, program)).map(offsetOf);
  const places = new Map(placesOf(program.listing, offsets, withLines).map((place, at) => [offsets[at], place]));
  const placeOf = (site: Site): SourcePlace => places.get(offsetOf(site)) as SourcePlace;
  const exports = program.listing.exports.filter(({ name }) => spec.functions.has(name));
  return [...mutations].flatMap(([id, mutation]): MutantSite[] => {
    const { kind, site, inner, error } = mutation;
    // What the host is asked for is always asked through the SDK.
    if (inner === undefined && placeOf(site).isSdk) return [];
    const functions = exports
      .filter((it) => program.reachableFrom(it.function).has(site.within.index))
      .map(({ name }) => name);
    const errorName = error === undefined ? undefined : (spec.errorName(error, functions[0] ?? "") ?? `#${error}`);
    const description = mutation.describe(errorName === undefined ? "a guard" : `the guard for ${errorName}`);
    const location = candidatesOf(mutation, program)
      .map((it) => placeOf(it).location)
      .find(Boolean);
    return functions.length > 0 ? [{ id, hash, kind, description, functions, offset: offsetOf(site), location }] : [];
  });
}
