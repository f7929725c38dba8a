// What a contract's views give with no arguments. Storage does not show what is fixed in the code.
import type { WorldPort } from "../../../contract/index.js";
import type { Participant } from "../../../core/index.js";
import { type NamedValue, namedValuesIn } from "../../../infer/state/index.js";

const MOST_VIEWS = 64;

const known = new WeakMap<Participant, NamedValue[]>();

/** They are asked once, and each value has its view's name. */
export function viewAnswersOf(port: WorldPort, contract: Participant): NamedValue[] {
  const ask = (): NamedValue[] =>
    port
      .interfaceOf(contract)
      .functions.filter(({ isView, inputs }) => isView && inputs.length === 0)
      .slice(0, MOST_VIEWS)
      .flatMap(({ name }) => {
        const { ok, value } = port.read({ contract, function: name, args: {} });
        return ok ? namedValuesIn(value, name, port.addresses.isAddress, name) : [];
      });
  const answers = known.get(contract) ?? port.stage.quietProbe(undefined, { ledgers: 0, seconds: 0 }, ask);
  known.set(contract, answers);
  return answers;
}
