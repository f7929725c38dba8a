// Builds the model of the contracts that a pack is given.
import type { WorldPort } from "../../../contract/index.js";
import { addressOf } from "../../../core/index.js";
import { CheckedContract } from "../model/checked-contract.js";
import { People } from "../model/people.js";
import { Records } from "../model/records.js";
import type { DetectorSettings } from "./options.js";

const modelsByPort = new WeakMap<WorldPort, { settings: DetectorSettings; checked: CheckedContract[] }[]>();

const isSameList = <T>(left: readonly T[], right: readonly T[]): boolean =>
  left.length === right.length && left.every((item, at) => item === right[at]);

const haveSameParties = (left: DetectorSettings, right: DetectorSettings): boolean =>
  (["contracts", "actors", "admins", "tokens"] as const).every((list) => isSameList<unknown>(left[list], right[list]));

/** Packs that are told of the same contracts, people and tokens share one model, and so their work on each step. */
export function checkedContractsOf(port: WorldPort, settings: DetectorSettings): CheckedContract[] {
  const models = modelsByPort.get(port) ?? [];
  const known = models.find((model) => haveSameParties(model.settings, settings));
  if (known) return known.checked;

  const { contracts, admins, actors, tokens } = settings;
  const people = new People(port.addresses, admins, actors);
  const set = {
    port,
    people,
    contracts: new Map(contracts.map((contract) => [addressOf(contract), contract])),
    records: new Records(port, contracts, people),
    members: new Map<string, CheckedContract>(),
  };
  const checked = contracts.map((contract) => new CheckedContract(set, contract, tokens));
  for (const member of checked) set.members.set(member.address, member);
  modelsByPort.set(port, [...models, { settings, checked }]);
  return checked;
}
