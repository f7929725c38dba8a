// Where a call names tokens, and which tokens its contract knows.
import type { Participant } from "../../../../core/chain/participant.js";
import type { LiveState } from "../live-state.js";
import { allSites, type ArgumentSite } from "./sites.js";

export const holdsToken = ({ part, value }: ArgumentSite, state: LiveState): boolean =>
  part.form.kind === "address" && value !== undefined && state.isToken(value as Participant | string);

/** At any depth, in order. */
export const tokenSitesIn = (sites: readonly ArgumentSite[], state: LiveState): ArgumentSite[] =>
  allSites(sites).filter((site) => holdsToken(site, state));

/** One that the contract has stored more often is listed more often, since it is likelier to be in use. */
export const storedTokens = (state: LiveState): string[] =>
  state.stored().addresses.filter((address) => address !== state.address && state.isToken(address));
