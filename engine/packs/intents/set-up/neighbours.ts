// Whose each address is, among those that a bridge is given at its deployment or has in its code.
import type { InstallableCode, Installer } from "../../../contract/index.js";
import type { Participant } from "../../../core/index.js";
import { says } from "../../../infer/words/says.js";
import { wordsOf } from "../../../infer/words/split.js";

export interface AddressPlace {
  readonly name: string;
  /** The contract's or the interface's, where the source gives one. */
  readonly typeName: string | undefined;
}

/** Repros have these names. */
export const PARTY_NAMES = ["alice", "bob", "carol", "dave"];
const ADMIN_NAME = "deployer";
const TOKEN_NAME = "USDC";

type NeighbourKind = "signature transfer" | "wrapped coin" | "token" | "person" | "contract";

/** The words that say what it is, without an interface's I. */
const tellingWords = (text = ""): string[] =>
  wordsOf(text.replace(/^I(?=[A-Z])/, "")).filter((word) => !says(word, "filler") && word !== "interface");

function kindOf({ name, typeName = "" }: AddressPlace): NeighbourKind {
  const saysEither = (...topics: Parameters<typeof says>[1][]): boolean =>
    says(name, ...topics) || says(typeName, ...topics);
  if (saysEither("signature transfer")) return "signature transfer";
  if (saysEither("wrapped coin")) return "wrapped coin";
  if (saysEither("messenger")) return "contract";
  if (/erc_?20/i.test(typeName) || (saysEither("token", "token by its part") && !saysEither("contract", "admin")))
    return "token";
  const isPerson = says(name, "owner", "decider", "party that is paid", "solver") && !says(name, "contract");
  // A stand-in has a key too, so one that is taken for a person by mistake would cost more than the reverse.
  return typeName === "" && isPerson && !says(name, "person or contract") ? "person" : "contract";
}

export class Neighbours {
  readonly admin: Participant;
  readonly tokens: Participant[];
  readonly standIns: Participant[] = [];
  /** The contracts that move tokens for the bridge, and so need allowances. */
  readonly spenders: Participant[] = [];
  /** Those that were given, and have been deployed. */
  readonly deployed = new Map<InstallableCode, Participant>();
  private readonly taken = new Set([...PARTY_NAMES, ADMIN_NAME, TOKEN_NAME]);
  private readonly byName = new Map<string, Participant>();

  /** @param codes All that may call a stand-in. */
  constructor(
    private readonly installer: Installer,
    private readonly codes: readonly InstallableCode[],
  ) {
    this.admin = installer.actor(ADMIN_NAME);
    this.tokens = [installer.placeToken(TOKEN_NAME)];
  }

  /** @param address Where the code says that it is. */
  likeliestFor(place: AddressPlace, address?: string): Participant {
    const { installer, tokens } = this;
    const kind = kindOf(place);
    const given = address === undefined ? this.givenFor(place) : undefined;
    if (given) return given;
    const name = tellingWords(place.name).join("_") || "contract";
    if (kind === "signature transfer")
      return this.once(address ?? kind, this.spenders, () =>
        installer.placeSignatureTransfer(this.unused("permit2"), address),
      );
    if (kind === "wrapped coin" || (kind === "token" && address !== undefined))
      return this.once(address ?? kind, tokens, () =>
        installer.placeToken(this.unused(kind === "token" ? name : "WETH"), address),
      );
    if (kind === "token") return tokens[0] as Participant;
    if (kind === "person" && address === undefined) return this.admin;
    return this.once(address ?? name, this.standIns, () =>
      installer.placeStandIn(this.unused(name), this.codes, tokens[0] as Participant, address),
    );
  }

  /** One whose name has all the words of the place's name or type, or the other way round. */
  private givenFor({ name, typeName }: AddressPlace): Participant | undefined {
    const isWithin = (some: readonly string[], all: readonly string[]): boolean =>
      some.length > 0 && some.every((it) => all.includes(it));
    const fits = ([code]: [InstallableCode, Participant]): boolean =>
      [name, typeName]
        .map(tellingWords)
        .some((words) => isWithin(words, tellingWords(code.name)) || isWithin(tellingWords(code.name), words));
    return [...this.deployed].find(fits)?.[1];
  }

  private once(key: string, list: Participant[], place: () => Participant): Participant {
    const known = this.byName.get(key);
    if (known) return known;
    const placed = place();
    this.byName.set(key, placed);
    list.push(placed);
    return placed;
  }

  /** A name that nothing else in set-up has. */
  unused(wanted: string): string {
    let name = wanted;
    for (let copy = 2; this.taken.has(name); copy++) name = `${wanted}_${copy}`;
    this.taken.add(name);
    return name;
  }
}
