// The places in a call's drawn arguments, each of which a revision can read and change.
import type { Random } from "fast-check";
import type { FunctionForm } from "../../../../contract/interface.js";
import { type Fields, setField } from "../../../../core/values/plain-data.js";
import type { LivePart } from "../live-of.js";
import type { LiveState } from "../live-state.js";

/** A call whose arguments have each been drawn alone. */
export interface DrawnCall {
  readonly called: FunctionForm;
  /** Those of the parameters that the suite did not give. */
  readonly sites: readonly ArgumentSite[];
  readonly given: Fields;
  readonly state: LiveState;
  readonly random: Random;
}

export class ArgumentSite {
  /** For an optional value, that of what it may hold. */
  readonly part: LivePart;
  readonly isOptional: boolean;

  constructor(
    part: LivePart,
    private readonly holder: object,
    private readonly key: string,
  ) {
    this.isOptional = part.form.kind === "optional";
    this.part = (this.isOptional ? part.parts[0] : undefined) ?? part;
  }

  get value(): unknown {
    return (this.holder as Fields)[this.key];
  }

  set value(value: unknown) {
    setField(this.holder, this.key, value);
  }

  /** As the chain would give it back. One that the type cannot hold is ignored. */
  setNumber(value: bigint): void {
    const { form } = this.part;
    if (form.kind === "integer" && value >= form.min && value <= form.max)
      this.value = form.isNarrow ? Number(value) : value;
  }

  /** Undefined unless it is an integer that is present. */
  get number(): bigint | undefined {
    return this.part.form.kind === "integer" && this.value !== undefined
      ? BigInt(this.value as bigint | number)
      : undefined;
  }

  redraw(random: Random): void {
    this.value = this.part.arbitrary.generate(random, undefined).value;
  }

  /** Its fields or items. A map is changed only as a whole. */
  get children(): ArgumentSite[] {
    const { value } = this;
    const { form, parts, cases } = this.part;
    if (value === undefined) return [];
    if (form.kind === "record") return sitesOfFields(parts, value as object);
    if (form.kind === "tuple") return sitesOfItems(parts, value as unknown[]);
    if (form.kind === "list") {
      const items = value as unknown[];
      return items.map((_, at) => new ArgumentSite(parts[0] as LivePart, items, String(at)));
    }
    if (!cases) return [];
    const { tag, values = [] } = value as { tag: string; values?: unknown[] };
    return sitesOfItems(cases.get(tag) ?? [], values);
  }
}

const sitesOfItems = (parts: readonly LivePart[], items: unknown[]): ArgumentSite[] =>
  parts.map((part, at) => new ArgumentSite(part, items, String(at)));

export const sitesOfFields = (parts: readonly LivePart[], record: object): ArgumentSite[] =>
  parts.map((part) => new ArgumentSite(part, record, part.name));

/** These and all that lie within them, each before its parts. */
export const allSites = (sites: readonly ArgumentSite[]): ArgumentSite[] =>
  sites.flatMap((site) => [site, ...allSites(site.children)]);

/** Sites that lie side by side: these, and those of each record, tuple and union within them. */
export function groupsOf(sites: readonly ArgumentSite[]): (readonly ArgumentSite[])[] {
  const inner = allSites(sites).flatMap((site) => (site.part.form.kind === "list" ? [] : [site.children]));
  return [sites, ...inner.filter((group) => group.length > 0)];
}
